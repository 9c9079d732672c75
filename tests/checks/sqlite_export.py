#!/usr/bin/env python3
"""Builds the SQLite database of a made-up app, and has `sqlite3` export it as CSV and as JSON.

Each export must import to the same homes as clean JSON lines of the same data do, and those to the homes
that SQL finds.
"""

import argparse
import json
import random
import sqlite3
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "infra" / "scripts"))

from harness import BINARY
from local_stack import CheckError, Server, serve

USERS, POSTS = 12, 90
SCHEMA = """
create table users (id integer primary key, handle text, displayName text, bio text, is_private boolean);
create table follows (follower_id integer, followed_id integer, status text);
create table posts (id integer primary key, user_id int, body text, created_at datetime, parent_id int);
create table likes (user_id integer, post_id integer);
"""
TABLES = {"accounts": "users", "follows": "follows", "posts": "posts", "likes": "likes"}
CLEAN = {
    "accounts": "select id subject, handle username, displayName name, bio description, is_private protected"
    " from users",
    "follows": "select follower_id follower, followed_id followee, status = 'pending' pending from follows",
    "posts": "select user_id author, body text, replace(created_at, ' ', 'T') || 'Z' created_at,"
    " id external_id, parent_id in_reply_to from posts",
    "likes": "select user_id subject, post_id external_id from likes",
}
HOME = """
select body, (select count(*) from likes where post_id = id) from posts
where user_id = :reader
    or user_id in (select followed_id from follows where follower_id = :reader and status = 'accepted')
order by created_at desc
"""
TEXTS = [
    'She said "no", twice',
    "two\nlines",
    "a,b;c\td",
    "猫 🐈 naïve",
    "=1+1",
    "back\\slash \\n",
    "# not a comment",
    " 'padded' ",
    "NULL",
    "007",
]

Home = list[tuple[str, int]]


def fill(database: sqlite3.Connection) -> None:
    """The first user is private. Replies answer their own author, so that whoever follows sees them."""
    chance, users = random.Random(1), range(1, USERS + 1)
    database.executescript(SCHEMA)
    for user in users:
        bio = chance.choice([None, *TEXTS])
        database.execute(
            "insert into users values (?, ?, ?, ?, ?)",
            (user, f"user{user}", f"O'Neil, {user}", bio, user == 1),
        )
        for other in {1, *chance.sample(users, 4)} - {user}:
            status = "pending" if other == 1 and user % 2 else "accepted"
            database.execute("insert into follows values (?, ?, ?)", (user, other, status))
    latest: dict[int, int] = {}
    for post in range(1, POSTS + 1):
        author, time = chance.choice(users), datetime(2024, 5, 1, tzinfo=UTC) + timedelta(hours=post)
        parent = latest.get(author) if chance.random() < 0.3 else None
        row = (post, author, TEXTS[post % len(TEXTS)], f"{time:%F %T}", parent)
        database.execute("insert into posts values (?, ?, ?, ?, ?)", row)
        latest[author] = post
        fans = chance.sample(users, chance.randrange(3) if author != 1 else 0)
        database.executemany("insert into likes values (?, ?)", [(fan, post) for fan in fans])
    database.commit()


def clean_lines(database: sqlite3.Connection, kind: str) -> bytes:
    rows = database.execute(CLEAN[kind])
    keys = [column[0] for column in rows.description]
    records = (
        {
            key: bool(value) if key in ("protected", "pending") else value
            for key, value in zip(keys, row, strict=True)
        }
        for row in rows
    )
    return "\n".join(map(json.dumps, records)).encode()


def home_of(server: Server, user: int) -> Home:
    reader = server.call_as(str(user), "/2/users/me")["data"]["id"]
    path = f"/2/users/{reader}/timelines/reverse_chronological?max_results=100&tweet.fields=public_metrics"
    page = server.call_as(str(user), path)
    return [(tweet["text"], tweet["public_metrics"]["like_count"]) for tweet in page.get("data", [])]


def homes_from(files: dict[str, bytes], binary: Path, folder: Path) -> list[Home]:
    for kind, content in files.items():
        (folder / kind).write_bytes(content)
    with serve(binary) as server:
        options = [f"--url={server.url}", "--timezone=UTC", *(f"--{kind}={folder / kind}" for kind in files)]
        result = subprocess.run([binary, "import", *options], capture_output=True, text=True)
        if result.returncode != 0:
            raise CheckError(result.stderr)
        server.settle()
        return [home_of(server, user) for user in range(1, USERS + 1)]


def check(binary: Path, folder: Path) -> None:
    path = folder / "app.db"
    database = sqlite3.connect(path)
    fill(database)
    expected = [database.execute(HOME, {"reader": user}).fetchall() for user in range(1, USERS + 1)]
    exports = {"clean JSON lines": {kind: clean_lines(database, kind) for kind in TABLES}}
    for mode in ("-csv", "-json"):
        exports[f"sqlite3 {mode}"] = {
            kind: subprocess.check_output(["sqlite3", "-header", mode, path, f"select * from {table}"])
            for kind, table in TABLES.items()
        }
    for name, files in exports.items():
        for user, (home, wanted) in enumerate(
            zip(homes_from(files, binary, folder), expected, strict=True), 1
        ):
            if home != wanted:
                raise CheckError(f"from {name}, user {user} has\n{home}\nand should have\n{wanted}")
        print(f"ok: {name} gives all {USERS} homes, with {sum(map(len, expected))} posts in them")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY, help="a built `flockline`")
    try:
        with TemporaryDirectory() as folder:
            check(parser.parse_args().binary.resolve(), Path(folder))
    except (CheckError, OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
