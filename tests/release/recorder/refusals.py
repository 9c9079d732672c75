"""Each way in which a request is refused, and which refusal comes first when there are two."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from community import IMPORTED, KEY, PHOTO, RICH, Community
from reads import FRANCE, MISSING, overview
from session import ANY, Session

LOCAL_ROUTES = [
    *("token", "settle", "consumers", "clock", "sockets/drop", "usage", "queues", "demo", "info", "sent"),
    *("channels", "devices/disable"),
]


def provoke(s: Session, c: Community, tokens: dict[str, str]) -> None:
    s.settle()
    for part in _every_route, _gateway, _identity, _bodies, _profiles, _posts, _targets, _moderation:
        part(s, c)
    _parameters(s, c, tokens)
    _queries(s)
    _notifications(s, c)
    s.settle()
    overview(s, c)


def provoke_with_less(s: Session, c: Community) -> None:
    """On a stack whose channels are off, and whose limits are low."""
    s.settle()
    ada = c.path("ada", "/notifications")
    for channel in "email", "sms":
        s.ask("ada", f"PUT {ada}/contacts/{channel}", {"address": "bad"}, expect=403)
        s.ask("ada", f"POST {ada}/contacts/{channel}/confirm", {"code": "1"}, expect=403)
    for channel in "email", "sms", "push":
        s.ask("ada", f"PATCH {ada}/settings", {"channels": {channel: ["like"]}}, expect=403)
    for platform in "apns", "fcm":
        s.ask("ada", f"POST {ada}/devices", {"platform": platform, "token": ""}, expect=403)
    s.ask("ada", f"PATCH {ada}/settings", {"channels": {"email": []}})
    s.ask("ada", f"DELETE {ada}/contacts/sms")
    for other, status in ("eve", 403), ("zed", 403), ("ben", 200):
        s.ask("ada", f"POST {c.path('ada')}/following", {"target_user_id": c.users[other]}, expect=status)
    s.ask("ada", "POST /2/tweets", {"text": "Over ten characters"}, expect=400)
    s.get("ada", f"/2/tweets/{c.tweets['withheld']}")


def operations(openapi: Any) -> Iterator[tuple[str, Any]]:
    for path, methods in openapi["paths"].items():
        for method, operation in methods.items():
            yield f"{method.upper()} {path}", operation


def aimed(route: str, first_id: str) -> str:
    """The route with its path filled in. Whatever follows the first id names something that is missing."""
    return re.sub(r"\{\w+\}", MISSING, route.replace("{id}", first_id).replace("{channel}", "email"))


def _every_route(s: Session, c: Community) -> None:
    """Whether these are refused differs from route to route, so any answer will do."""
    for route, operation in operations(s.openapi):
        body = _plausible_body(route, c) if "requestBody" in operation else None
        own, foreign, malformed = (aimed(route, it) for it in [c.users["zed"], c.users["ben"], "x"])
        attempts: list[tuple[str | None, str, object]] = [(None, own, body), ("sus", own, body)]
        attempts += [("sus", f"{malformed}?unknown=1", body and "[]")]
        if route != "POST /2/users":
            attempts += [("newcomer", own, body)]
        if route.startswith("GET"):
            attempts += [("zed", f"{own}?unknown=1", None)]
        if "{id}" in route:
            attempts += [("zed", foreign, body), ("zed", malformed, body)]
        if route.startswith("GET") and "{id}" in route:
            attempts += [("zed", f"{foreign}?max_results=0", None)]
            attempts += [("zed", f"{aimed(route, MISSING)}?pagination_token=x", None)]
        if body is not None:
            attempts += [("zed", own, {"unknown": 1}), ("zed", own, ""), ("zed", foreign, "[]")]
        for subject, request, sent in attempts:
            s.ask(subject, request, sent, expect=ANY)


def _plausible_body(route: str, c: Community) -> object:
    bodies = {
        "likes|retweets|clicks": {"tweet_id": c.tweets["rich"]},
        "following|muting|blocking|notifying": {"target_user_id": c.users["cy"]},
        "withheld": {"country_codes": []},
        "suspended": {"suspended": True},
        "tweets": {"text": "Hello"},
        "settings": {"channels": {}},
        "{channel}": {"address": "a@example.com"},
        "confirm": {"code": "1"},
        "devices": {"platform": "fcm", "token": "t"},
    }
    last = route.rsplit("/")[-1]
    return next((body for names, body in bodies.items() if last in names.split("|")), "{}")


def _gateway(s: Session, c: Community) -> None:
    s.ask("ada", "GET /2/nothing", expect=404)
    s.ask("ada", "PUT /2/tweets", expect=405)
    s.ask("ada", f"GET /2/tweets?ids={'1' * 11_000}", expect=414)
    s.ask(None, "GET /2/users/me", None, {"authorization": "Bearer damaged"}, expect=401)
    # Only a route that exists refuses the method.
    for route in LOCAL_ROUTES:
        s.ask(None, f"DELETE /local/{route}", expect=405)


def _identity(s: Session, c: Community) -> None:
    s.ask("ada", "GET /2/users/me", None, {"x-act-as": "ben"}, expect=403)
    for subject, status in ("", 400), ("s" * 256, 400), ("sus", 403), ("newcomer", 403):
        s.ask("backend", "GET /2/users/me", None, {"x-act-as": subject}, expect=status)
    s.ask("backend", f"GET /2/users/by/subject/{'s' * 256}", expect=400)
    s.ask("ada", f"GET /2/users/by/subject/{'s' * 256}", expect=403)
    s.ask("ada", "POST /2/tweets", {"import": {}}, expect=403)
    s.ask("ada", f"POST {c.path('ben')}/following", {"target_user_id": MISSING, "import": {}}, expect=403)
    s.ask("ada", f"DELETE /2/tweets/{c.tweets['rich']}", expect=403)
    s.ask("newcomer", f"DELETE /2/tweets/{c.tweets['rich']}", expect=403)


def _bodies(s: Session, c: Community) -> None:
    for body in "{", '{"text": "a"} x', '{"text": 1}', '{"text": "a", "text": "b"}', '{"reply": {}}', "null":
        s.ask("cy", "POST /2/tweets", body, expect=400)
    s.ask("cy", "POST /2/tweets", {"text": "a" * 66_000}, expect=413)
    for tweet in 20, "x", "1" * 20, None:
        s.ask("cy", f"POST {c.path('cy')}/likes", {"tweet_id": tweet}, expect=400)
    s.ask("cy", f"POST {c.path('cy')}/following", {}, expect=400)
    s.ask("cy", f"DELETE {c.path('cy')}/following/x", expect=400)


def _profiles(s: Session, c: Community) -> None:
    faults: list[object] = [
        *({"username": name} for name in ["", "a b", "a" * 16]),
        *({"name": name} for name in ["two\nlines", "é" * 51]),
        {"description": "d" * 161},
        *({"profile_image_url": url} for url in ["ftp://example.com", f"http://e.com/{'a' * 2048}"]),
        *({"custom": custom} for custom in [[], {"a": "a" * 2048}]),
        {"username": "a b", "name": "n" * 51, "custom": 1},
    ]
    for name, route in ("newcomer", "POST /2/users"), ("ada", "PATCH /2/users/me"):
        for fault in faults:
            s.ask(name, route, fault, expect=400)
        s.ask(name, route, '{"custom": {"a": 1e999}}', expect=400)
        for username in "BEN", "sus":
            s.ask(name, route, {"username": username}, expect=409)
    s.ask("ada", "POST /2/users", {"username": "a b"}, expect=400)
    s.ask("ada", "PATCH /2/users/me?user.fields=x", {}, expect=400)
    s.ask("ada", "GET /2/users/by/username/a-b", expect=400)


def _posts(s: Session, c: Community) -> None:
    faults: list[object] = [
        *({"text": text} for text in [" \n", "a" * 281, "東" * 141, "a\ufffe"]),
        *({"media": {"items": items}} for items in [[], [PHOTO] * 5]),
        *(
            {"media": {"items": [PHOTO | fault]}}
            for fault in [{"url": "data:x"}, {"alt_text": "a" * 1001}, {"type": "sound"}]
        ),
        *({"external_id": key, "text": "a"} for key in ["", "k" * 256, "a\tb"]),
        *({"custom": custom, "text": "a"} for custom in ["a", {"a": "a" * 2048}]),
        *({"import": {"created_at": f"{year}-01-01T00:00:00Z"}, "text": "a"} for year in [2005, 2074]),
        *({"import": fault, "text": "a"} for fault in [{"lang": "?"}, {"key": ""}, {"created_at": "now"}]),
        {"text": "a" * 281, "external_id": "", "quote_tweet_id": MISSING},
    ]
    as_ben = {"x-act-as": "ben"}
    for fault in faults:
        s.ask("backend", "POST /2/tweets", fault, as_ben, expect=400)
    s.ask("ben", "POST /2/tweets", {"text": "a"}, {"idempotency-key": "k" * 256}, expect=400)
    s.ask("ben", "POST /2/tweets", {}, {"idempotency-key": "k" * 256}, expect=400)
    s.ask("newcomer", "POST /2/tweets", {}, expect=403)
    s.ask("ben", "POST /2/tweets", {"text": "Another"}, KEY, expect=422)
    s.ask("ben", "POST /2/tweets", RICH | {"text": "Another"}, KEY, expect=422)
    s.ask("ben", "POST /2/tweets", RICH | {"text": "Another"}, expect=409)
    s.ask("backend", "POST /2/tweets", IMPORTED | {"text": "Another"}, as_ben, expect=409)
    deleted = {"text": "This telescope will be deleted", "external_id": "deleted"}
    s.ask("cy", "POST /2/tweets", deleted, expect=409)
    s.ask("ada", f"GET {c.path('ben')}/tweets/by/external_id/{'k' * 256}", expect=400)


def _targets(s: Session, c: Community) -> None:
    ada = c.path("ada")
    gone = [MISSING, *(c.tweets[it] for it in ["deleted", "half", "ben retweets deleted"])]
    hidden = [c.tweets[it] for it in ["rex", "zed", "sus", "wit", "withheld", "banned", "quote of rex"]]
    for tweet in [*gone, *hidden]:
        status = 404 if tweet in gone else 403
        for kind in "likes", "retweets", "clicks":
            s.ask("ada", f"POST {ada}/{kind}", {"tweet_id": tweet}, FRANCE, expect=status)
        for link in {"reply": {"in_reply_to_tweet_id": tweet}}, {"quote_tweet_id": tweet}:
            s.ask("ada", "POST /2/tweets", {"text": "a", **link}, FRANCE, expect=status)
    for relation in "following", "muting", "blocking", "notifying":
        for target, status in (c.users["ada"], 400), (MISSING, 404), (c.users["half"], 404):
            s.ask("ada", f"POST {ada}/{relation}", {"target_user_id": target}, expect=status)
    for relation, other in ("following", "rex"), ("following", "zed"), ("notifying", "eve"):
        s.ask("ada", f"POST {ada}/{relation}", {"target_user_id": c.users[other]}, expect=403)


def _moderation(s: Session, c: Community) -> None:
    for path in f"/2/tweets/{MISSING}", f"/2/users/{MISSING}":
        for name, code, status in ("mod", "FR", 404), ("mod", "FRA", 400), ("ada", "FRA", 403):
            s.ask(name, f"PUT {path}/withheld", {"country_codes": [code]}, expect=status)
    for path in f"/2/tweets/{c.tweets['deleted']}", c.path("gone"):
        s.ask("mod", f"PUT {path}/withheld", {"country_codes": ["FR"]}, expect=ANY)
    for user in MISSING, c.users["gone"]:
        s.ask("mod", f"PUT /2/users/{user}/suspended", {"suspended": True}, expect=404)
    s.ask("mod", f"DELETE /2/tweets/{MISSING}", expect=404)


def _parameters(s: Session, c: Community, tokens: dict[str, str]) -> None:
    issued = list(tokens.values())
    for path, other in zip(tokens, issued[5:] + issued[:5], strict=True):
        for fault in "max_results=1001", f"pagination_token={other}", "since_id=x", "exclude=x":
            s.ask("ada", f"GET {path}{fault}", expect=400)
    sync = f"sync_token={c.sync_tokens[1][1]}"
    for fault in [
        *("max_results=x", "max_results=", "max_results=1&max_results=2", "next_token=x", "until_id=-1"),
        *("start_time=x", "end_time=2020", "start_time=2021-01-01T00:00:00Z&end_time=2020-01-01T00:00:00Z"),
        *(f"{name}.fields=x" for name in ["tweet", "post", "user", "media", "place", "poll"]),
        *("expansions=author_id,x", "sync_token=x", f"sync_token={c.sync_tokens[-1][1]}"),
        *(f"{sync}&since_id=1", f"{sync}&pagination_token=x", "z=1&a=1"),
        *("expansions=x&exclude=x&since_id=x&max_results=0&a=1", "expansions=x&exclude=x&since_id=x"),
        *("expansions=x&exclude=x", "expansions=x&user.fields=x&tweet.fields=x&poll.fields=x"),
    ]:
        s.ask("ada", f"GET {c.home('ada')}?{fault}", expect=400)
    for lookup in "/2/tweets?ids", "/2/users?ids", "/2/users/by?usernames":
        for values in "", "1,a-b", ",".join(["1"] * 101):
            s.ask("ada", f"GET {lookup}={values}", expect=400)
    for query in "", "?tweet_id=x":
        s.ask("ada", f"GET {c.path('ada')}/timelines/explain{query}", expect=400)


def _queries(s: Session) -> None:
    for query in [
        *("", "a" * 513, "a " * 51, "(" * 11 + "a" + ")" * 11, "(a", '"a', "a)", "-a", "a OR has:links"),
        *("a OR", "list:1", "a is:verified", "a AND b", "!!", "#", "$1", "from:", "a lang:?"),
        *("a min_likes:x", "conversation_id:x"),
    ]:
        s.ask("ada", f"GET /2/tweets/search/recent?query={quote(query)}", expect=ANY)
    s.ask("ada", f"GET /2/tweets/search/all?query={'a' * 1025}", expect=400)
    s.ask("ada", "GET /2/tweets/search/all?query=a&sort_order=x&max_results=0", expect=400)


def _notifications(s: Session, c: Community) -> None:
    ben, eve = c.path("ben", "/notifications"), c.path("eve", "/notifications")
    for channel, address in ("email", "a,b@example.com"), ("sms", "555"), ("push", "a"):
        s.ask("eve", f"PUT {eve}/contacts/{channel}", {"address": address}, expect=400)
    for channels in {"fax": ["like"]}, {"email": ["poke"]}:
        s.ask("eve", f"PATCH {eve}/settings", {"channels": channels}, expect=400)
    for platform, token in ("apns", "xyz"), ("fcm", "a b"), ("fcm", "t" * 401), ("wns", "a"):
        s.ask("eve", f"POST {eve}/devices", {"platform": platform, "token": token}, expect=400)
    s.ask("eve", f"POST {eve}/read", {"up_to_id": "x"}, expect=400)
    s.ask(None, f"POST {c.path('ada')}/notifications/unsubscribe/wrong", expect=404)
    for code in [*["wrong"] * 6, c.notes["code"]]:
        s.ask("ben", f"POST {ben}/contacts/sms/confirm", {"code": code}, expect=400)
    for number, status in [*enumerate([200] * 10), (10, 409), (0, 200)]:
        s.ask("eve", f"POST {eve}/devices", {"platform": "fcm", "token": f"t{number}"}, expect=status)
