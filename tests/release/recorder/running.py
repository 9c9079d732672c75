"""The release's own `flockline serve`, on a data folder and at a time of the recorder's choosing."""

import http.client
import json
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from harness import ONLY_LOOPBACK, WITHOUT_AWS
from local_stack import CheckError, call

ENVIRONMENT = WITHOUT_AWS | ONLY_LOOPBACK
# These subjects' tokens hold a role.
ROLES = {"mod": {"moderator": True}, "backend": {"service": True}}


@dataclass(frozen=True)
class Response:
    status: int
    headers: dict[str, str]
    body: Any


@dataclass
class Running:
    binary: Path
    process: subprocess.Popen[str]
    url: str
    tokens: dict[str, str] = field(default_factory=dict)

    def local(self, route: str, body: object = None) -> Any:
        return call(f"{self.url}/local/{route}", body)

    def send(
        self, subject: str | None, request: str, body: str | None, headers: Mapping[str, str]
    ) -> Response:
        """`request` is a method and a path. A refusal is an answer like any other."""
        method, path = request.split(" ")
        if subject is not None:
            headers = {"authorization": f"Bearer {self._token(subject)}", **headers}
        with closing(http.client.HTTPConnection(self.url.removeprefix("http://"))) as connection:
            encoded = {name: value.encode() for name, value in headers.items()}
            connection.request(method, path, None if body is None else body.encode(), encoded)
            response = connection.getresponse()
            text, received = response.read().decode(), {k.lower(): v for k, v in response.getheaders()}
        is_json = "json" in received.get("content-type", "")
        return Response(response.status, received, json.loads(text) if is_json else text)

    def command(self, *arguments: str, folder: Path | None = None) -> None:
        command = [str(self.binary), *arguments, "--url", self.url]
        subprocess.run(command, check=True, cwd=folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL)

    def dynamodb(self, action: str, **parameters: object) -> Any:
        headers = {
            "content-type": "application/x-amz-json-1.0",
            "x-amz-target": f"DynamoDB_20120810.{action}",
            # The emulator wants a signature's shape, and checks no more.
            "authorization": "AWS4-HMAC-SHA256 Credential=local/20260101/us-east-1/dynamodb/aws4_request, "
            "SignedHeaders=host, Signature=0",
            "x-amz-date": "20260101T000000Z",
        }
        return call(self.local("info")["dynamodb"], parameters, headers)

    def now(self) -> datetime:
        return datetime.fromisoformat(self.local("info")["now"])

    def advance_to(self, moment: datetime) -> None:
        self.local("clock", {"advance_seconds": int((moment - self.now()).total_seconds()) + 1})

    def settle(self) -> None:
        if dead_letters := self.local("settle", {})["dead_letters"]:
            raise CheckError(f"{dead_letters} messages ended in dead-letter queues")

    def _token(self, subject: str) -> str:
        if subject not in self.tokens:
            grant = self.local("token", {"subject": subject, **ROLES.get(subject, {})})
            self.tokens[subject] = grant["access_token"]
        return self.tokens[subject]


@contextmanager
def run(binary: Path, data: Path, start: datetime, parameters: Mapping[str, str]) -> Iterator[Running]:
    """The server is killed at the end, so that it tidies nothing away."""
    (data / "clock").write_text(str(int(start.timestamp() - time.time()) + 1))
    options = [f"--parameter={name}={value}" for name, value in parameters.items()]
    command = [str(binary), "serve", "--port", "0", "--data", str(data), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=ENVIRONMENT) as process:
        try:
            ready = process.stdout.readline() if process.stdout else ""
            if not ready.startswith("listening on "):
                raise CheckError("`flockline serve` ended before it was ready")
            yield Running(binary, process, ready.split()[-1])
        finally:
            process.kill()
