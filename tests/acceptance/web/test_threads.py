from playwright.sync_api import expect

from deck import texts, tweet


def chain(server, names):
    """Each tweet answers the one before. Gives their ids."""
    server.sign_up("ada")
    ids = []
    for name in names:
        reply = {"in_reply_to_tweet_id": ids[-1]} if ids else None
        ids.append(server.call_as("ada", "/2/tweets", {"text": name, "reply": reply})["data"]["id"])
    server.settle()
    return ids


def test_replies_outlive_the_tweet_that_they_answer(server, visit):
    root, middle, _ = chain(server, ["root", "middle", "leaf"])
    ada = visit(server, "ada")
    ada.press("Delete", tweet(ada.home, "middle"))
    ada.press("Delete", ada.dialog)
    expect(tweet(ada.home, "root")).to_be_focused()
    expect(tweet(ada.home, "root").get_by_role("button", name="Reply")).to_have_text("")

    ada.page.goto(f"{server.url}/#tweet/{root}")
    expect(texts(ada.dialog)).to_have_text(["root", "leaf"])
    ada.page.goto(f"{server.url}/#tweet/{middle}")
    expect(ada.dialog).to_contain_text("This tweet is not available")


def test_a_long_thread_opens_at_its_tweet_which_keeps_the_focus_when_a_reply_comes(server, visit):
    ids = chain(server, [f"step {number}." for number in range(24)])
    ada = visit(server, "ada")
    ada.page.goto(f"{server.url}/#tweet/{ids[22]}")
    expect(tweet(ada.dialog, "step 22.")).to_be_in_viewport(ratio=0.9)
    expect(ada.dialog.get_by_role("link", name="Earlier tweets")).to_have_count(1)

    ada.page.keyboard.press("j")
    server.call_as("ada", "/2/tweets", {"text": "late", "reply": {"in_reply_to_tweet_id": ids[22]}})
    expect(texts(ada.dialog).last).to_have_text("late")
    expect(tweet(ada.dialog, "step 23.")).to_be_focused()
