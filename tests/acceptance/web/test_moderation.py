import pytest
from playwright.sync_api import expect

from deck import post_as
from local_stack import CheckError

MARKUP = "<b>Buy</b> &amp; #1?"


def report(server, name, **target):
    server.sign_up(name)
    server.call_as(name, "/2/reports", {"category": "spam", "comment": MARKUP, **target})


def sanction(deck, choice, note="", countries=None):
    deck.press("Sanction")
    deck.dialog.get_by_label("What to do").select_option(label=choice)
    if countries:
        deck.dialog.get_by_label("Countries").fill(countries)
    deck.dialog.get_by_label("Note").fill(note)
    deck.press("Apply")
    expect(deck.page.locator("dialog")).to_have_count(0)


def test_a_case_keeps_each_reported_version_and_the_log_tells_its_sanctions(server, visit):
    server.sign_up("ada")
    advert = post_as(server, "ada", MARKUP)
    for number in range(22):
        if number == 4:
            server.call_as("ada", f"/2/tweets/{advert}", {"text": "harmless"}, "PATCH")
            server.settle()
        report(server, f"fan{number}", tweet_id=advert)
    mo = visit(server, "mo")
    reports = mo.become_moderator()
    expect(reports).to_contain_text("22 reports of a tweet by @ada")
    rows = reports.get_by_label("Its reports").get_by_role("listitem")
    for shown in (3, 20):
        expect(rows).to_have_count(shown)
        mo.press("Show more reports")
        expect(rows.nth(shown)).to_be_focused()
    expect(rows).to_have_count(22)
    expect(reports.get_by_text("Show more reports")).to_be_hidden()

    sanction(mo, "Withhold the tweet", countries="de, fr")
    sanction(mo, "Stop withholding the tweet")
    sanction(mo, "Delete the tweet, for good", MARKUP)
    expect(reports.locator(".quoted .text")).to_have_text([MARKUP, "harmless"])
    expect(rows.first.locator(".text").last).to_have_text(MARKUP)
    assert "data" not in server.call_as("ada", f"/2/tweets/{advert}")

    reports.get_by_label("Show").select_option(label="Log")
    expect(reports.locator(".logged .news p")).to_have_text(
        [
            "@mo deleted a tweet by @ada",
            "@mo stopped withholding a tweet by @ada",
            "@mo withheld a tweet by @ada in DE, FR",
        ]
    )
    expect(reports.locator(".logged .text")).to_have_text([MARKUP])


def test_a_reported_account_is_dismissed_reopened_and_suspended(server, visit):
    ada_id = server.sign_up("ada")
    server.call_as("ada", "/2/users/me", {"description": "Cheap watches"}, "PATCH")
    mo = visit(server, "mo")
    reports = mo.become_moderator()
    mo.open(f"#user/{ada_id}")
    mo.press("Report", mo.dialog)
    mo.dialog.get_by_label("What is wrong?").select_option(label="Spam")
    mo.press("Send report")
    expect(mo.dialog).to_have_accessible_name("Profile")
    mo.close_dialog()

    mo.press("Refresh reports")
    for verb, view in [("Dismiss", "Dismissed"), ("Reopen", "Open")]:
        mo.press(verb)
        mo.press(verb, mo.dialog)
        expect(reports.get_by_role("article")).to_have_count(0)
        reports.get_by_label("Show").select_option(label=view)
        expect(reports.get_by_role("article")).to_contain_text("Cheap watches")

    sanction(mo, "Suspend the account")
    server.settle()
    with pytest.raises(CheckError, match="suspended"):
        post_as(server, "ada", "still here")
    sanction(mo, "Lift the account's suspension")
    server.settle()
    post_as(server, "ada", "back")


def test_a_deployed_stack_is_asked_whether_the_token_is_a_moderators(server, visit):
    for name, moderator in [("ada", False), ("mo", True)]:
        deck = visit(server).connect(server, server.token(name, moderator=moderator))
        expect(deck.column("Reports")).to_have_count(int(moderator))
