"""Does things to a running release, and writes each down as a step that `step.rs` can repeat."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from holes import Holes
from local_stack import CheckError
from running import ROLES, Running
from web_socket import WebSocket

SUCCESS, ANY = range(200, 300), range(200, 500)
TRANSPORT_HEADERS = {"connection", "content-length", "date", "transfer-encoding", "vary"}


class Session:
    def __init__(self, stack: Running, holes: Holes, openapi: Any, folder: Path) -> None:
        self.stack, self.openapi = stack, openapi
        self.steps: list[dict[str, Any]] = []
        self._holes, self._folder = holes, folder

    def ask(
        self,
        subject: str | None,
        request: str,
        body: object = None,
        headers: Mapping[str, str] | None = None,
        *,
        expect: int | range = SUCCESS,
        any_order: bool = False,
    ) -> Any:
        """Gives the answer's body, holes and all. A `body` that is text is sent as it is.

        Any status but `expect` means that the script does not ask what it meant to.
        """
        text = body if body is None or isinstance(body, str) else json.dumps(body, ensure_ascii=False)
        fill = self._holes.fill
        response = self.stack.send(subject, fill(request), text and fill(text), headers or {})
        if response.status not in ([expect] if isinstance(expect, int) else expect):
            raise CheckError(f"{subject}'s {request} {text} got {response.status}: {response.body}")
        kept_headers = {k: v for k, v in response.headers.items() if k not in TRANSPORT_HEADERS}
        answer = {
            "status": response.status,
            "headers": kept_headers,
            "body": self._holes.punch(response.body),
        }
        step = {
            "step": "request",
            "route": self._route(request),
            "caller": subject and {"subject": subject, **ROLES.get(subject, {})},
            "request": request,
            "headers": headers,
            "body": text,
            "any_order": any_order or None,
            "answer": answer,
        }
        self.steps.append({name: value for name, value in step.items() if value is not None})
        return answer["body"]

    def get(self, subject: str, path: str, headers: Mapping[str, str] | None = None) -> Any:
        return self.ask(subject, f"GET {path}", None, headers)

    def settle(self) -> None:
        if self.ask(None, "POST /local/settle")["dead_letters"]:
            raise CheckError("there are dead letters")

    def command(self, *arguments: str) -> None:
        """Runs in the kept release's folder, and must succeed."""
        self.stack.command(*arguments, folder=self._folder)
        self.steps.append({"step": "command", "arguments": arguments})

    def ticket(self, subject: str) -> str:
        return str(self.ask(subject, "POST /2/stream/tickets")["data"]["url"]).partition("?ticket=")[2]

    def connect(self, ticket: str) -> None:
        url = self.stack.local("info")["variables"]["SOCKET_URL"]
        self._socket = WebSocket(f"{url}?ticket={self._holes.fill(ticket)}")
        self.steps.append({"step": "connect", "ticket": ticket, "status": self._socket.status})

    def listen(self, frame: object = None) -> None:
        """Sends the frame, if any, down the latest socket, and takes all that has come."""
        text = frame if frame is None or isinstance(frame, str) else json.dumps(frame)
        if text is not None:
            self._socket.send(self._holes.fill(text))
        events = self._holes.punch(self._socket.events())
        self.steps.append({"step": "listen", "frame": text, "events": events})

    def _route(self, request: str) -> str:
        method, path = request.partition("?")[0].split(" ", 1)
        paths = [it for it in self.openapi["paths"] if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", it), path)]
        return f"{method} {min(paths, key=lambda it: it.count('{'), default=path)}"
