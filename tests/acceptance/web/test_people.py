from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet


def test_a_name_that_cannot_be_a_username_gives_one_like_it(server, visit):
    for name, handle in [("Zoé O'Neil", "@zoe_oneil"), ("zoe oneil", "@zoe_oneil2"), ("春斗", "@guest")]:
        deck = visit(server, name)
        deck.press("Account")
        expect(deck.dialog.locator(".handle")).to_have_text(handle)


def test_ones_own_profile_is_edited_and_has_a_pinned_tweet(server, visit):
    follow(server, "ben", "ada")
    post_as(server, "ada", "hello")
    server.settle()
    ada = visit(server, "ada")
    ada.choose("Pin to your profile", ada.home)
    expect(ada.page.get_by_text("It is pinned")).to_be_visible()
    ada.home.get_by_role("link", name="ada").click()
    pinned = ada.dialog.locator(".pinned")
    expect(texts(pinned)).to_have_text(["hello"])
    expect(ada.dialog.locator(".profile p > span")).to_have_text(["1 tweet", "0 following", "1 follower"])
    ada.choose("Unpin", tweet(pinned, "hello"))
    expect(ada.page.locator(".pinned")).to_have_count(0)

    ada.press("Edit profile")
    for label, value in [("Name", "Countess"), ("Username", "ben"), ("About you", "Counts things")]:
        ada.dialog.get_by_role("textbox", name=label, exact=True).fill(value)
    ada.press("Save")
    expect(ada.dialog.get_by_role("alert")).to_contain_text("taken")
    ada.dialog.get_by_label("Username").fill("lovelace")
    ada.press("Save")
    expect(ada.page.locator(".profile")).to_contain_text("Countess@lovelaceCounts things")
    expect(ada.dialog.get_by_role("button", name="Edit profile")).to_be_focused()

    ada.press("Edit profile")
    expect(ada.dialog.get_by_label("About you")).to_have_value("Counts things")
    ada.dialog.get_by_label("About you").clear()
    ada.press("Save")
    expect(ada.page.locator(".profile")).not_to_contain_text("Counts things")
    ada.close_dialog()
    expect(ada.home.locator(".handle")).to_have_text("@lovelace")
    expect(ada.page.get_by_role("button", name="Account")).to_have_text("C")


def test_people_are_found_by_name_and_an_at_sign_is_completed(server, visit):
    server.call_as("zoe", "/2/users", {"username": "zoe", "name": "Zoé Ånström"})
    follow(server, "ada", "anna")
    ada = visit(server, "ada")
    keyboard = ada.page.keyboard
    keyboard.press("p")
    ada.dialog.get_by_label("Name or username").fill("an")
    expect(ada.dialog.locator(".handle")).to_have_text(["@anna", "@zoe"])
    ada.dialog.get_by_role("link", name="Zoé").click()
    ada.press("Back")
    expect(ada.dialog.locator(".handle")).to_have_text(["@anna", "@zoe"])
    ada.close_dialog()

    keyboard.press("n")
    draft, options = ada.dialog.get_by_label("Your tweet"), ada.dialog.get_by_role("option")
    keyboard.type("hi @an")
    expect(options).to_contain_text(["@anna", "@zoe"])
    keyboard.press("ArrowDown")
    expect(options.last).to_have_attribute("aria-selected", "true")
    keyboard.press("Enter")
    keyboard.type("and @ann")
    expect(options).to_have_count(1)
    keyboard.press("Escape")
    expect(options).to_have_count(0)
    expect(draft).to_have_value("hi @zoe and @ann")
    keyboard.type("a")
    options.click()
    expect(draft).to_have_value("hi @zoe and @anna ")
    expect(draft).to_be_focused()
