from playwright.sync_api import expect

from deck import post_as, texts, tweet

MARKUP = "<img src=x><b>Owls"


def test_a_list_is_made_filled_from_a_profile_and_read_live(server, visit):
    ben = server.sign_up("ben")
    for n in range(25):
        post_as(server, "ben", f"note {n}")
    server.settle()
    ada = visit(server, "ada")
    ada.press("Lists")
    ada.press("New list")
    ada.dialog.get_by_label("Name").fill(MARKUP)
    ada.press("Save")
    ada.press("Add column")
    column = ada.wait_until_live(3).column(MARKUP)
    expect(column).to_contain_text("No one on this list has posted yet")

    ada.open(f"user/{ben}")
    ada.press("Add to lists")
    ada.press(f"Add to {MARKUP}")
    expect(texts(column).first).to_have_text("note 24")
    expect(ada.page.locator("main img, dialog img")).to_have_count(0)
    ada.page.reload()
    ada.wait_until_live(6).close_dialog()
    post_as(server, "ben", "live")
    expect(texts(column).first).to_have_text("live")
    texts(column).last.scroll_into_view_if_needed()
    expect(texts(column).last).to_have_text("note 0")
    expect(texts(ada.home)).to_have_count(0)

    ada.press("About this list")
    ada.press("Edit list")
    ada.dialog.get_by_label("Name").fill("Larks")
    ada.press("Save")
    column = ada.column("Larks")
    expect(texts(column).first).to_have_text("live")
    ada.press("Members")
    ada.press("Remove @ben")
    expect(texts(column)).to_have_count(0)
    ada.press("Delete list")
    ada.press("Delete")
    expect(column).to_contain_text("This list is not available")


def test_anothers_list_is_followed_and_pinned_and_then_opens_in_a_new_browser(server, visit):
    ben = server.sign_up("ben")
    owls = server.call_as("ben", "/2/lists", {"name": "Owls"})["data"]["id"]
    server.call_as("ben", f"/2/lists/{owls}/members", {"user_id": ben})
    post_as(server, "ben", "hoot")
    ada = visit(server, "ada")
    ada.open(f"user/{ben}")
    ada.press("Lists", ada.dialog)
    ada.dialog.get_by_role("link", name="Owls").click()
    expect(ada.dialog).to_contain_text("0 followers")
    ada.press("Follow", ada.dialog)
    ada.press("Pin")
    expect(ada.dialog.get_by_role("button", name="Unpin")).to_be_focused()

    expect(texts(visit(server, "ada").column("Owls"))).to_have_text(["hoot"])


def test_a_hashtag_is_followed_from_its_column(server, visit):
    server.sign_up("ben")
    ada = visit(server, "ada")
    column = ada.search("#Tea")
    ada.press("Follow #Tea", column)
    expect(ada.search("#téa").get_by_role("button", name="Unfollow #téa")).to_be_visible()
    server.settle()
    post_as(server, "ben", "Oolong #tea")
    expect(tweet(ada.home, "Oolong")).to_be_visible()

    ada.press("Account")
    ada.dialog.get_by_role("link", name="Followed hashtags").click()
    ada.dialog.get_by_role("button", name="Unfollow #Tea").click()
    expect(texts(ada.home)).to_have_count(0)
    ada.close_dialog()
    expect(column.get_by_role("button", name="Follow #Tea", exact=True)).to_be_visible()
