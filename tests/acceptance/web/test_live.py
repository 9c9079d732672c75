import json
import re

import pytest
from playwright.sync_api import expect

from deck import follow, post_as, texts, tweet
from local_stack import serve


def test_one_browser_posts_and_the_other_sees_it_arrive(server, visit):
    follow(server, "ben", "ada")
    ada, ben = visit(server, "ada"), visit(server, "ben")
    search = ben.search("#tea")
    expect(ben.home).to_contain_text("Nothing here yet")

    ada.post("Time for #tea")
    for column in (ada.home, ben.home, search):
        expect(texts(column)).to_have_text(["Time for #tea"])
    expect(ben.home.get_by_text("Nothing here yet")).to_be_hidden()

    ben.press("Like", search)
    expect(ben.home.get_by_role("button", name="Like")).to_have_attribute("aria-pressed", "true")
    expect(ada.notifications.get_by_role("article").first).to_contain_text("liked")
    expect(ada.home.get_by_role("button", name="Like")).to_have_text("1")
    expect(ada.page.locator(".badge")).to_have_text("2")
    ada.press("Mark all as read")
    expect(ada.page.locator(".badge")).to_be_hidden()

    ada.choose("Delete", ada.home)
    ada.press("Delete", ada.dialog)
    for column in (ada.home, ben.home, search):
        expect(texts(column)).to_have_count(0)


def test_every_column_catches_up_after_a_lost_connection(server, visit):
    follow(server, "ben", "ada")
    doomed = server.call_as("ada", "/2/tweets", {"text": "tea, deleted later"})["data"]["id"]
    server.settle()
    ben = visit(server, "ben")
    search = ben.search("tea")
    expect(texts(search)).to_have_count(1)

    ben.page.route("**/2/stream/tickets", lambda route: route.abort())
    server.call("/local/sockets/drop", {})
    expect(ben.page.get_by_text("The connection is lost")).to_be_visible()
    server.call_as("ada", "/2/tweets", {"text": "@ben more tea?"})
    server.call_as("ada", f"/2/tweets/{doomed}", method="DELETE")
    server.settle()
    expect(texts(ben.home)).to_have_text(["tea, deleted later"])

    ben.page.unroute("**/2/stream/tickets")
    for column in (ben.home, ben.notifications, search):
        expect(texts(column)).to_have_text(["@ben more tea?"])
    expect(ben.page.get_by_text("The connection is lost")).to_be_hidden()


def test_an_edit_that_was_missed_shows_after_a_lost_connection(server, visit):
    server.sign_up("ada")
    typo = post_as(server, "ada", "helo")
    server.settle()
    ada = visit(server, "ada")
    ada.page.route("**/2/stream/tickets", lambda route: route.abort())
    server.call("/local/sockets/drop", {})
    server.call_as("ada", f"/2/tweets/{typo}", {"text": "hello"}, method="PATCH")
    server.settle()
    expect(texts(ada.home)).to_have_text(["helo"])
    ada.page.unroute("**/2/stream/tickets")
    expect(texts(ada.home)).to_have_text(["hello"])


def test_a_subscription_that_is_throttled_is_sent_again_until_it_is_answered(server, visit):
    ada = visit(server, "ada")
    server.call("/local/throttle", {"function": "push", "throttled": True})
    with ada.sockets[0].expect_event("framereceived", lambda frame: "Internal server error" in frame):
        ada.open("#search/tea")
        ada.press("Add column")
    server.call("/local/throttle", {"function": "push", "throttled": False})

    ada.wait_until_live(3)
    server.call_as("ada", "/2/tweets", {"text": "tea"})
    expect(texts(ada.column("tea"))).to_have_text(["tea"])


def sign_in_to_a_made_up_gateway(deck, answers):
    """`answers(channel, tries)` gives the events for a `subscribe`. Gives the frames sent, by channel."""
    sent = {"home": [], "notifications": []}

    def answer(socket, message):
        frame = json.loads(message)
        if frame["action"] != "subscribe":
            socket.send(json.dumps({"type": "pong"}))
            return
        tries = sent[frame["channel"]]
        tries.append(frame)
        for event in answers(frame["channel"], len(tries)):
            socket.send(json.dumps(event | {"id": frame["id"]} if "type" in event else event))

    deck.page.route_web_socket(
        re.compile("ticket="), lambda socket: socket.on_message(lambda message: answer(socket, message))
    )
    deck.page.reload()
    deck.page.get_by_label("Your name").fill("ada")
    deck.press("Sign in")
    return sent


