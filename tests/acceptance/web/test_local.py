import re

from playwright.sync_api import expect

from deck import texts, tweet
from local_stack import serve


def test_an_empty_home_offers_the_demo_which_then_goes_on_posting(server, visit):
    newcomer = visit(server, "newcomer")
    newcomer.press("Follow the demo's people")
    expect(tweet(newcomer.home, "Sound check done")).to_be_visible()
    expect(newcomer.discover.get_by_role("button", name=re.compile("^Follow @"))).to_have_count(3)
    expect(tweet(newcomer.home, "Trato hecho")).to_be_visible()


def test_switching_account_and_country(binary, visit):
    with serve(binary, "--demo") as server:
        deck = visit(server)
        deck.press("Wren Alder")
        expect(deck.column("#SkyWatch")).to_be_visible()
        expect(tweet(deck.column("Night owls"), "Saturno")).to_have_count(1)
        expect(tweet(deck.column("Surprise Committee"), "The cake for Otto")).to_have_count(1)
        expect(tweet(deck.home, "Spoiler")).to_have_count(1)

        deck.press("Account")
        deck.page.get_by_label("Country code").fill("de")
        with deck.page.expect_event("load"):
            deck.press("Change country")
        expect(tweet(deck.home, "Sound check done")).to_be_visible()
        expect(tweet(deck.home, "Spoiler")).to_have_count(0)

        deck.press("Account")
        with deck.page.expect_event("load"):
            deck.sign_in("someone else")
        expect(deck.home).to_contain_text("Nothing here yet")


def test_the_bar_shows_queue_depths_and_what_an_action_cost(server, visit):
    ada = visit(server, "ada")
    with ada.page.expect_response("**/local/consumers"):
        ada.page.get_by_label("Pause consumers").check()
    ada.post("waiting")
    expect(ada.page.get_by_label("Queue depths")).to_contain_text("Fanout 1")
    expect(texts(ada.home)).to_have_count(0)
    ada.page.get_by_title("What each action cost").click()
    expect(ada.dialog.get_by_role("row").filter(has_text="Post")).to_contain_text(
        re.compile(r"post [\d.]+/9")
    )

    ada.press("Close")
    ada.page.get_by_label("Pause consumers").uncheck()
    expect(texts(ada.home)).to_have_text(["waiting"])
