"""Leaves work undone, as an upgrade finds it: messages in every queue, outbox rows and open sockets.

No inbox is left more than one notification to get, since their order would be a matter of chance.
"""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager

from community import Community
from local_stack import CheckError, queue_url, sqs
from running import Running
from web_socket import WebSocket


def leave_work(c: Community) -> list[WebSocket]:
    """The sockets must stay open until the stack has been killed."""
    c.notes["code"] = c.propose_contact("ben", "sms", "+15555550101")
    channels = [{"channel": "home"}, {"channel": "notifications"}, {"channel": "search", "query": "eclipse"}]
    sockets = [_subscribe(c, "ada", channels), _subscribe(c, "mod", [{"channel": "firehose"}])]
    c.stack.settle()
    _half_done(c)
    _not_begun(c)
    _not_queued(c)
    return sockets


def _subscribe(c: Community, name: str, channels: list[dict[str, str]]) -> WebSocket:
    socket = WebSocket(c.do(name, "POST /2/stream/tickets")["data"]["url"])
    for channel in channels:
        socket.send(json.dumps({"action": "subscribe", "id": channel["channel"], **channel}))
    socket.events()
    return socket


def _half_done(c: Community) -> None:
    """For the jobs that only a consumer queues."""
    stack, users = c.stack, c.users
    stack.local("consumers", {"paused": True, "function": "push"})
    for channel in "email", "sms", "push":
        stack.local("channels", {"channel": channel, "fault": "throttle"})
    with (
        # Erasure gets through the tweets, promotion through the feed, and notifying as far as the fans.
        _obstacle(stack, "GraphTable", f"followers#{users['half']}", "0000!"),
        _obstacle(stack, "GraphTable", f"followers#{users['nova']}", "0000!"),
        _obstacle(stack, "InboxTable", f"book#{users['dee']}", "contact#email"),
    ):
        c.do("half", "DELETE /2/users/me")
        c.relate("ada", "following", "nova")
        c.post("cy", "half notified", "An eclipse, through your telescope", to="own")
        c.do("cy", f"DELETE /2/tweets/{c.tweets['deleted later']}")
        c.do("ada", f"DELETE {c.path('ada')}/following/{users['star']}")
        _drain(stack, but={"PushQueue", "OutgoingQueue"})
        c.relate("ada", "following", "star")
        _drain(stack, but={"PushQueue", "OutgoingQueue"})
        stack.local("consumers", {"paused": True})
    stack.command("redrive")

    c.relate("fay", "following", "vega")
    stack.local("consumers", {"paused": False, "function": "tally"})
    _drain(stack, but=set(stack.local("queues")["queues"]) - {"TallyQueue"})
    stack.local("consumers", {"paused": True})


def _not_begun(c: Community) -> None:
    c.stack.command("reindex")
    c.post("ben", "queued", "A queued telescope for @fay #SkyWatch")
    c.post("star", "queued by star", "A queued bulletin")
    c.post("nova", "queued by nova", "Queued while being promoted")
    c.engage("ada", "likes", "picture")
    c.engage("dee", "retweets", "eve again")
    c.do("cy", f"DELETE /2/tweets/{c.tweets['deleted last']}")
    c.do("cy", f"PUT {c.path('cy')}/notifications/contacts/email", {"address": "cy@example.com"})


def _not_queued(c: Community) -> None:
    """With the queues gone, a write's jobs stay in the outbox. The journal keeps the earlier messages."""
    endpoint = c.stack.local("info")["sqs"]
    for name in c.stack.local("queues")["queues"]:
        sqs(endpoint, "DeleteQueue", QueueUrl=queue_url(endpoint, name))
    c.post("ben", "in the outbox", "A telescope in the outbox #SkyWatch")
    c.engage("fay", "likes", "thread")
    c.relate("dee", "following", "wit")


@contextmanager
def _obstacle(stack: Running, table: str, pk: str, sk: str) -> Iterator[None]:
    """An unreadable row stops a job at a known place, which a kill could not. It ends as a dead letter."""
    key = {"pk": {"S": pk}, "sk": {"S": sk}}
    stack.dynamodb("PutItem", TableName=table, Item=key)
    yield
    stack.dynamodb("DeleteItem", TableName=table, Key=key)


def _drain(stack: Running, but: set[str]) -> None:
    """Queues are counted one by one, so work that moves between them can be missed once."""
    calm, deadline = 0, time.monotonic() + 60
    while calm < 3:
        if time.monotonic() > deadline:
            raise CheckError("the queues do not drain")
        depths = stack.local("queues")["queues"]
        calm = 0 if any(depths[name] for name in depths.keys() - but) else calm + 1
        time.sleep(0.1)