@pytest.mark.parametrize(
    "failure",
    [{"type": "error", "detail": "Throttled.", "retry": True}, {"message": "Internal server error"}],
)
def test_only_a_subscription_that_may_yet_succeed_is_sent_again(server, visit, failure):
    def answers(channel, tries):
        if channel == "notifications":
            return [{"type": "error", "detail": "Refused for good."}]
        # Home's backlog fails twice, after an answer that has moved its token.
        return [{"type": "subscribed", "sync_token": "later"}] + [failure] * (tries < 3)

    ada = visit(server)
    sent = sign_in_to_a_made_up_gateway(ada, answers)
    ada.wait_until(lambda: len(sent["home"]) == 3, "home was not subscribed to three times")
    assert sent["home"] == [sent["home"][0]] * 3
    assert len(sent["notifications"]) == 1


def test_a_subscription_that_gets_no_answer_is_sent_again(server, visit):
    ada = visit(server)
    ada.page.clock.install()
    sent = sign_in_to_a_made_up_gateway(
        ada, lambda channel, _: [{"type": "subscribed"}] * (channel == "home")
    )
    ada.wait_until(lambda: all(sent.values()), "nothing was subscribed to")

    def is_sent_thrice():
        ada.page.clock.fast_forward(1000)
        return len(sent["notifications"]) >= 3

    ada.wait_until(is_sent_thrice, "notifications were not subscribed to again")
    assert len(sent["home"]) == 1


def test_scrolling_goes_on_to_the_oldest_tweet_and_a_failed_page_can_be_tried_again(server, visit):
    server.sign_up("ada")
    posted = [server.call_as("ada", "/2/tweets", {"text": f"note {n}"})["data"]["text"] for n in range(45)]
    server.settle()
    ada = visit(server, "ada")
    expect(texts(ada.home)).to_have_count(20)

    ada.page.route("**/*pagination_token*", lambda route: route.abort(), times=1)
    texts(ada.home).last.scroll_into_view_if_needed()
    expect(ada.home.get_by_role("alert")).to_have_text("The server cannot be reached.")
    ada.press("Try again")
    expect(texts(ada.home)).to_have_count(40)
    texts(ada.home).last.scroll_into_view_if_needed()
    expect(texts(ada.home)).to_have_text(posted[::-1])

    marker = ada.home.get_by_role("button", name="new post")
    for text, label in [("late", "1 new post"), ("later", "2 new posts")]:
        post_as(server, "ada", text)
        expect(marker).to_have_text(label)
    marker.click()
    expect(tweet(ada.home, "later")).to_be_focused()
    expect(tweet(ada.home, "later")).to_be_in_viewport()
    expect(marker).to_be_hidden()


def test_more_searches_than_one_socket_takes_are_all_live(server, visit):
    ada = visit(server, "ada")
    queries = [f"word{number}" for number in range(20)]
    for count, query in enumerate(queries, 3):
        ada.open(f"#search/{query}")
        ada.press("Add column")
        ada.wait_until_live(count)
    server.call_as("ada", "/2/tweets", {"text": "word0 word19"})
    for query in ("word0", "word19"):
        expect(tweet(ada.column(query), "word0")).to_have_count(1)


def test_the_page_works_against_another_stack_given_its_url_and_a_token(binary, server, visit):
    with serve(binary) as other:
        ada = visit(server)
        ada.page.get_by_text("Use a deployed stack").click()
        ada.page.get_by_label("API URL").fill(f"{other.url}/")
        ada.page.get_by_label("Access token").fill("forged")
        ada.press("Connect")
        expect(ada.page.get_by_role("alert")).to_contain_text("token")

        ada.page.get_by_label("Access token").fill(other.token("ada"))
        ada.press("Connect")
        ada.wait_until_live(2)
        ada.page.route("**/local/**", lambda route: route.abort())
        ada.post("from afar")
        expect(texts(ada.home)).to_have_text(["from afar"])
        expect(ada.page.get_by_text("Pause consumers")).to_have_count(0)
        assert other.call_as("ada", f"/2/users/{other.sign_up('ada')}/tweets")["meta"]["result_count"] == 1
