import re

import pytest
from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet
from local_stack import CheckError


def test_replies_quotes_retweets_and_photos(server, visit):
    ada = visit(server, "ada")
    ada.press("Add a photo by its URL")
    ada.page.get_by_label("Photo URL").fill(f"{server.url}/demo/saturn.svg")
    ada.page.get_by_label("Photo description").fill("Saturn")
    ada.post("first")
    first = tweet(ada.home, "first")
    expect(first.get_by_alt_text("Saturn")).to_have_js_property("complete", True)

    for verb, text, parent in [
        ("Reply", "second", "first"),
        ("Reply", "third", "second"),
        ("Quote", "look", "first"),
    ]:
        ada.press(verb, tweet(ada.home, parent))
        ada.post(text, ada.dialog, verb)
    expect(tweet(ada.home, "look").locator(".quoted")).to_contain_text("first")
    ada.press("Retweet", first)
    expect(first.get_by_role("button", name="Retweet")).to_have_attribute("aria-pressed", "true")

    server.settle()
    ada.page.reload()
    expect(ada.home.get_by_role("article").first).to_contain_text("ada retweeted")
    expect(first.get_by_role("button", name="Retweet")).to_have_attribute("aria-pressed", "true")
    ada.press("Retweet", first)
    expect(texts(ada.home)).to_have_text(["look", "third", "second", "first"])

    texts(tweet(ada.home, "second")).click()
    expect(texts(ada.dialog)).to_have_text(["first", "second", "third"])
    ada.post("fourth", ada.dialog, "Reply")
    expect(texts(ada.dialog)).to_have_text(["first", "second", "third", "fourth"])
    ada.page.go_back()
    expect(ada.page.get_by_role("dialog")).to_have_count(0)


def test_following_muting_and_blocking_from_a_profile(server, visit):
    ben = server.sign_up("ben")
    server.call_as("ben", "/2/tweets", {"text": "hello"})
    server.settle()
    ada = visit(server, "ada")
    ada.page.goto(f"{server.url}/#user/{ben}")
    expect(texts(ada.dialog)).to_have_text(["hello"])
    home = ada.page.locator(".column").first
    for verb, shown in [("Follow", ["hello"]), ("Mute", []), ("Unmute", ["hello"]), ("Block", [])]:
        ada.press(f"{verb} @ben", ada.dialog)
        expect(texts(home)).to_have_text(shown)
    expect(ada.dialog).to_contain_text("You block this account")

    ada.page.goto(f"{server.url}/#user/{server.sign_up('ada')}")
    ada.press("Blocked")
    ada.press("Unblock @ben")
    expect(ada.dialog.get_by_role("button", name="Block @ben", exact=True)).to_be_visible()


def test_the_counter_agrees_with_the_server_and_a_refused_draft_is_kept(server, visit):
    ada = visit(server, "ada")
    left, draft = ada.home.get_by_label("Characters left"), ada.home.get_by_label("Your tweet")
    for text in [
        "你好",
        "👩‍👩‍👧 👍🏽 🇫🇷",
        "cafe\u0301",
        "(see https://example.org/a/b?c=d).",
        "example.com, a@b.com",
        "مرحبا",
    ]:
        draft.fill(text)
        room = int(left.inner_text())
        server.call_as("ada", "/2/tweets", {"text": text + " " * room})
        with pytest.raises(CheckError, match="too long"):
            server.call_as("ada", "/2/tweets", {"text": text + " " * (room + 1)})

    ada.post("a" * 281)
    expect(left).to_have_text("-1")
    expect(ada.home.get_by_role("alert")).to_contain_text("too long")
    expect(draft).to_have_value("a" * 281)


def test_a_draft_outlives_its_dialog_and_sent_again_after_a_lost_answer_makes_one_tweet(server, visit):
    ada = visit(server, "ada")
    ada.page.route("**/2/tweets", lambda route: (route.fetch(), route.abort()), times=1)
    ada.press("New tweet")
    ada.press("Add a photo by its URL", ada.dialog)
    ada.dialog.get_by_label("Photo URL").fill(f"{server.url}/logo.svg")
    ada.post("once", ada.dialog)
    expect(ada.dialog.get_by_role("alert")).to_contain_text("cannot be reached")
    ada.page.keyboard.press("Escape")

    ada.press("New tweet")
    expect(ada.dialog.get_by_label("Your tweet")).to_have_value("once")
    expect(ada.dialog.get_by_label("Photo URL")).to_have_value(f"{server.url}/logo.svg")
    ada.press("Post", ada.dialog)
    expect(ada.page.get_by_role("dialog")).to_have_count(0)
    assert server.call_as("ada", f"/2/users/{server.sign_up('ada')}/tweets")["meta"]["result_count"] == 1


def test_the_keyboard_alone_posts_moves_and_likes(server, visit):
    ada = visit(server, "ada")
    keyboard = ada.page.keyboard
    for text in ("older", "newer"):
        keyboard.press("n")
        keyboard.type(text)
        keyboard.press("Control+Enter")
        expect(ada.page.get_by_role("dialog")).to_have_count(0)
    expect(texts(ada.home)).to_have_count(2)
    for key in "jjl":
        keyboard.press(key)
    expect(tweet(ada.home, "older").get_by_role("button", name="Like")).to_have_text("1")
    for key in ("o", "Enter"):
        keyboard.press(key)
        expect(ada.page).to_have_url(re.compile("#tweet/"))
        expect(texts(ada.dialog)).to_have_text(["older"])
        ada.close_dialog()
        expect(tweet(ada.home, "older")).to_be_focused()

    like = tweet(ada.home, "older").get_by_role("button", name="Like")
    like.press("Enter")
    expect(like).to_have_attribute("aria-pressed", "false")
    expect(ada.page.get_by_role("dialog")).to_have_count(0)


def test_the_focus_returns_after_a_dialog_even_if_what_opened_it_has_gone(server, visit):
    follow(server, "ada", "ben")
    post_as(server, "ben", "hello")
    server.settle()
    ada = visit(server, "ada")
    card = tweet(ada.home, "hello")
    author = card.get_by_role("link", name="ben")
    author.press("Enter")
    ada.dialog.get_by_role("link", name="now").press("Enter")
    expect(ada.dialog).to_have_accessible_name("Thread")
    ada.close_dialog()
    expect(author).to_be_focused()

    author.press("Enter")
    for verb, shown in [("Mute", 0), ("Unmute", 1)]:
        ada.press(f"{verb} @ben")
        expect(texts(ada.page.locator(".column").first)).to_have_count(shown)
    ada.close_dialog()
    expect(card).to_be_focused()

    author.press("Enter")
    ada.press("Block @ben")
    expect(ada.dialog).to_contain_text("You block this account")
    expect(ada.dialog.get_by_role("button", name="Unblock @ben")).to_be_focused()
    expect(texts(ada.page.locator(".column").first)).to_have_count(0)
    ada.close_dialog()
    expect(ada.home).to_be_focused()
