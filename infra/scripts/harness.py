"""What the scripts that run built functions have in common."""

import json
import os
import socket
import time
from pathlib import Path
from typing import Any

from local_stack import CheckError

ROOT = Path(__file__).resolve().parents[2]
EVENTS = ROOT / "infra" / "events"
BINARY = ROOT / "target" / "debug" / "flockline"
BUILD = ROOT / ".aws-sam" / "build"

# No tool finds real credentials here, and a call to AWS would meet a closed local port.
WITHOUT_AWS = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")} | {
    "AWS_ACCESS_KEY_ID": "local",
    "AWS_SECRET_ACCESS_KEY": "local",
    "AWS_CONFIG_FILE": os.devnull,
    "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    "AWS_DEFAULT_REGION": "us-east-1",
    "AWS_ENDPOINT_URL": "http://127.0.0.1:9",
    "AWS_EC2_METADATA_DISABLED": "true",
    "SAM_CLI_TELEMETRY": "0",
}
# A client that fell back on its default host would meet a closed local port.
ONLY_LOOPBACK = {
    "http_proxy": "http://127.0.0.1:9",
    "https_proxy": "http://127.0.0.1:9",
    "no_proxy": "127.0.0.1",
}


def sample_event(function: str) -> Any:
    return json.loads((EVENTS / f"{function}.json").read_text())


def home_event(subject: str, user_id: str) -> Any:
    event = json.loads(json.dumps(sample_event("read-timeline")).replace("/users/123/", f"/users/{user_id}/"))
    event["pathParameters"]["id"] = user_id
    event["requestContext"]["authorizer"]["jwt"]["claims"]["sub"] = subject
    return event


def logical_id(function: str) -> str:
    return function.title().replace("-", "") + "Function"


def expect(claim: str, got: object, expected: object) -> None:
    if got != expected:
        raise CheckError(f"{claim}: expected {expected!r}, got {got!r}")
    print(f"ok: {claim}", flush=True)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def wait_for_port(port: int, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.05)
    raise CheckError(f"nothing listens on port {port} after {seconds} s")
