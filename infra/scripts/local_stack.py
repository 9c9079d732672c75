"""Starts `flockline serve` and talks to it, for the scripts and checks."""

import json
import subprocess
import tempfile
import urllib.error
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class CheckError(Exception):
    """The stack did not do what it should."""


def call(
    url: str, body: object = None, headers: Mapping[str, str] | None = None, method: str | None = None
) -> Any:
    """Unless told otherwise, GETs JSON, or POSTs it if there is a body."""
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data=data, method=method)
    for name, value in {"content-type": "application/json", **(headers or {})}.items():
        # Python sends headers as Latin-1, and the API reads them as UTF-8.
        request.add_header(name, value.encode().decode("latin-1"))
    try:
        with _WITHOUT_PROXY.open(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        raise CheckError(f"{url} answered {error.code}: {error.read().decode()}") from error


def sqs(endpoint: str, action: str, **parameters: object) -> Any:
    """The emulator checks no signature, so this needs no SDK."""
    headers = {"content-type": "application/x-amz-json-1.0", "x-amz-target": f"AmazonSQS.{action}"}
    return call(endpoint, parameters, headers)


def queue_url(endpoint: str, name: str) -> str:
    return str(sqs(endpoint, "GetQueueUrl", QueueName=name)["QueueUrl"])


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[str]
    url: str
    service_token: str

    def call(self, path: str, body: object = None) -> Any:
        return call(self.url + path, body)

    def call_as(self, subject: str, path: str, body: object = None, method: str | None = None) -> Any:
        credentials = {"authorization": f"Bearer {self.service_token}", "x-act-as": subject}
        return call(self.url + path, body, credentials, method)

    def token(self, subject: str, **roles: bool) -> str:
        return str(self.call("/local/token", {"subject": subject, **roles})["access_token"])

    def sign_up(self, name: str) -> str:
        """Gives the id of the account with this subject and username, which is created if need be."""
        return str(self.call_as(name, "/2/users", {"username": name})["data"]["id"])

    def ticket(self, subject: str) -> str:
        return str(self.call_as(subject, "/2/stream/tickets", {})["data"]["url"]).partition("?ticket=")[2]

    def settle(self) -> None:
        if dead_letters := self.call("/local/settle", {})["dead_letters"]:
            raise CheckError(f"{dead_letters} messages ended in dead-letter queues")


@contextmanager
def serve(binary: Path, *options: str) -> Iterator[Server]:
    """Runs a server on a free port, with its data in a scratch folder."""
    with tempfile.TemporaryDirectory(prefix="flockline-") as data:
        command = [str(binary.resolve()), "serve", "--port", "0", "--data", data, *options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            try:
                url = _announced_url(process)
                grant = call(f"{url}/local/token", {"subject": "check", "service": True})
                yield Server(process, url, grant["access_token"])
            finally:
                process.kill()


def _announced_url(process: subprocess.Popen[str]) -> str:
    for line in process.stdout or ():
        if line.startswith("listening on "):
            return line.split()[-1]
    raise CheckError(f"`flockline serve` ended with status {process.wait()} before it was ready")
