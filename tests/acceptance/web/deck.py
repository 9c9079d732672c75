"""The page, as its user handles it."""

import json

from playwright.sync_api import expect


class Deck:
    def __init__(self, page):
        self.page = page
        self.home, self.notifications, self.discover = map(self.column, ["Home", "Notifications", "Discover"])
        self.for_you = self.column("For you")
        self.dialog = page.get_by_role("dialog").last
        self.sockets, self.subscriptions = [], 0
        page.on("websocket", lambda socket: self.sockets.append(socket))
        page.on("websocket", lambda socket: socket.on("framereceived", self._count_subscription))

    def _count_subscription(self, frame):
        self.subscriptions += json.loads(frame).get("type") == "subscribed"

    def wait_until(self, condition, complaint):
        for _ in range(600):
            if condition():
                return self
            self.page.wait_for_timeout(50)
        raise AssertionError(complaint)

    def wait_until_live(self, count):
        return self.wait_until(lambda: self.subscriptions >= count, f"fewer than {count} subscriptions began")

    def column(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def press(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def sign_in(self, name):
        self.page.get_by_label("Your name").fill(name)
        self.press("Sign in")
        return self.wait_until_live(self.subscriptions + 2)

    def connect(self, server, token):
        """As to a deployed stack."""
        self.page.get_by_text("Use a deployed stack").click()
        self.page.get_by_label("API URL").fill(server.url)
        self.page.get_by_label("Access token").fill(token)
        self.press("Connect")
        return self.wait_until_live(2)

    def become_moderator(self):
        """Gives the column of reports."""
        before = self.subscriptions
        self.press("Account")
        self.press("Become a moderator")
        self.wait_until_live(before + 2)
        return self.column("Reports")

    def post(self, text, within=None, verb="Post"):
        composer = (within or self.home).locator("form.composer")
        composer.get_by_label("Your tweet").fill(text)
        self.press(verb, composer)
        expect(self.page.locator("form[aria-busy]")).to_have_count(0)

    def choose(self, choice, card):
        """From a tweet's menu."""
        self.press("More", card)
        self.dialog.get_by_role("button", name=choice).click()

    def open(self, address):
        self.page.evaluate("address => { location.hash = address }", address)

    def close_dialog(self):
        self.page.keyboard.press("Escape")
        expect(self.page.locator("dialog")).to_have_count(0)

    def search(self, query):
        before = self.subscriptions
        self.press("New search")
        self.dialog.get_by_label("Query").fill(query)
        self.press("Add column")
        self.wait_until_live(before + 1)
        return self.column(query)


def post_as(server, name, text, reply_to=None, **fields):
    """Gives the tweet's id."""
    reply = reply_to and {"in_reply_to_tweet_id": reply_to}
    return server.call_as(name, "/2/tweets", {"text": text, "reply": reply, **fields})["data"]["id"]


def follow(server, follower, followee):
    path = f"/2/users/{server.sign_up(follower)}/following"
    server.call_as(follower, path, {"target_user_id": server.sign_up(followee)})
    server.settle()


def protect(server, name):
    """Gives the account's id."""
    account = server.sign_up(name)
    server.call_as(name, "/2/users/me", {"protected": True}, "PATCH")
    server.settle()
    return account


def texts(within):
    return within.locator("p.text[lang]:not(.quoted *)")


def tweet(within, text):
    return within.get_by_role("article").filter(
        has=within.page.locator(":scope > div > .body > .text", has_text=text)
    )
