"""The accounts and tweets of a kept release. Ada is the reader, and each other account is there for a reason.

ben, cy, dee  followed by Ada           star        a celebrity
eve, fay      strangers to her          nova, vega  on their way to being celebrities
mo            muted by her              sus         suspended
rex           blocked by her            wit         withheld in France
zed           blocks her                gone, half  erased, wholly and halfway
idle          away past `ActiveDays`    mod         a moderator
"""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from local_stack import CheckError
from running import Running

# A head is folded into its body after about 50 deliveries.
PAST_A_FOLD = 64
PHOTO = {"type": "photo", "url": "https://example.com/s.png", "width": 4, "height": 3, "alt_text": "Saturn"}
RICH: dict[str, Any] = {
    "text": "Saturn tonight 🪐 東京 #SkyWatch $ACME @ada @nobody https://example.com/rings",
    "media": {"items": [PHOTO, {"type": "video", "url": "https://example.com/s.mp4"}]},
    "external_id": "post/1",
    "custom": {"recipe": 7, "tags": ["a", "é"]},
}
IMPORTED = {
    "text": "An imported telescope",
    "import": {"key": "row-1", "created_at": "2024-05-01T09:00:00Z", "lang": "en"},
}
KEYED = {"text": "Sent twice, posted once"}
KEY = {"idempotency-key": "key-1"}
EMAIL, PHONE = "ada@example.com", "+15555550100"


@dataclass
class Community:
    """Ids, and notes such as codes and links, by name. They outlast `stack`, which only writing needs."""

    stack: Running
    users: dict[str, str] = field(default_factory=dict)
    tweets: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    sync_tokens: list[tuple[str, str]] = field(default_factory=list)

    def path(self, name: str, rest: str = "") -> str:
        return f"/2/users/{self.users[name]}{rest}"

    def home(self, name: str) -> str:
        return self.path(name, "/timelines/reverse_chronological")

    def do(self, name: str, request: str, body: object = None, headers: dict[str, str] | None = None) -> Any:
        response = self.stack.send(name, request, None if body is None else json.dumps(body), headers or {})
        if response.status >= 300:
            raise CheckError(f"{name}'s {request} got {response.status}: {response.body}")
        return response.body

    def sign_up(self, name: str, /, **profile: object) -> None:
        self.users[name] = self.do(name, "POST /2/users", {"username": name, **profile})["data"]["id"]

    def post(self, name: str, label: str, text: str, *, to: str = "", quoting: str = "", **more: Any) -> None:
        more |= {"reply": {"in_reply_to_tweet_id": self.tweets[to]}} if to else {}
        more |= {"quote_tweet_id": self.tweets[quoting]} if quoting else {}
        self.tweets[label] = self.do(name, "POST /2/tweets", {"text": text, **more})["data"]["id"]

    def relate(self, name: str, relation: str, others: str) -> None:
        for other in others.split():
            self.do(name, f"POST {self.path(name)}/{relation}", {"target_user_id": self.users[other]})

    def engage(self, names: str, kind: str, label: str) -> None:
        for name in names.split():
            made = self.do(name, f"POST {self.path(name)}/{kind}", {"tweet_id": self.tweets[label]})["data"]
            if kind == "retweets":
                self.tweets[f"{name} retweets {label}"] = made["id"]

    def keep_sync_token(self, name: str) -> None:
        self.sync_tokens.append((name, self.do(name, f"GET {self.home(name)}")["meta"]["sync_token"]))

    def propose_contact(self, name: str, channel: str, address: str) -> str:
        """Gives the code that was sent."""
        self.do(name, f"PUT {self.path(name)}/notifications/contacts/{channel}", {"address": address})
        self.stack.settle()
        return str(re.findall(r"\b\d{6}\b", self.stack.local("sent")[channel][-1]["text"])[0])

    def add_contact(self, name: str, channel: str, address: str) -> None:
        code = self.propose_contact(name, channel, address)
        self.do(name, f"POST {self.path(name)}/notifications/contacts/{channel}/confirm", {"code": code})

    def add_device(self, name: str, platform: str, token: str) -> None:
        device = {"platform": platform, "token": token}
        added = self.do(name, f"POST {self.path(name)}/notifications/devices", device)
        self.notes[token] = added["data"]["id"]


def found(stack: Running, today: datetime) -> Community:
    """The stack's clock must be over `ActiveDays` before `today`."""
    c = Community(stack)
    _long_ago(c)
    stack.advance_to(today - timedelta(hours=2))
    for act in _accounts, _addresses, _folded_timelines, _conversations, _engagement, _hiding:
        act(c)
        stack.settle()
        c.keep_sync_token("ada")
    c.keep_sync_token("ben")
    return c


def _long_ago(c: Community) -> None:
    c.sign_up("idle")
    c.sign_up("eve", name="Eve")
    c.relate("idle", "following", "eve")
    c.post("eve", "old", "A telescope of last month #SkyWatch")
    c.stack.settle()
    c.keep_sync_token("idle")


