import re

from playwright.sync_api import expect

from deck import post_as, texts
from local_stack import serve


def all_say(server, text):
    for number in range(6):
        server.sign_up(f"fan{number}")
        post_as(server, f"fan{number}", f"{number}. {text}")
    server.settle()


def trends(deck):
    return deck.discover.get_by_role("group", name="Trends").get_by_role("listitem")


def test_a_trend_has_a_chart_of_its_volume_and_leads_to_its_tweets(server, visit):
    all_say(server, "#Eclipse")
    all_say(server, "They said that the Harbour Bridge closure was today")
    post_as(server, "fan0", "No closure for the bridge in this harbour")
    server.settle()
    ada = visit(server, "ada")
    expect(trends(ada)).to_have_count(2)
    expect(trends(ada).get_by_role("button")).to_have_count(0)
    for name in ("#Eclipse", "Harbour Bridge closure"):
        trend = trends(ada).filter(has_text=name)
        chart = trend.get_by_role("img", name=re.compile("^6 tweets in 24 hours"))
        expect(chart.locator("span")).to_have_count(24)
        assert max(it.bounding_box()["height"] for it in chart.locator(".some").all()) > 20
        trend.get_by_role("link").click()
        expect(texts(ada.dialog)).to_have_count(6)
        ada.close_dialog()


def test_a_moderator_removes_a_trend_and_restores_it_and_the_log_says_so(server, visit):
    all_say(server, "#Eclipse")
    mod = visit(server, "mod")
    reports = mod.become_moderator()
    mod.press("Remove the trend #Eclipse")
    mod.dialog.get_by_label("Note for the log").fill("A hoax")
    mod.press("Remove")
    expect(mod.discover.get_by_text("Nothing is rising")).to_be_visible()

    mod.discover.get_by_role("link", name="Removed trends").click()
    mod.dialog.get_by_role("button", name="Restore").click()
    expect(mod.dialog.get_by_text("No trend has been removed.")).to_be_visible()
    mod.close_dialog()
    expect(trends(mod)).to_contain_text(["#Eclipse"])
    reports.get_by_label("Show").select_option("Log")
    deeds = ["@mod restored the trend #eclipse", "@mod removed the trend #eclipse"]
    expect(reports.get_by_role("article")).to_contain_text(deeds, ignore_case=True)
    expect(reports).to_contain_text("A hoax")


def test_a_stack_without_trends_shows_no_sign_of_them(binary, visit):
    with serve(binary, "--parameter=Trends=off") as server:
        ada = visit(server, "ada")
        with ada.page.expect_response("**/2/trends/**"):
            ada.page.reload()
        expect(ada.discover.get_by_text("No one to suggest")).to_be_visible()
        expect(ada.page.locator(".trends .spinner")).to_have_count(0)
        expect(ada.discover.get_by_role("heading", name="Trends")).to_have_count(0)
        expect(ada.page.get_by_role("alert")).to_have_count(0)
