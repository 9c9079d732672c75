"""schemathesis sends what the document allows, and what it does not, to a stack with the demo in it."""

import json
import os
import re
import subprocess
import sys
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlsplit

from harness import ONLY_LOOPBACK
from local_stack import serve
from pictures import png

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# For a long run: SCHEMA_EXAMPLES=200 SCHEMA_PHASES=examples,coverage,fuzzing
PHASES = os.environ.get("SCHEMA_PHASES", "examples,fuzzing")
EXAMPLES = os.environ.get("SCHEMA_EXAMPLES", "10")
# These go last, in this order, since they end what the other operations would then only be refused.
ENDINGS = ["delete_list|delete_community", "erase|erase_account|suspend"]
CHANNELS = [
    "EmailSender=flock@example.com",
    "Sms=on",
    "FcmApplication=arn:aws:sns:us-east-1:000000000000:app/GCM/flock",
]


def configuration(server):
    """Random values name nothing, so most requests get real ones, and answers with data in them."""
    me, friend, foe = map(server.sign_up, ["wren", "tomas_v", "otto_w"])
    tweet = server.call_as("wren", f"/2/users/{friend}/tweets")["data"][0]["id"]
    users = {"path.id": me, "query.ids": friend, "path.subject": "wren", "path.username": "wren"}
    users |= {"query.usernames": "lumi", "path.external_id": "demo-bees", "body.address": "wren@example.com"}
    users |= dict.fromkeys(["path.tweet_id", "query.tweet_id", "body.tweet_id"], tweet)
    tweets = {"path.id": tweet, "query.ids": tweet, "query.query": "#SkyWatch", "body.text": "Hello @lumi"}
    complaint = {"tweet_id": tweet, "category": "spam", "comment": "Twice a day"}
    report = server.call_as("otto_w", "/2/reports", complaint)["data"]["id"]
    owls = server.call_as("wren", "/2/users/me/owned_lists")["data"][0]["id"]
    users |= {"path.list_id": owls, "body.list_id": owls, "path.tag": "Rust", "body.tag": "Rust"}
    party = server.call_as("wren", "/2/communities?external_id=demo-party")["data"]["id"]
    member = {"path.user_id": friend, "body.user_id": friend}
    communities = {"path.id": party, "query.external_id": "demo-party", "query.query": "Balcony"}
    file = b64encode(png()).decode()
    upload = server.call_as("wren", "/2/media/upload", {"media": file})["data"]["id"]
    begun = server.call_as("wren", "/2/media/upload/initialize", {"total_bytes": 10_000})["data"]["id"]
    poll = server.call_as("wren", "/2/tweets/search/all?query=from:priya_s+watching")["data"][0]["id"]
    by_path = {
        "^/2/media/.*/append": {"path.id": begun, "body.media": file},
        "^/2/media(?!.*/append)": dict.fromkeys(["path.id", "body.id", "query.media_id"], upload)
        | {"body.media": file},
        "^/2/rankings": {"path.name": "liked", "body.score": "likes"},
        "^/2/trends": dict.fromkeys(["path.trend_name", "body.trend_name"], "#BringAFlask"),
        "^/2/tweets/.*/votes": {"path.id": poll},
        "^/2/lists": member | {"path.id": owls},
        "^/2/communities": member | communities,
        "^/2/tweets(?!.*/votes)": tweets,
        "^/2/reports": {"path.id": report, "body.tweet_id": tweet},
        "^/2/users/.*/blocking": users | {"body.target_user_id": foe},
        "^/2/users(?!.*/blocking)": users | {"body.target_user_id": friend},
    }
    values = sorted({value for real in by_path.values() for value in real.values()})
    lines = [f"dictionaries.d{number}.values = {json.dumps([value])}" for number, value in enumerate(values)]
    for path, real in by_path.items():
        lines += ["[[operations]]", f'include-path-regex = "{path}"', "[operations.parameters]"]
        for key, value in real.items():
            lines.append(f'"{key}" = {{dictionary = "d{values.index(value)}", probability = 0.8}}')
    return "\n".join(lines)


def schemathesis(server, folder, token, *options):
    """Gives the exchanges that it made."""
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    command += ["--checks", CHECKS, "--phases", PHASES, "--max-examples", EXAMPLES, "--seed", "1"]
    command += ["--header", f"Authorization: Bearer {token}"]
    command += ["--suppress-health-check", "all", "--report-har-path", "exchanges.har", *options]
    subprocess.run(command, cwd=folder, env=os.environ | ONLY_LOOPBACK, check=True, timeout=900)
    return json.loads((folder / "exchanges.har").read_text())["log"]["entries"]


def operations_that_succeeded(document, exchanges):
    successes = [it["request"] for it in exchanges if 200 <= it["response"]["status"] < 300]
    succeeded = {f"{it['method'].lower()} {urlsplit(it['url']).path}" for it in successes}
    return {
        operation["operationId"]
        for path, item in document["paths"].items()
        for method, operation in item.items()
        if any(re.fullmatch(re.sub("{.*?}", "[^/]+", f"{method} {path}"), it) for it in succeeded)
    }


def operations_about(document, words):
    items = (item for path, item in document["paths"].items() if re.search(words, path))
    return {operation["operationId"] for item in items for operation in item.values()}


def test_no_answer_is_a_5xx_or_outside_the_schema(binary, tmp_path):
    with serve(binary, "--demo", *(f"--parameter={channel}" for channel in CHANNELS)) as server:
        (tmp_path / "schemathesis.toml").write_text(configuration(server))
        token = server.token("wren", moderator=True, service=True)
        # These need a moderator or a service that acts for no one.
        in_person = ["--include-path-regex", "^/2/(reports|moderation|rankings|trends/removed)"]
        in_person += ["--include-operation-id", "set_community_members"]
        exchanges = schemathesis(server, tmp_path, token, *in_person)
        choices = [["--exclude-operation-id-regex", f"^({'|'.join(ENDINGS)})$"]]
        choices += [["--include-operation-id-regex", f"^({ending})$"] for ending in ENDINGS]
        for choice in choices:
            exchanges += schemathesis(server, tmp_path, token, "--header", "X-Act-As: wren", *choice)
        server.settle()

        document = server.call("/openapi.json")
        succeeded = operations_that_succeeded(document, exchanges)
        print(f"{len(succeeded)} operations got a 2xx")
        assert {"create_tweet", "list_cases", "get_case", "decide_case", "read_log"} <= succeeded
        covered = operations_about(
            document, "list|communities|hashtags|media|rank|impressions|trends|counts|votes"
        )
        # Random forms seldom have both a file and a segment's index. The test of xdk sends segments.
        assert covered - succeeded <= {"append_to_upload"}
        assert len(succeeded) >= 100, "refusals alone say little about the schema"
