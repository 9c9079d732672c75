import re

from playwright.sync_api import expect

from deck import post_as, texts, tweet


def chain(server, names):
    """Each tweet answers the one before. Gives their ids."""
    server.sign_up("ada")
    ids = []
    for name in names:
        ids.append(post_as(server, "ada", name, ids[-1] if ids else None))
    server.settle()
    return ids


def test_replies_outlive_the_tweet_that_they_answer(server, visit):
    root, middle, leaf = chain(server, ["root", "middle", "leaf"])
    ada = visit(server, "ada")
    ada.choose("Delete", tweet(ada.home, "middle"))
    ada.press("Delete", ada.dialog)
    expect(tweet(ada.home, "root")).to_be_focused()
    expect(tweet(ada.home, "root").get_by_role("button", name="Reply")).to_have_text("")

    ada.page.goto(f"{server.url}/#tweet/{root}")
    expect(texts(ada.dialog)).to_have_text(["root", "leaf"])
    ada.page.goto(f"{server.url}/#tweet/{middle}")
    expect(ada.dialog).to_contain_text("This tweet is not available: it was deleted.")
    ada.open(f"#tweet/{leaf}")
    expect(ada.dialog.get_by_role("listitem")).to_contain_text(["root", "it was deleted", "leaf"])


def test_a_long_thread_opens_at_its_tweet_keeps_the_focus_when_a_reply_comes_and_is_paged(server, visit):
    ids = chain(server, [f"step {number}." for number in range(54)])
    ada = visit(server, "ada")
    # A small page has at most 50 ancestors, which spares posting hundreds.
    ada.page.route(
        f"**/{ids[52]}/thread?*",
        lambda route: route.continue_(url=re.sub(r"max_results=\d+", "max_results=5", route.request.url)),
    )
    ada.open(f"#tweet/{ids[52]}")
    expect(tweet(ada.dialog, "step 52.")).to_be_in_viewport(ratio=0.9)
    expect(ada.dialog.get_by_role("link", name="Earlier tweets")).to_have_count(1)

    ada.page.keyboard.press("j")
    post_as(server, "ada", "late", ids[52])
    post_as(server, "ada", "deeper", ids[53])
    expect(texts(ada.dialog.locator(".replies"))).to_have_text(["step 53.", "deeper", "late"])
    expect(tweet(ada.dialog, "step 53.")).to_be_focused()

    server.settle()
    ada.open(f"#tweet/{ids[0]}")
    expect(ada.dialog).to_contain_text("55 replies in the conversation")
    for shown in (26, 51):
        expect(texts(ada.dialog)).to_have_count(shown)
        ada.press("Show more replies")
    expect(texts(ada.dialog)).to_have_text([f"step {number}." for number in range(54)] + ["deeper", "late"])
    expect(ada.dialog.get_by_text("Show more replies")).to_be_hidden()


def test_home_shows_a_tweets_latest_two_replies(server, visit):
    [root] = chain(server, ["root"])
    server.sign_up("ben")
    for text in ("one", "two", "three"):
        post_as(server, "ben", text, root)
    server.settle()
    ada = visit(server, "ada")
    latest = tweet(ada.home, "root").get_by_label("Latest replies").locator(".text")
    expect(latest).to_have_text(["two", "three"])
    own = post_as(server, "ada", "four", root)
    expect(latest).to_have_text(["three", "four"])
    server.call_as("ada", f"/2/tweets/{own}", method="DELETE")
    expect(latest).to_have_text(["three"])


def test_why_a_tweet_is_hidden_is_told_whatever_the_servers_wording(server, visit):
    [hidden] = chain(server, ["hidden"])
    server.call_as("ada", "/2/users/me/blocking", {"target_user_id": server.sign_up("ben")})
    server.settle()
    ben = visit(server, "ben")

    def reword(route):
        answer = route.fetch().json()
        answer["errors"][0]["detail"] = "Other words."
        route.fulfill(json=answer)

    ben.page.route("**/thread?*", reword)
    ben.open(f"#tweet/{hidden}")
    expect(ben.dialog).to_contain_text("This tweet is not available: its author blocks you.")
