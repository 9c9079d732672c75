#!/usr/bin/env python3
"""Prints the `--env-vars` file that points `sam local invoke` at a running `flockline serve`."""

import argparse
import json
import re
import sys
from typing import Any
from urllib.parse import urlsplit

from local_stack import CheckError, call, queue_url


def env_vars(info: dict[str, Any], host: str | None = None) -> dict[str, dict[str, str]]:
    """`info` is the answer of /local/info, and `host` the name by which a container reaches the emulators."""

    def from_container(url: str) -> str:
        parts = urlsplit(url)
        return parts._replace(netloc=f"{host}:{parts.port}").geturl() if host else url

    variables = {
        "ENDPOINT_OVERRIDE_DYNAMODB": from_container(info["dynamodb"]),
        "ENDPOINT_OVERRIDE_SQS": from_container(info["sqs"]),
        "ENDPOINT_OVERRIDE_SNS": from_container(info["messaging"]),
        "ENDPOINT_OVERRIDE_SES": from_container(info["messaging"]),
        "API_URL": info["variables"]["API_URL"],
        # It is the server's own address, which is right in the URLs that a function signs for a client.
        **{name: info["variables"][name] for name in ("MEDIA_BUCKET", "ENDPOINT_OVERRIDE_S3")},
        "SOCKET_MANAGEMENT_URL": from_container(info["socket_management"]),
        **{_variable(table): table for table in info["tables"]},
        **{_variable(queue): queue_url(info["sqs"], queue) for queue in info["queues"]},
    }
    # SAM gives what is under "Parameters" to every function that declares it.
    return {"Parameters": variables}


def _variable(resource: str) -> str:
    """The template keeps `BulkFanoutQueue` in BULK_FANOUT_QUEUE."""
    return re.sub(r"(?<=.)(?=[A-Z])", "_", resource).upper()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--url", default="http://127.0.0.1:8080", help="the server (default: %(default)s)")
    parser.add_argument("--host", help="on Docker Desktop, host.docker.internal")
    arguments = parser.parse_args()
    try:
        variables = env_vars(call(f"{arguments.url.rstrip('/')}/local/info"), arguments.host)
    except (CheckError, OSError, ValueError) as error:
        sys.exit(f"is `flockline serve` running at {arguments.url}? {error}")
    print(json.dumps(variables, indent=2))


if __name__ == "__main__":
    main()
