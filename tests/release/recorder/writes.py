"""Every write, aimed at what the release stored, and then a look at what it did."""

from community import EMAIL, IMPORTED, KEY, KEYED, PHOTO, RICH, Community
from reads import FRANCE, MISSING, everything, overview
from session import Session


def change(s: Session, c: Community) -> None:
    s.settle()
    for part in _repeats, _profiles, _posts, _engagement, _graph, _notifications, _moderation, _erasure:
        part(s, c)
        s.settle()
        overview(s, c)
    for name in "ada", "ben":
        s.get(name, c.path(name, f"/notifications?max_results=100&{everything(s.openapi)}"))
    s.get("ada", c.path("ada", "/discover"))
    for command in ("status",), ("rebuild", "ben"), ("rebuild", "--all"), ("reindex",), ("redrive",):
        s.command(*command)
    s.settle()
    overview(s, c)


def _repeats(s: Session, c: Community) -> None:
    s.ask("ben", "POST /2/tweets", KEYED, KEY)
    s.ask("ben", "POST /2/tweets", dict(reversed(RICH.items())))
    s.ask("backend", "POST /2/tweets", IMPORTED, {"x-act-as": "ben"})
    again = {"text": "This telescope will be deleted", "external_id": "deleted", "import": {}}
    s.ask("backend", "POST /2/tweets", again, {"x-act-as": "cy"})
    s.ask("ada", "POST /2/users", {"username": "other"}, expect=200)
    s.ask("cy", f"POST {c.path('cy')}/retweets", {"tweet_id": c.tweets["rich"]})
    s.ask("ada", f"POST {c.path('ada')}/likes", {"tweet_id": c.tweets["rich"]})
    s.ask("cy", f"DELETE /2/tweets/{c.tweets['deleted']}")
    for relation, other in ("following", "ben"), ("muting", "mo"), ("blocking", "rex"), ("notifying", "dee"):
        s.ask("ada", f"POST {c.path('ada')}/{relation}", {"target_user_id": c.users[other]})
    for relation in "following", "muting", "blocking", "notifying", "likes", "retweets":
        s.ask("ada", f"DELETE {c.path('ada')}/{relation}/{MISSING}")


def _profiles(s: Session, c: Community) -> None:
    edit = f"PATCH /2/users/me?{everything(s.openapi)}"
    s.ask("ada", edit, {"description": "Edited"})
    s.ask("ada", edit, {"name": " ", "profile_image_url": "", "custom": {"plan": None}})
    s.ask("ada", "PATCH /2/users/me", {})
    s.ask("star", edit, {"username": "STAR"})
    s.ask("fay", edit, {"username": "faye", "name": "Faye"})
    for subject, username in ("heir", "fay"), ("gone", "gone"), ("half", "half"):
        profile = {"username": username, "name": "New", "profile_image_url": "https://example.com/n.png"}
        s.ask(subject, "POST /2/users", profile, expect=201)
    s.ask("nameless", "POST /2/users", {}, expect=201)
    s.ask("backend", "POST /2/users", '\ufeff {"username": "zoe"}', {"x-act-as": "zoë"}, expect=201)
    s.get("backend", "/2/users/by/subject/zo%C3%AB")
    s.get("ada", "/2/users/by?usernames=fay,faye,gone,half,star")


def _posts(s: Session, c: Community) -> None:
    to_a_retweet = {"in_reply_to_tweet_id": c.tweets["cy retweets rich"], "exclude_reply_user_ids": ["1"]}
    for name, tweet in [
        ("ada", {"text": "A new telescope, @cy", "reply": to_a_retweet}),
        ("dee", {"text": "Quoting an old one", "quote_tweet_id": c.tweets["own"]}),
        ("star", {"media": {"items": [PHOTO]}, "custom": {"n": 1}}),
        ("nova", {"text": "Promoted at last"}),
    ]:
        made = s.ask(name, "POST /2/tweets", tweet)["data"]["id"]
        s.settle()
        s.get("ada", f"/2/tweets/{made}?{everything(s.openapi)}")
    for text, status in ("Once", 201), ("Once", 201), ("Twice", 409):
        s.ask("ada", "POST /2/tweets", {"text": text, "external_id": "new"}, expect=status)
    old = {"text": "Imported for @ada", "import": {"created_at": "2025-01-01T00:00:00Z", "lang": "he"}}
    made = s.ask("backend", "POST /2/tweets", old, {"x-act-as": "cy"})["data"]["id"]
    s.get("ada", f"/2/tweets/{made}?tweet.fields=created_at,lang")
    for name, label in (
        ("ada", "reply"),
        ("mod", "dee quotes"),
        ("star", "star"),
        ("fay", "fay retweets rich"),
    ):
        s.ask(name, f"DELETE /2/tweets/{c.tweets[label]}")


