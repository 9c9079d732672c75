from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet


def test_an_accounts_retweets_are_turned_off_and_on(server, visit):
    follow(server, "ada", "ben")
    server.sign_up("cy")
    post_as(server, "ben", "his own")
    server.call_as("ben", "/2/users/me/retweets", {"tweet_id": post_as(server, "cy", "passed on")})
    server.settle()
    ada = visit(server, "ada")
    home = ada.page.locator(".column").first
    expect(texts(home)).to_have_count(2)
    ada.open(f"#user/{server.sign_up('ben')}")
    ada.press("Turn off retweets")
    expect(texts(home)).to_have_text(["his own"])
    expect(ada.dialog.get_by_role("button", name="Turn on retweets")).to_be_focused()
    ada.press("Turn on retweets")
    expect(texts(home)).to_have_text(["passed on", "his own"])


def test_a_word_is_muted_for_a_week_and_unmuted(server, visit):
    follow(server, "ada", "ben")
    for text in ("modern art", "a party"):
        post_as(server, "ben", text)
    server.settle()
    ada = visit(server, "ada")
    home = ada.page.locator(".column").first
    ada.press("Account")
    ada.dialog.get_by_role("link", name="Muted words").click()
    ada.dialog.get_by_label("Word, phrase").fill("art")
    ada.dialog.get_by_label("For how long").select_option(label="7 days")
    ada.press("Mute")
    expect(texts(home)).to_have_text(["a party"])
    expect(ada.dialog.get_by_role("listitem")).to_contain_text("artUntil")
    [word] = server.call_as("ada", "/2/users/me/muted_words")["data"]
    left = datetime.fromisoformat(word["expires_at"]) - datetime.now(UTC)
    assert timedelta(days=6, hours=23) < left <= timedelta(days=7)

    ada.press("Unmute art")
    expect(texts(home)).to_have_text(["a party", "modern art"])
    expect(ada.dialog.get_by_text("You mute no words.")).to_be_visible()


def test_a_muted_conversation_notifies_no_more_until_it_is_unmuted(server, visit):
    server.sign_up("ben")
    ada = visit(server, "ada")
    root = post_as(server, "ada", "root")
    ada.choose("Mute conversation", tweet(ada.home, "root"))
    expect(ada.page.get_by_text("no longer notifies you")).to_be_visible()
    post_as(server, "ben", "unheard", root)
    server.settle()

    ada.page.reload()
    ada.choose("Unmute conversation", tweet(ada.home, "root"))
    expect(ada.page.get_by_text("notifies you again")).to_be_visible()
    post_as(server, "ben", "heard", root)
    expect(texts(ada.notifications)).to_have_text(["heard"])


def test_replies_are_limited_in_the_composer(server, visit):
    follow(server, "ben", "ada")
    ada, ben = visit(server, "ada"), visit(server, "ben")
    ada.press("Limit replies")
    ada.home.get_by_label("Who can reply").select_option(label="People you follow or mention")
    ada.post("among us")
    expect(ada.home.get_by_label("Who can reply")).to_be_hidden()

    card = tweet(ben.home, "among us")
    expect(card).to_contain_text("Only people the author follows or mentioned can reply.")
    ben.press("Reply", card)
    expect(ben.dialog.get_by_role("button", name="Limit replies")).to_have_count(0)
    ben.post("me too", ben.dialog, "Reply")
    expect(ben.dialog.get_by_role("alert")).to_contain_text("repl")


def test_only_the_author_of_a_conversation_hides_a_reply_and_anyone_may_see_it(server, visit):
    for name in ("ada", "ben", "cy"):
        server.sign_up(name)
    root = post_as(server, "ada", "root")
    post_as(server, "cy", "rude", post_as(server, "ben", "kind", root))
    server.settle()
    ada, ben = visit(server, "ada"), visit(server, "ben")
    ada.open(f"#tweet/{root}")
    ada.choose("Hide reply", tweet(ada.dialog, "rude"))
    expect(texts(ada.dialog)).to_have_text(["root", "kind"])
    server.settle()

    ben.open(f"#tweet/{root}")
    expect(texts(ben.dialog)).to_have_text(["root", "kind"])
    ben.press("Show hidden replies")
    expect(tweet(ben.dialog, "rude")).to_contain_text("Hidden by the conversation's author")
    ben.press("More", tweet(ben.dialog, "rude"))
    expect(ben.dialog.locator(".stack button").last).to_have_text("Mute conversation")
    ben.press("Close", ben.dialog)
    ben.press("Leave out hidden replies")
    expect(texts(ben.dialog)).to_have_text(["root", "kind"])

    ada.press("Show hidden replies")
    ada.choose("Unhide reply", tweet(ada.dialog, "rude"))
    expect(tweet(ada.dialog, "rude")).not_to_contain_text("Hidden by")
    expect(tweet(ada.dialog, "rude")).to_be_focused()
    ada.press("Leave out hidden replies")
    expect(ada.dialog.get_by_text("Show hidden replies")).to_be_visible()
    expect(texts(ada.dialog)).to_have_text(["root", "kind", "rude"])
