#!/usr/bin/env python3
"""Carries one tweet through every function, each invoked by `sam local invoke`. Run `sam build` first.

The server's own consumers stay paused, so whatever reaches a timeline or the index got there in a container.
"""

import argparse
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from ipaddress import ip_network
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from base_image import base_image
from env_vars import env_vars
from harness import BINARY, BUILD, ROOT, WITHOUT_AWS, expect, home_event, logical_id, sample_event
from local_stack import CheckError, Server, queue_url, serve, sqs


@dataclass
class Sam:
    image: str
    env_file: Path
    invoked: set[str]

    def invoke(self, function: str, event: object) -> Any:
        command = [
            "sam",
            "local",
            "invoke",
            logical_id(function),
            "--event",
            "-",
            "--env-vars",
            str(self.env_file),
        ]
        command += ["--invoke-image", self.image, "--skip-pull-image"]
        run = subprocess.run(
            command, input=json.dumps(event), cwd=ROOT, env=WITHOUT_AWS, capture_output=True, text=True
        )
        # SAM exits with 0 when it is the function that fails.
        if run.returncode != 0 or not run.stdout.strip() or '"errorMessage"' in run.stdout:
            raise CheckError(f"{function} failed:\n{run.stdout}\n{run.stderr}")
        self.invoked.add(function)
        return json.loads(run.stdout)

    def request(self, function: str, event: object = None) -> Any:
        """Returns the `data` of the answer."""
        response = self.invoke(function, event or sample_event(function))
        if response["statusCode"] not in (200, 201):
            raise CheckError(f"{function} answered {response['statusCode']}: {response['body']}")
        return json.loads(response["body"]).get("data", [])


def drain(sam: Sam, endpoint: str, function: str, queue: str) -> None:
    """Does what Lambda's event source would: receives, invokes, and deletes."""
    url = queue_url(endpoint, queue)
    [sample] = sample_event(function)["Records"]
    while messages := sqs(endpoint, "ReceiveMessage", QueueUrl=url, MaxNumberOfMessages=10).get("Messages"):
        records = [sample | {"messageId": each["MessageId"], "body": each["Body"]} for each in messages]
        # The sample goes too, to show that it is a message the function accepts.
        answer = sam.invoke(function, {"Records": [*records, sample]})
        expect(f"{function} takes what {queue} holds", answer["batchItemFailures"], [])
        for message in messages:
            sqs(endpoint, "DeleteMessage", QueueUrl=url, ReceiptHandle=message["ReceiptHandle"])


def ids(tweets: Any) -> list[str]:
    return [tweet["id"] for tweet in tweets]


def prove_push(server: Server, sam: Sam) -> None:
    """No client is behind the sample's socket, so the management endpoint calls it gone."""
    connect = sample_event("push")
    expect("push refuses an unknown ticket", sam.invoke("push", connect)["statusCode"], 401)
    connect["queryStringParameters"]["ticket"] = server.ticket("ada")
    expect("push takes a real one", sam.invoke("push", connect)["statusCode"], 200)

    context = connect["requestContext"] | {"eventType": "MESSAGE", "routeKey": "$default"}
    ping = {"requestContext": context, "body": json.dumps({"action": "ping"})}
    expect("push reaches the management endpoint", sam.invoke("push", ping)["statusCode"], 200)

    [record] = sample_event("fanout")["Records"]
    job = {"v": 1, "job": "resync", "sockets": [context["connectionId"]]}
    answer = sam.invoke("push", {"Records": [record | {"body": json.dumps(job)}]})
    expect("push takes a job for a socket that is gone", answer["batchItemFailures"], [])


def prove(server: Server, sam: Sam, sqs_endpoint: str) -> None:
    ada = sam.request("accounts")["id"]
    expect("accounts creates ada", server.call_as("ada", "/2/users/me")["data"]["id"], ada)

    ben = server.call_as("ben", "/2/users", {})["data"]["id"]
    server.call_as("ben", f"/2/users/{ben}/following", {"target_user_id": ada})
    server.settle()
    # A timeline that was never read is built on its first read, and would find the tweet without fanout.
    server.call_as("ben", f"/2/users/{ben}/timelines/reverse_chronological")
    server.settle()
    server.call("/local/consumers", {"paused": True})

    def metric(name: str) -> Any:
        me = server.call_as("ada", "/2/users/me?user.fields=public_metrics")
        return me["data"]["public_metrics"][name]

    tweet = sam.request("post")["id"]
    expect("post stores a tweet", server.call_as("ben", f"/2/tweets/{tweet}")["data"]["id"], tweet)
    expect("it is not yet in ben's home", ids(sam.request("read-timeline", home_event("ben", ben))), [])
    expect("it is not yet in the index", ids(sam.request("search")), [])
    expect("it is not yet counted", metric("tweet_count"), 0)

    drain(sam, sqs_endpoint, "fanout", "FanoutQueue")
    expect("read-timeline returns it", ids(sam.request("read-timeline", home_event("ben", ben))), [tweet])
    drain(sam, sqs_endpoint, "ingest", "IngestQueue")
    expect("search finds it", ids(sam.request("search")), [tweet])
    drain(sam, sqs_endpoint, "tally", "TallyQueue")
    expect("it is counted", metric("tweet_count"), 1)
    server.call_as("ben", f"/2/users/{ben}/likes", {"tweet_id": tweet})
    drain(sam, sqs_endpoint, "notify", "NotifyQueue")
    inbox = server.call_as("ada", f"/2/users/{ada}/notifications")["data"]
    expect("ada is notified of ben's like", [entry["kind"] for entry in inbox], ["like", "follow"])
    upload = sam.request("media")["id"]
    status = server.call_as("ada", f"/2/media/upload?command=STATUS&media_id={upload}")
    expect("media begins an upload", status["data"]["id"], upload)
    prove_push(server, sam)
    server.call_as("ben", "/2/users/me", method="DELETE")
    drain(sam, sqs_endpoint, "erase", "EraseQueue")
    drain(sam, sqs_endpoint, "tally", "TallyQueue")
    expect("ben's follow is erased", metric("followers_count"), 0)
    sam.invoke("sweep", sample_event("sweep"))

    built = {program.parent.name for program in BUILD.glob("*/bootstrap")}
    expect("every function was invoked", set(map(logical_id, sam.invoked)), built)


def docker_bridge() -> str | None:
    """This machine's address on Docker's default network, if there is a Docker Engine here."""
    if sys.platform != "linux" or not shutil.which("docker"):
        return None
    run = subprocess.run(["docker", "network", "inspect", "bridge"], capture_output=True, text=True)
    if run.returncode != 0:
        return None
    network = json.loads(run.stdout)[0]["IPAM"]["Config"][0]
    # A daemon that has never been restarted names no gateway. It is then the subnet's first address.
    return str(network.get("Gateway") or ip_network(network["Subnet"])[1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY, help="a built `flockline`")
    binary = parser.parse_args().binary
    if (bridge := docker_bridge()) is None:
        print("skipped: `sam local invoke` is proven with Docker Engine on Linux, and there is none here")
        return
    if not (programs := list(BUILD.glob("*/bootstrap"))):
        sys.exit("nothing is built: run `sam build` first")

    try:
        with (
            base_image(programs) as image,
            serve(binary, "--emulator-host", bridge) as server,
            TemporaryDirectory() as scratch,
        ):
            info = server.call("/local/info")
            env_file = Path(scratch, "env.json")
            env_file.write_text(json.dumps(env_vars(info)))
            prove(server, Sam(image, env_file, invoked=set()), info["sqs"])
    except (CheckError, OSError) as error:
        sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
