from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet


def test_an_edit_shows_everywhere_at_once_with_its_history(server, visit):
    follow(server, "ben", "ada")
    photo = {"type": "photo", "url": f"{server.url}/logo.svg", "alt_text": "A bird", "width": 64}
    typo = post_as(server, "ada", "a hard rnu", media={"items": [photo]})
    post_as(server, "ben", "look", quote_tweet_id=typo)
    server.settle()
    ada, ben = visit(server, "ada"), visit(server, "ben")
    ben.press("More", tweet(ben.home, "rnu"))
    choices = ["See who liked it", "Report", "Mute conversation"]
    expect(ben.dialog.locator(".stack button")).to_have_text(choices)
    ben.close_dialog()

    ada.choose("Edit (5 edits left)", tweet(ada.home, "rnu"))
    expect(ada.dialog.get_by_label("Your tweet")).to_have_value("a hard rnu")
    ada.post("a hard run", ada.dialog, "Save")
    expect(tweet(ada.home, "a hard run").get_by_role("button", name="More")).to_be_focused()
    expect(texts(ben.home)).to_have_text(["look", "a hard run"])
    expect(ben.home.locator(".quoted")).to_contain_text("a hard run")
    kept = server.call_as("ada", f"/2/tweets/{typo}?expansions=attachments.media_keys&media.fields=width")
    assert kept["includes"]["media"][0]["width"] == 64

    ada.choose("Edit (4 edits left)", tweet(ada.home, "run"))
    ada.press("Remove the photo")
    ada.press("Save")
    expect(ben.home.get_by_alt_text("A bird")).to_have_count(0)
    tweet(ben.home, "run").get_by_role("link", name="edited").click()
    expect(texts(ben.dialog)).to_have_text(["a hard run", "a hard run", "a hard rnu"])
    expect(ben.dialog.get_by_alt_text("A bird")).to_have_count(2)


def test_likes_and_bookmarks_come_with_the_tweet_and_are_listed(server, visit):
    follow(server, "ben", "ada")
    ben = visit(server, "ben")
    server.call("/local/consumers", {"paused": True})
    server.call_as("ben", "/2/users/me/likes", {"tweet_id": post_as(server, "ada", "hello")})
    server.call("/local/consumers", {"paused": False})
    expect(ben.home.get_by_role("button", name="Like", pressed=True)).to_be_visible()
    ben.press("Bookmark", ben.home)
    expect(ben.home.get_by_role("button", name="Bookmark", pressed=True)).to_be_visible()

    server.settle()
    ben.page.reload()
    expect(ben.home.get_by_role("button", pressed=True)).to_have_count(2)
    ben.choose("See who liked it", ben.home)
    expect(ben.dialog.locator(".handle")).to_have_text(["@ben"])
    ben.close_dialog()
    texts(ben.home).click()
    expect(ben.dialog.locator(".totals a")).to_have_text(["1 like", "0 retweets"])
    ben.close_dialog()

    ben.press("Bookmarks")
    expect(texts(ben.dialog)).to_have_text(["hello"])
    ben.press("Bookmark", ben.dialog)
    expect(ben.dialog.get_by_role("button", name="Bookmark", pressed=False)).to_be_visible()
    ben.page.reload()
    expect(ben.dialog).to_contain_text("Tweets that you bookmark show here")


def test_a_post_may_be_only_a_category_and_home_is_filtered_by_it(server, visit):
    ada = visit(server, "ada")
    ada.post("plain")
    ada.press("Add a category")
    ada.home.get_by_label("Category", exact=True).fill("Swim")
    ada.press("Post", ada.home)
    cards, categories = ada.home.get_by_role("article"), ada.home.locator("a.category")
    expect(cards).to_contain_text(["swim", "plain"])

    ada.press("Filter by category")
    ada.page.keyboard.type("swim, run")
    with ada.page.expect_request("**/*categories=swim%2Crun*"):
        ada.page.keyboard.press("Enter")
    expect(cards).to_have_count(1)
    for category in ("ride", "run"):
        post_as(server, "ada", "far", category=category)
    expect(categories).to_have_text(["run", "swim"])
    server.settle()
    ada.press("Filter by category")
    expect(cards).to_have_count(4)
    categories.get_by_text("ride").click()
    expect(ada.dialog.locator("a.category")).to_have_text(["ride"])


def test_a_hashtag_opens_a_search_that_becomes_a_column_only_if_asked(server, visit):
    ada = visit(server, "ada")
    ada.post("#tea or #coffee")
    server.settle()
    ada.home.get_by_role("link", name="#tea").click()
    expect(texts(ada.dialog)).to_have_text(["#tea or #coffee"])
    ada.close_dialog()
    ada.home.get_by_role("link", name="#coffee").click()
    ada.press("Add column")
    expect(ada.column("#coffee")).to_be_focused()
    ada.page.reload()
    expect(ada.page.locator(".column h2")).to_have_text(
        ["Home", "For you", "Notifications", "Discover", "#coffee"]
    )
