"""Sockets: an old ticket and an old sync token, each kind of event, and the frames that are refused."""

from community import Community
from session import Session


def converse(s: Session, c: Community) -> None:
    s.settle()
    s.connect("unknown")
    s.connect(c.notes["ticket"])
    _subscribe(s, "home", "home", sync_token="damaged")
    _subscribe(s, "home", "home", sync_token=c.sync_tokens[-2][1])
    _subscribe(s, "inbox", "notifications")
    _subscribe(s, "query", "search", query="from:ben meteor")
    _refusals(s)
    _post_and_delete(s, "ben")
    _post_and_delete(s, "star")
    s.listen({"action": "unsubscribe", "id": "home"})
    s.connect(c.notes["ticket"])

    s.connect(s.ticket("mod"))
    _subscribe(s, "all", "firehose")
    _post_and_delete(s, "eve")


def _refusals(s: Session) -> None:
    for frame in "{", {"action": "dance"}, {"action": "subscribe"}, {"action": "ping", "id": "a"}:
        s.listen(frame)
    for name, channel in ("", "home"), ("inbox", "home"), ("a", "home"), ("a", "search"), ("a", "firehose"):
        _subscribe(s, name, channel)
    _subscribe(s, "a", "search", query="-cat")
    _subscribe(s, "a", "notifications", sync_token="any")


def _subscribe(s: Session, name: str, channel: str, **more: str) -> None:
    s.listen({"action": "subscribe", "id": name, "channel": channel, **more})


def _post_and_delete(s: Session, name: str) -> None:
    tweet = s.ask(name, "POST /2/tweets", {"text": "A meteor, @ada"})["data"]["id"]
    s.settle()
    s.listen()
    s.ask(name, f"DELETE /2/tweets/{tweet}")
    s.settle()
    s.listen()
