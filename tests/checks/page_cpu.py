#!/usr/bin/env python3
"""Compares the function's CPU time for a warm page of 20 in two builds of `flockline`.

Both servers get the same full home, and then take turns, so that the machine's moods fall on both alike.
"""

import argparse
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import median

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "infra" / "scripts"))

from local_stack import CheckError, Server, call, serve

AUTHORS = 40
TWEETS = 800
ROUNDS = 15
PAGES_PER_ROUND = 200
SHAPE = "max_results=20&expansions=author_id&tweet.fields=public_metrics"
TARGET = 0.5


@dataclass(frozen=True)
class Home:
    server: Server
    url: str
    token: str

    def cpu_ms(self) -> float:
        """For a page, over one round."""
        before = self.used()
        for _ in range(PAGES_PER_ROUND):
            if call(self.url, None, {"authorization": f"Bearer {self.token}"})["meta"]["result_count"] != 20:
                raise CheckError("a page was short")
        return (self.used() - before) / PAGES_PER_ROUND

    def used(self) -> float:
        return float(self.server.call("/local/usage")["functions"]["read-timeline"]["cpu_ms"])


def full_home(server: Server) -> Home:
    reader = server.sign_up("reader")
    path = f"/2/users/{reader}/timelines/reverse_chronological?{SHAPE}"
    for author in range(AUTHORS):
        followed = {"target_user_id": server.sign_up(f"author{author}")}
        server.call_as("reader", f"/2/users/{reader}/following", followed)
    server.call_as("reader", path)
    for number in range(TWEETS):
        text = f"Day {number} on the coast path: wind, gulls, and a long way still to go before tea. #walking"
        server.call_as(f"author{number % AUTHORS}", "/2/tweets", {"text": text})
    server.settle()
    return Home(server, server.url + path, server.token("reader"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("before", type=Path, help="the build to compare with")
    parser.add_argument("after", type=Path)
    arguments = parser.parse_args()
    options = ["--parameter", "RateLimits=on"]
    try:
        with serve(arguments.before, *options) as old, serve(arguments.after, *options) as new:
            homes = [full_home(old), full_home(new)]
            rounds = [[home.cpu_ms() for home in homes] for _ in range(ROUNDS)]
    except (CheckError, OSError) as error:
        sys.exit(f"failed: {error}")
    before, after = (median(times) for times in zip(*rounds, strict=True))
    print(f"CPU for a warm page: {before:.2f} ms before, {after:.2f} ms after, {after / before:.2f} of it")
    if after / before > TARGET:
        sys.exit(f"missed: the target is {TARGET}")


if __name__ == "__main__":
    main()
