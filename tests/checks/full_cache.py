#!/usr/bin/env python3
"""Prints the peak memory of a built `read-timeline` that has read far more tweets than its cache holds.

Run it with the Python that has the SAM CLI, which brings Lambda's runtime emulator. Linux only.
"""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "infra" / "scripts"))

from harness import BINARY, home_event
from local_stack import CheckError, Server, call, serve
from measure_functions import MB, cold_start, variables_of

TARGET_MB = 128
# Each lot would fill the cache twice. Short tweets show what a record takes beyond its text.
LOTS = {
    "short": (120_000, {"text": "Hello, measured world #memory"}),
    "long": (20_000, {"text": "#long " * 20 + "word " * 30, "custom": {"notes": "n" * 1900}}),
}
# The emulator asks for a signature's form, and checks nothing.
DUMMY_SIGNATURE = {
    "x-amz-date": "20200101T000000Z",
    "authorization": "AWS4-HMAC-SHA256 Credential=dummy/20200101/us-east-1/dynamodb/aws4_request, "
    "SignedHeaders=host, Signature=0",
}


def dynamodb(endpoint: str, action: str, **parameters: object) -> Any:
    headers = {"content-type": "application/x-amz-json-1.0", "x-amz-target": f"DynamoDB_20120810.{action}"}
    return call(endpoint, parameters, headers | DUMMY_SIGNATURE)


def chunks(ids: Sequence[str], size: int) -> list[Sequence[str]]:
    return [ids[start : start + size] for start in range(0, len(ids), size)]


def copies(server: Server, tweet: object, count: int) -> list[str]:
    """Posts one tweet, and copies its item, which is far quicker than posting them all."""
    first = server.call_as("ada", "/2/tweets", tweet)["data"]["id"]
    endpoint = server.call("/local/info")["dynamodb"]
    key = {"pk": {"S": first}, "sk": {"S": "tweet"}}
    item = dynamodb(endpoint, "GetItem", TableName="TweetsTable", Key=key)["Item"]
    ids = [str(int(first) - number) for number in range(count)]
    for some in chunks(ids, 25):
        puts = [{"PutRequest": {"Item": item | {"pk": {"S": id}, "id": {"S": id}}}} for id in some]
        dynamodb(endpoint, "BatchWriteItem", RequestItems={"TweetsTable": puts})
    return ids


def lookup(account: str, ids: Sequence[str]) -> Any:
    event = home_event("ada", account)
    event["requestContext"]["routeKey"] = "GET /2/tweets"
    query = {"rawQueryString": f"ids={','.join(ids)}", "queryStringParameters": {"ids": ",".join(ids)}}
    return event | query | {"routeKey": "GET /2/tweets", "rawPath": "/2/tweets", "pathParameters": {}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the function's executable")
    parser.add_argument("--binary", type=Path, default=BINARY, help="a `flockline`")
    arguments = parser.parse_args()
    peaks = []
    try:
        for name, (count, tweet) in LOTS.items():
            with serve(arguments.binary) as server:
                server.call("/local/consumers", {"paused": True})
                ada = server.sign_up("ada")
                events = [lookup(ada, ids) for ids in chunks(copies(server, tweet, count), 100)]
                peaks.append(cold_start(arguments.program.resolve(), variables_of(server), events)[1] / MB)
            print(f"Peak memory after {count:,} {name} tweets: {peaks[-1]:.0f} MB", flush=True)
    except (CheckError, OSError) as error:
        sys.exit(f"failed: {error}")
    if max(peaks) >= TARGET_MB:
        sys.exit(f"missed: the target is under {TARGET_MB} MB")


if __name__ == "__main__":
    main()
