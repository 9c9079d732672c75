#!/usr/bin/env python3
"""Imports two gzipped files into a fresh server, and then ten copies of them, each with its own subjects.

The files are as for sample.py. Needs Linux, for the memory figures.
"""

import argparse
import gzip
import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "infra" / "scripts"))

from local_stack import CheckError, serve
from sample import Imported, import_and_settle

COPIES = 10
MOST_GROWTH = 12
MOST_MEGABYTES = 100


def lines_of(path: Path) -> list[str]:
    with gzip.open(path, "rt") as file:
        return [line for line in file if line.strip() and not line.startswith("#")]


def import_copies(copies: int, binary: Path, follows: Path, posts: Path) -> Imported:
    pairs = [line.split() for line in lines_of(follows)]
    records = [json.loads(line) for line in lines_of(posts)]
    with TemporaryDirectory() as folder, serve(binary) as server:
        all_follows, all_posts = Path(folder, "follows"), Path(folder, "posts")
        with all_follows.open("w") as follows_file, all_posts.open("w") as posts_file:
            for copy in range(copies):
                follows_file.writelines(f"{one}_{copy} {other}_{copy}\n" for one, other in pairs)
                copied = (record | {"author": f"{record['author']}_{copy}"} for record in records)
                posts_file.writelines(f"{json.dumps(record)}\n" for record in copied)
        return import_and_settle(server, binary, all_follows, all_posts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, required=True, help="a built `flockline`")
    parser.add_argument("--follows", type=Path, required=True)
    parser.add_argument("--posts", type=Path, required=True)
    arguments = vars(parser.parse_args())
    try:
        one, many = (import_copies(copies, **arguments) for copies in (1, COPIES))
    except (CheckError, OSError) as error:
        sys.exit(f"failed: {error}")
    growth = many.seconds / one.seconds
    print(f"{COPIES} copies take {growth:.1f} times as long, and {many.importer_megabytes:.0f} MB")
    if growth > MOST_GROWTH or many.importer_megabytes > MOST_MEGABYTES:
        sys.exit(f"missed: the targets are {MOST_GROWTH} times and {MOST_MEGABYTES} MB")


if __name__ == "__main__":
    main()
