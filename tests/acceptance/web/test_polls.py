import time
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from deck import follow, post_as, tweet

TEA = {"options": ["Yes", "No"], "duration_minutes": 5}


def results(within):
    return within.locator(".result")


def test_a_poll_is_composed_and_a_vote_shows_wherever_the_poll_does(server, visit):
    follow(server, "ben", "ada")
    ada = visit(server, "ada")
    ada.press("Add a poll")
    expect(ada.home.get_by_role("button", name="Add pictures or a video")).to_be_disabled()
    ada.page.keyboard.type("Tea")
    ada.home.get_by_label("Your tweet").fill("Which?")
    expect(ada.home.get_by_role("button", name="Post", exact=True)).to_be_disabled()
    ada.home.get_by_label("Choice 2").fill("<b>Coffee</b>")
    for _ in range(2):
        ada.press("Add a choice")
    expect(ada.home.get_by_role("button", name="Add a choice")).to_have_count(0)
    ada.page.keyboard.type("🍵" * 25)
    ada.home.get_by_label("Poll length").select_option("6 hours")
    ada.post("Which?")
    expect(ada.home.get_by_label("Choice 1")).to_have_count(0)
    expect(ada.home.locator(".poll li")).to_have_text(["Tea", "<b>Coffee</b>", "🍵" * 25])
    expect(ada.home.locator(".poll")).to_contain_text("0 votes · 6 hours left")
    ada.press("More", ada.home)
    expect(ada.dialog.get_by_role("button", name="Edit")).to_have_count(0)

    server.settle()
    ben = visit(server, "ben")
    ben.home.get_by_role("button", name="Tea").press("Enter")
    expect(ben.home.get_by_role("group", name="Poll")).to_be_focused()
    for _ in ("at once", "after a reload"):
        for column in (ben.home, ben.for_you):
            expect(results(column)).to_have_text(["Tea100%", "<b>Coffee</b>0%", "🍵" * 25 + "0%"])
            expect(results(column).first.get_by_label("Your vote")).to_be_visible()
            expect(column.locator(".poll")).to_contain_text("1 vote ·")
        server.settle()
        ben.page.reload()


def test_results_show_on_request_and_a_vote_from_elsewhere_stands(server, visit):
    follow(server, "ben", "cy")
    server.sign_up("ada")
    poll = post_as(server, "ada", "Tea?", poll=TEA)
    server.call_as("cy", f"/2/tweets/{poll}/votes", {"position": 1})
    server.call_as("cy", "/2/users/me/retweets", {"tweet_id": poll})
    server.settle()
    ben = visit(server, "ben")
    ben.press("See results", ben.home)
    expect(results(ben.home)).to_have_text(["Yes100%", "No0%"])
    ben.page.keyboard.press("Enter")

    server.call_as("ben", f"/2/tweets/{poll}/votes", {"position": 2})
    server.settle()
    ben.press("Yes", ben.home)
    expect(ben.page.get_by_text("a vote cannot be changed")).to_be_visible()
    expect(results(ben.home)).to_have_text(["Yes50%", "No50%"])
    expect(results(ben.home).last.get_by_label("Your vote")).to_be_visible()


def test_the_end_is_told_to_the_author_and_the_voters_and_closes_the_poll(server, visit):
    ada, ben = visit(server, "ada"), visit(server, "ben")
    # The shortest poll lasts five minutes, so this one is imported with most of them gone.
    end = datetime.now(UTC) + timedelta(seconds=8)
    began = {"import": {"created_at": (end - timedelta(minutes=5)).isoformat()}}
    poll = post_as(server, "ada", "Tea?", poll=TEA, **began)
    server.call_as("ben", f"/2/tweets/{poll}/votes", {"position": 2})
    ada.open(f"#tweet/{poll}")
    expect(tweet(ada.dialog, "Tea?")).to_contain_text("Ending soon")

    time.sleep(max(0, end.timestamp() + 0.1 - time.time()))
    server.settle()
    expect(ada.dialog.locator(".poll")).to_contain_text("1 vote · Final results")
    expect(ada.dialog.locator(".poll button")).to_have_count(0)
    ada.close_dialog()
    ben.notifications.get_by_label("Kind").select_option("Polls")
    for deck, news in [(ada, "Your poll has ended"), (ben, "A poll that you voted in has ended")]:
        expect(deck.notifications.get_by_role("article")).to_contain_text([news])
        expect(results(deck.notifications)).to_have_text(["Yes0%", "No100%"])