def _accounts(c: Community) -> None:
    profile = {"name": "Ada Ł.", "description": "Counts #stars with @ben", "custom": {"plan": "gold"}}
    c.sign_up("ada", profile_image_url="https://example.com/ada.png", **profile)
    for name in "ben cy dee fay star nova vega mo rex zed sus wit gone half mod".split():  # noqa: SIM905
        c.sign_up(name, description=f"This is {name}")
    c.relate("ada", "following", "ben cy dee star mo rex zed sus wit gone half")
    c.relate("ben", "following", "ada star eve fay nova vega half")
    c.relate("cy", "following", "ada ben star eve nova vega")
    c.relate("dee", "following", "star cy nova vega")
    c.relate("half", "following", "ada star fay")
    c.relate("gone", "following", "dee")
    c.relate("ada", "notifying", "dee")
    c.relate("dee", "notifying", "cy")
    c.relate("half", "notifying", "fay")


def _addresses(c: Community) -> None:
    c.add_contact("ada", "email", EMAIL)
    c.add_contact("ada", "sms", PHONE)
    c.add_contact("half", "email", "half@example.com")
    c.add_device("ada", "apns", "AB12")
    c.add_device("ada", "fcm", "fcm-of-ada")
    c.add_device("half", "fcm", "fcm-of-half")
    choices = {"email": ["reply", "mention", "quote"], "sms": ["reply"]}
    c.do("ada", f"PATCH {c.path('ada')}/notifications/settings", {"channels": choices})


def _folded_timelines(c: Community) -> None:
    for number in range(PAST_A_FOLD):
        c.post("ben", "filler", f"Note {number}")
        c.post("star", "famous filler", f"Bulletin {number}")


def _conversations(c: Community) -> None:
    c.post("ada", "own", "My first telescope #SkyWatch")
    c.post("ben", "rich", **RICH)
    rich = c.do("ben", f"GET /2/tweets/{c.tweets['rich']}?tweet.fields=created_at")
    c.notes["time of rich"] = rich["data"]["created_at"]
    c.post("ada", "reply", "@ben What a view", to="rich")
    c.post("ben", "thread", "More rings in the telescope", to="rich")
    c.post("cy", "reply to ada", "Which telescope?", to="own")
    for name in "dee", "cy", "mo":
        c.post(name, f"{name} quotes", "Look at this telescope", quoting="rich")
    c.post("dee", "quote of ada", "Hers is better", quoting="own")
    c.post("cy", "picture", "", media={"items": [{"type": "animated_gif", "url": "http://example.com/g"}]})
    c.post("dee", "french", "Les anneaux de Saturne sont magnifiques ce soir, regardez le ciel")
    for name in "eve", "fay", "star", "nova", "vega", "mo", "rex", "zed", "sus", "wit", "gone", "half":
        c.post(name, name, f"A telescope for {name} and @ada #SkyWatch", external_id=f"by-{name}")
    for name in "eve", "fay", "nova":
        c.post(name, f"{name} again", f"Comets and nebulae, says {name}")
    c.post("ben", "reply to stranger", "Nice one", to="eve")
    for label in "deleted", "withheld", "banned", "deleted later", "deleted last":
        c.post("cy", label, f"This telescope will be {label}", external_id=label)
    for label in "deleted", "mo", "rex", "withheld":
        c.post("dee", f"quote of {label}", f"Quoting {label}", quoting=label)
    c.post("half", "reply by half", "Soon gone", to="rich")
    imported = c.do("backend", "POST /2/tweets", IMPORTED, {"x-act-as": "ben"})
    c.tweets["imported"] = imported["data"]["id"]
    c.tweets["keyed"] = c.do("ben", "POST /2/tweets", KEYED, KEY)["data"]["id"]


def _engagement(c: Community) -> None:
    c.engage("ada cy dee rex sus half gone", "likes", "rich")
    c.engage("cy dee fay half", "retweets", "rich")
    c.engage("ben", "likes", "own")
    c.engage("ben", "retweets", "own")
    c.stack.settle()
    c.do("ada", f"POST {c.path('ada')}/notifications/read", {})
    c.engage("cy", "likes", "own")
    for label in "eve", "star", "deleted", "withheld", "rex", "half", "french":
        c.engage("ada", "likes", label)
    c.engage("ben cy", "likes", "fay again")
    c.engage("ada half", "clicks", "nova")
    for label in "vega", "mo", "deleted":
        c.engage("ben", "retweets", label)
    c.engage("dee", "retweets", "star")
    c.engage("ada", "retweets", "thread")


def _hiding(c: Community) -> None:
    c.relate("ada", "muting", "mo idle")
    c.relate("ada", "blocking", "rex mod")
    c.relate("zed", "blocking", "ada")
    c.relate("half", "muting", "mo")
    c.relate("half", "blocking", "rex")
    c.do("ada", f"DELETE {c.path('ada')}/likes/{c.tweets['french']}")
    c.do("dee", f"DELETE {c.path('dee')}/retweets/{c.tweets['star']}")
    c.do("cy", f"DELETE /2/tweets/{c.tweets['deleted']}")
    c.do("mod", f"PUT /2/tweets/{c.tweets['withheld']}/withheld", {"country_codes": ["FR", "DE"]})
    c.do("mod", f"PUT /2/tweets/{c.tweets['banned']}/withheld", {"country_codes": ["XX"]})
    c.do("mod", f"PUT {c.path('wit')}/withheld", {"country_codes": ["FR"]})
    c.do("mod", f"PUT {c.path('sus')}/suspended", {"suspended": True})
    c.do("gone", "DELETE /2/users/me")
    emails = "".join(email["text"] for email in c.stack.local("sent")["email"] if email["to"] == EMAIL)
    c.notes["unsubscribe link"] = re.findall(r"/2/users/\S+/unsubscribe/\w+", emails)[0]
