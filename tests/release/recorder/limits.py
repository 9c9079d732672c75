"""Rate limits, counted from nothing: no counter is expected to outlast an upgrade."""

from community import Community
from reads import MISSING
from session import Session


def exhaust(s: Session, c: Community) -> None:
    """Other sessions record each route's limit in its headers. This one reaches each size but the largest."""
    s.settle()
    fay, like = c.path("fay"), {"tweet_id": c.tweets["rich"]}
    for request, body, limit, status in [
        (f"POST {fay}/likes", like, 50, 200),
        (f"GET {fay}/suggestions?max_results=0", None, 75, 400),
        (f"DELETE /2/tweets/{MISSING}", None, 100, 404),
        ("GET /2/tweets/search/recent", None, 300, 400),
    ]:
        for _ in range(limit):
            s.ask("fay", request, body, expect=status)
        s.ask("fay", request, body, expect=429)
        s.ask("backend", request, body, {"x-act-as": "fay"}, expect=status)
    s.ask("fay", f"POST {c.path('ben')}/likes", "[]", expect=429)
    s.ask("fay", f"POST {fay}/retweets", like)
    s.ask("fay", f"DELETE {fay}/likes/{c.tweets['rich']}")
    s.get("fay", "/2/tweets/search/all?query=comets")
    s.ask("eve", f"POST {c.path('eve')}/likes", like)

    # Five codes for a mailbox, however it is spelled, and ten for an account.
    for number, status in enumerate([200] * 5 + [429] + [200] * 4 + [429]):
        address = f"f.ay+{number}@example.com" if number <= 5 else f"fay{number}@example.com"
        s.ask("fay", f"PUT {fay}/notifications/contacts/email", {"address": address}, expect=status)

    s.ask(None, "POST /local/clock", {"advance_seconds": 15 * 60})
    s.ask("fay", f"POST {fay}/likes", like)
