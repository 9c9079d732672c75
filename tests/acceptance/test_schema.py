"""schemathesis sends what the document allows, and what it does not, to a stack with the demo in it."""

import json
import os
import subprocess
import sys
from pathlib import Path

from local_stack import call, serve

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# For a long run: SCHEMA_EXAMPLES=200 SCHEMA_PHASES=coverage,fuzzing
PHASES = os.environ.get("SCHEMA_PHASES", "fuzzing")
EXAMPLES = os.environ.get("SCHEMA_EXAMPLES", "10")


def configuration(server):
    """Random values name nothing, so most requests get real ones, and answers with data in them."""
    me, friend, foe = map(server.sign_up, ["wren", "tomas_v", "otto_w"])
    tweet = server.call_as("wren", f"/2/users/{friend}/tweets")["data"][0]["id"]
    users = {"path.id": me, "query.ids": friend, "path.subject": "wren", "path.username": "wren"}
    users |= dict.fromkeys(["path.tweet_id", "query.tweet_id", "body.tweet_id"], tweet)
    tweets = {"path.id": tweet, "query.ids": tweet, "query.query": "#SkyWatch", "body.text": "Hello @lumi"}
    by_path = {
        "^/2/tweets": tweets,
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
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    command += ["--checks", CHECKS, "--max-examples", EXAMPLES, "--seed", "1", "--workers", "1"]
    command += ["--header", f"Authorization: Bearer {token}", "--suppress-health-check", "all", *options]
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    print(run.stdout)
    assert run.returncode == 0, run.stderr


def test_no_answer_is_a_5xx_or_outside_the_schema(binary, tmp_path):
    channels = ["EmailSender=flock@example.com", "Sms=on"]
    with serve(binary, "--demo", *(f"--parameter={channel}" for channel in channels)) as server:
        (tmp_path / "schemathesis.toml").write_text(configuration(server))
        token = call(f"{server.url}/local/token", {"subject": "wren", "moderator": True, "service": True})[
            "access_token"
        ]
        # These two end the account, after which every other route would only refuse it.
        last = ["erase", "suspend"]
        for choice in ("--exclude-operation-id", "--include-operation-id"):
            chosen = [word for operation in last for word in (choice, operation)]
            schemathesis(server, tmp_path, token, "--phases", PHASES, *chosen)
        server.settle()
