#!/usr/bin/env python3
"""Imports two files into a fresh server, then compares its timelines and searches with brute force.

The follows are `follower followee` lines. The posts are JSON lines with no times and no replies, by
authors whose subjects are valid usernames. Needs Linux, for the memory figures.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from itertools import cycle, islice, zip_longest
from pathlib import Path
from tempfile import NamedTemporaryFile
from urllib.parse import urlencode

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "infra" / "scripts"))

import brute_force
from brute_force import UNSPACED, Post
from local_stack import CheckError, Server, serve

NEWEST = 800


@dataclass(frozen=True)
class Listing:
    """A request that is paged through, and what it should give."""

    name: str
    reader: str
    path: str
    parameters: dict[str, str]
    expected: list[Post]


@dataclass(frozen=True)
class Imported:
    seconds: float
    importer_megabytes: float
    refused_lines: set[int]


def peak_megabytes(pid: int) -> float:
    """Zero once the process has ended."""
    with suppress(OSError):
        if peak := re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text()):
            return int(peak[1]) / 1024
    return 0


def import_and_settle(server: Server, binary: Path, follows: Path, posts: Path) -> Imported:
    """Also prints what it cost."""
    command = [
        str(binary.resolve()),
        "import",
        f"--url={server.url}",
        f"--follows={follows}",
        f"--posts={posts}",
    ]
    started, importer_peak = time.monotonic(), 0.0
    with NamedTemporaryFile("r") as log, Path(log.name).open("w") as stderr:
        importer = subprocess.Popen([*command, f"--token={server.service_token}"], stderr=stderr)
        while importer.poll() is None:
            importer_peak = max(importer_peak, peak_megabytes(importer.pid))
            time.sleep(0.1)
            print(log.read(), end="", file=sys.stderr)
        print(log.read(), end="", file=sys.stderr)
        report = Path(log.name).read_text()
    imported = time.monotonic()

    refused = {int(line) for line in re.findall(rf"^{re.escape(str(posts))}:(\d+): ", report, re.MULTILINE)}
    if importer.returncode != 0 and f"correct the {len(refused)} named above" not in report:
        raise CheckError("the import failed, and not only because posts were refused")
    server.settle()
    settled = time.monotonic()

    print(f"time: {settled - started:.1f} s, of which {settled - imported:.1f} s to settle")
    print(f"peak memory: server {peak_megabytes(server.process.pid):.0f} MB, importer {importer_peak:.0f} MB")
    return Imported(settled - started, importer_peak, refused)


def choose_queries(posts: list[Post], count: int, chance: random.Random) -> list[str]:
    """Draws queries from the posts themselves, taking each kind of query and each language in turn."""
    kinds: defaultdict[str, set[str]] = defaultdict(set)
    for post in posts:
        terms = sorted(post.terms)
        # Not `isalpha`, which Hindi's vowel signs would fail.
        words = [term for term in terms if len(term) > 2 and not re.search(r"[\d_#@:'‘.·]", term)]
        for run in UNSPACED.findall(post.prose):
            start = chance.randrange(len(run))
            if len(word := run[start : start + chance.randint(2, 4)]) > 1:
                words.append(word)
        kinds["author"].add(f"from:{post.author}")
        kinds["hashtag"].update(term for term in terms if re.fullmatch(r"#[a-z]\w*", term))
        kinds["mention"].update(term for term in terms if re.fullmatch(r"@\w{1,15}", term))
        if words:
            kinds[f"word in {post.lang}"].add(chance.choice(words))
            kinds["author and word"].add(f"from:{post.author} {chance.choice(words)}")
            kinds["two words"].add(" ".join(chance.choices(words, k=2)))

    shuffled = [chance.sample(sorted(queries), len(queries)) for _, queries in sorted(kinds.items())]
    in_turn = dict.fromkeys(query for turn in zip_longest(*shuffled) for query in turn if query)
    return list(islice(in_turn, count))


def fetch(server: Server, listing: Listing) -> list[tuple[str, str]]:
    """The author's id and the text of each of the newest tweets."""
    tweets: list[tuple[str, str]] = []
    parameters = {**listing.parameters, "max_results": "100", "tweet.fields": "author_id"}
    while len(tweets) < NEWEST:
        page = server.call_as(listing.reader, f"{listing.path}?{urlencode(parameters)}")
        tweets += [(tweet["author_id"], tweet["text"]) for tweet in page.get("data", [])]
        if "next_token" not in page["meta"]:
            break
        parameters["pagination_token"] = page["meta"]["next_token"]
    return tweets[:NEWEST]


def count_mismatches(server: Server, what: str, listings: list[Listing], ids: dict[str, str]) -> int:
    started, mismatches = time.monotonic(), 0
    with ThreadPoolExecutor(max_workers=4) as pool:
        for listing, got in zip(listings, pool.map(lambda each: fetch(server, each), listings), strict=True):
            expected = [(ids[post.author], post.text) for post in listing.expected]
            if got != expected:
                mismatches += 1
                ours, theirs = next(pair for pair in zip_longest(expected, got) if pair[0] != pair[1])
                print(f"MISMATCH in {listing.name}: {len(got)} tweets for {len(expected)} expected")
                print(f"  first difference: expected {ours}, got {theirs}")
    tweets = sum(len(listing.expected) for listing in listings)
    seconds = time.monotonic() - started
    print(f"{what}: {mismatches} of {len(listings)} differ ({tweets} tweets, {seconds:.0f} s)")
    return mismatches


def check(binary: Path, follows: Path, posts: Path, searches: int, seed: int) -> None:
    following, offered = brute_force.read_follows(follows), brute_force.read_posts(posts)
    with serve(binary) as server:
        refused = import_and_settle(server, binary, follows, posts).refused_lines
        if wrongly := [post.line for post in offered if post.line in refused and not post.may_be_too_long()]:
            raise CheckError(f"the posts on lines {wrongly} were refused although they are short enough")
        taken = [post for post in offered if post.line not in refused]
        print(f"posts: {len(taken)} to compare, {len(refused)} left out as too long")

        subjects = sorted({*following, *(post.author for post in taken)})
        ids = {subject: server.call_as(subject, "/2/users/me")["data"]["id"] for subject in subjects}

        def home(reader: str) -> Listing:
            expected = brute_force.home(reader, following.get(reader, set()), taken)[:NEWEST]
            path = f"/2/users/{ids[reader]}/timelines/reverse_chronological"
            return Listing(f"the home of {reader}", reader, path, {}, expected)

        def search(query: str, reader: str) -> Listing:
            expected = brute_force.search(query, taken)[:NEWEST]
            return Listing(
                f"the search {query!r}", reader, "/2/tweets/search/recent", {"query": query}, expected
            )

        queries = choose_queries(taken, searches, random.Random(seed))
        mismatches = count_mismatches(server, "homes", list(map(home, subjects)), ids)
        mismatches += count_mismatches(server, "searches", list(map(search, queries, cycle(subjects))), ids)
    if mismatches:
        raise CheckError(f"{mismatches} listings differ from brute force")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="a built `flockline`")
    parser.add_argument("--follows", type=Path, required=True)
    parser.add_argument("--posts", type=Path, required=True)
    parser.add_argument("--searches", type=int, default=400, help="how many (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="chooses the searches (default: %(default)s)")
    try:
        check(**vars(parser.parse_args()))
    except (CheckError, OSError) as error:
        sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