def _engagement(s: Session, c: Community) -> None:
    for name, kind, label in [
        ("eve", "likes", "cy retweets rich"),
        ("eve", "retweets", "cy retweets rich"),
        ("ada", "likes", "french"),
        ("ada", "retweets", "old"),
        ("ada", "clicks", "fay again"),
    ]:
        s.ask(name, f"POST {c.path(name)}/{kind}", {"tweet_id": c.tweets[label]})
        s.settle()
    for name, kind, label in [
        ("ada", "likes", "cy retweets rich"),
        ("ada", "likes", "rex"),
        ("dee", "retweets", "rich"),
        ("ben", "retweets", "ben retweets own"),
    ]:
        s.ask(name, f"DELETE {c.path(name)}/{kind}/{c.tweets[label]}")


def _graph(s: Session, c: Community) -> None:
    ada = c.path("ada")
    for relation, other in ("following", "dee"), ("muting", "mo"), ("blocking", "rex"), ("following", "nova"):
        s.ask("ada", f"DELETE {ada}/{relation}/{c.users[other]}")
    for relation, other in ("following", "eve"), ("notifying", "eve"), ("muting", "wit"), ("blocking", "cy"):
        s.ask("ada", f"POST {ada}/{relation}", {"target_user_id": c.users[other]})
    imported = {"target_user_id": c.users["fay"], "import": {}}
    s.ask("backend", f"POST {ada}/following", imported, {"x-act-as": "ada"})
    s.ask("dee", f"DELETE {c.path('dee')}/notifying/{c.users['cy']}")
    s.settle()
    s.ask("eve", "POST /2/tweets", {"text": "For those who asked"})
    s.ask("cy", "POST /2/tweets", {"text": "For no one now"})
    for name in "following", "followers", "muting", "blocking":
        s.get("ada", f"{ada}/{name}")


def _notifications(s: Session, c: Community) -> None:
    ada, ben = c.path("ada", "/notifications"), c.path("ben", "/notifications")
    for _ in range(2):
        s.ask("ben", f"POST {ben}/contacts/sms/confirm", {"code": f" {c.notes['code']} "})
    third = s.get("ada", ada)["data"][2]["id"]
    for mark in {"up_to_id": third}, {"up_to_id": MISSING}, {}:
        s.ask("ada", f"POST {ada}/read", mark)
    s.ask("ada", f"PUT {ada}/contacts/email", {"address": EMAIL})
    for method in "GET", "POST":
        s.ask(None, f"{method} {c.notes['unsubscribe link']}")
    s.ask("ada", f"PATCH {ada}/settings", {"channels": {"push": ["like", "follow"], "sms": []}})
    s.ask("ada", f"DELETE {ada}/contacts/sms")
    s.ask("ben", f"PUT {ben}/contacts/email", {"address": "ben@example.com"})
    for device in c.notes["fcm-of-ada"], "unknown":
        s.ask("ada", f"DELETE {ada}/devices/{device}")
    s.ask("ben", f"POST {ben}/devices", {"platform": "apns", "token": "Ab12"})


def _moderation(s: Session, c: Community) -> None:
    for path, codes in [
        (f"/2/tweets/{c.tweets['banned']}", []),
        (f"/2/tweets/{c.tweets['thread']}", ["fr", "DE", "FR"]),
        (c.path("wit"), []),
        (c.path("vega"), ["XX"]),
    ]:
        s.ask("mod", f"PUT {path}/withheld", {"country_codes": codes})
    s.ask("mod", f"PUT {c.path('sus')}/suspended", {"suspended": False})
    s.ask("mod", f"PUT {c.path('mo')}/suspended", {"suspended": True})
    s.get("sus", "/2/users/me")
    s.get("ada", f"{c.home('ada')}?max_results=30", FRANCE)


def _erasure(s: Session, c: Community) -> None:
    s.ask("star", "DELETE /2/users/me")
    s.ask("star", "DELETE /2/users/me", expect=403)
    s.ask("ben", f"DELETE /2/tweets/{c.tweets['rich']}")
