#!/usr/bin/env python3
"""Fills in the generated parts of docs/reference, and checks every link in the manual.

A part stands between `<!-- generated: NAME -->` and `<!-- end -->`, and is written by the function NAME here,
from the OpenAPI document, the template, the code's constants or the `flockline` command.
"""

import argparse
import json
import math
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from harness import BINARY, ROOT, WITHOUT_AWS

PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
OPENAPI = json.loads((ROOT / "docs/openapi.json").read_text())
SCHEMAS, PARAMETERS = OPENAPI["components"]["schemas"], OPENAPI["components"]["parameters"]
TOPICS = {
    "users": "Accounts",
    "graph": "Follows, mutes and blocks",
    "tweets": "Tweets",
    "media": "Media",
    "timelines": "Timelines",
    "ranking": "Ranking",
    "trends": "Trends",
    "search": "Search",
    "lists": "Lists",
    "communities": "Communities",
    "notifications": "Notifications",
    "push": "Push",
    "moderation": "Moderation",
}
# So many routes take these that the page explains them once.
USUAL = re.compile(r".*\.fields|expansions|max_results|.*_token|(since|until)_id|(start|end)_time")
ENGINE, MODEL, TEXT = "shared/engine/src", "shared/model/src", "shared/text/src"
# What is limited, its unit, and the file and the name of its constant.
LIMITS = [
    ("A request's JSON body", "KB", "shared/api/src/request/body.rs", "LARGEST_BODY"),
    ("A subject, `external_id` or `Idempotency-Key`", "bytes", f"{ENGINE}/check.rs", "LONGEST_KEY"),
    ("An account's name", "characters", f"{ENGINE}/accounts/profile.rs", "LONGEST_NAME"),
    ("Its description", "characters", f"{ENGINE}/accounts/profile.rs", "LONGEST_DESCRIPTION"),
    ("A tweet's text, whatever `MaxTweetLength` is", "KB", f"{TEXT}/length.rs", "MOST_BYTES"),
    ("Accounts mentioned in a tweet", "", f"{TEXT}/length.rs", "MOST_MENTIONED"),
    ("Edits of a tweet by its author", "", f"{MODEL}/tweet.rs", "MOST_OWN_EDITS"),
    ("A poll's options", "", f"{MODEL}/poll.rs", "MOST_OPTIONS"),
    ("One option", "characters", f"{ENGINE}/polls.rs", "LONGEST_OPTION"),
    ("An uploaded picture", "MB", f"{MODEL}/upload.rs", "LARGEST_PICTURE"),
    ("Its pixels", "", "functions/media/src/clean/picture.rs", "MOST_PIXELS"),
    ("A GIF's pixels, in all frames", "", "functions/media/src/clean/animation.rs", "MOST_PIXELS"),
    ("An uploaded video", "MB", f"{MODEL}/upload.rs", "LARGEST_FILM"),
    ("Times that one upload is attached", "", f"{MODEL}/upload.rs", "MOST_HOLDERS"),
    ("Alt text", "characters", f"{ENGINE}/tweets/draft.rs", "LONGEST_ALT_TEXT"),
    ("The URL of media that you host", "bytes", f"{ENGINE}/check.rs", "LONGEST_URL"),
    ("Lists that an account owns", "", f"{MODEL}/list.rs", "MOST_PER_OWNER"),
    ("Lists that it pins", "", f"{ENGINE}/lists/following.rs", "MOST_PINS"),
    ("Members of a list", "", f"{MODEL}/list.rs", "MOST_MEMBERS"),
    ("One owner's lists with the same member", "", f"{MODEL}/list.rs", "MOST_PER_MEMBER"),
    ("A list's name", "characters", f"{ENGINE}/lists/mod.rs", "LONGEST_NAME"),
    ("Its description", "characters", f"{ENGINE}/lists/mod.rs", "LONGEST_DESCRIPTION"),
    ("Communities that an account is in", "", f"{MODEL}/outlook.rs", "MOST_COMMUNITIES"),
    ("A community's staff", "", f"{MODEL}/community.rs", "MOST_STAFF"),
    ("Its name", "characters", f"{ENGINE}/communities/mod.rs", "LONGEST_NAME"),
    ("Its description", "characters", f"{ENGINE}/communities/mod.rs", "LONGEST_DESCRIPTION"),
    ("Hashtags that an account follows", "", f"{MODEL}/outlook.rs", "MOST_TAGS"),
    ("One such hashtag", "characters", f"{ENGINE}/hashtags.rs", "LONGEST_TAG"),
    ("Words that an account mutes", "", f"{ENGINE}/mutes/words.rs", "MOST_WORDS"),
    ("One such word or phrase", "characters", f"{ENGINE}/mutes/words.rs", "LONGEST_PHRASE"),
    ("An account's devices", "", f"{ENGINE}/notifications/devices.rs", "MOST_DEVICES"),
    ("A report's comment, or a note", "characters", f"{ENGINE}/moderation/mod.rs", "LONGEST_REMARK"),
    ("Stored rankings", "", f"{ENGINE}/rankings.rs", "MOST"),
    ("A formula", "characters", f"{MODEL}/ranking/formula.rs", "LONGEST"),
    ("Its nested parentheses", "", f"{MODEL}/ranking/formula.rs", "DEEPEST"),
    ("Impressions in a request", "", f"{ENGINE}/impressions.rs", "MOST"),
    ("Removed trends", "", f"{ENGINE}/trends/removal.rs", "MOST_REMOVED"),
    ("Terms in a search", "", f"{TEXT}/query/parse.rs", "MOST_TERMS"),
    ("Its nested parentheses", "", f"{TEXT}/query/parse.rs", "DEEPEST_NESTING"),
]
WORKLOADS = {
    "1,000 users": "--users 1000 --posts-per-day 2 --followers 50 --reads-per-day 20",
    "100,000 users": "--users 100000 --posts-per-day 2 --followers 75 --reads-per-day 20",
    "150 million users": "--users 150000000 --posts-per-day 2.6667 --followers 75 --reads-per-day 172.8",
}

Flockline = Callable[..., str]


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """A title that begins with `>` is aligned to the right."""

    def line(cells: Iterable[str]) -> str:
        return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |\n"

    rule = "|" + "".join("--:|" if title.startswith(">") else "---|" for title in titles) + "\n"
    return line(title.removeprefix(">") for title in titles) + rule + "".join(map(line, rows))


def listed(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def resolved(part: Any) -> Any:
    if "$ref" not in part:
        return part
    kind, name = part["$ref"].split("/")[-2:]
    return OPENAPI["components"][kind][name]


def inputs(operation: Any) -> str:
    """Its own query parameters, and the keys of its body."""
    taken = map(resolved, operation.get("parameters", []))
    query = [it["name"] for it in taken if it["in"] == "query" and not USUAL.fullmatch(it["name"])]
    parts = [f"`?{'&'.join(query)}`"] if query else []
    if content := operation.get("requestBody", {}).get("content"):
        body = resolved(content["application/json"]["schema"])
        keys = {key: key in body.get("required", []) for key in body.get("properties", {})}
        marked = [key if keys[key] else f"{key}?" for key in sorted(keys, key=lambda key: not keys[key])]
        parts.append(f"`{{{', '.join(marked)}}}`")
    return " ".join(parts)


def routes(_: Flockline) -> str:
    rows: dict[str, list[list[str]]] = {tag: [] for tag in TOPICS}
    for path, operations in OPENAPI["paths"].items():
        for method, it in operations.items():
            only = re.search(r"For (services|moderators) only", it.get("description", ""))
            summary = it["summary"] + (f" ({only[1]} only)" if only else "")
            rows[it["tags"][0]].append([f"`{method.upper()} {path}` {inputs(it)}", summary])
    return "\n".join(f"## {TOPICS[tag]}\n\n{table(['Route', 'What it does'], rows[tag])}" for tag in rows)


def fields(_: Flockline) -> str:
    def row(kind: str) -> list[str]:
        schema, accepted = SCHEMAS[kind.title()], PARAMETERS[f"{kind}.fields"]["schema"]["items"]["enum"]
        optional = set(accepted) & set(schema["properties"]) - set(schema["required"])
        return [f"`{kind}.fields`", listed(schema["required"]), listed(sorted(optional))]

    kinds = ["tweet", "user", "media", "poll", "list", "community"]
    return table(["Parameter", "Always there", "On request"], map(row, kinds))


def expansions(_: Flockline) -> str:
    meanings = {
        "author_id": "Each tweet's author",
        "in_reply_to_user_id": "The account that it answers",
        "entities.mentions.username": "The accounts that it mentions",
        "attachments.media_keys": "Its pictures and videos",
        "attachments.poll_ids": "Its poll",
        "referenced_posts": "Another name for the next",
        "referenced_tweets.id": "The tweets that it answers, quotes or retweets",
        "referenced_tweets.id.author_id": "Those tweets, and their authors",
        "referenced_tweets.id.attachments.media_keys": "Those tweets, and their media",
        "latest_reply_ids": "Its [two latest replies](tweets.md#the-latest-replies), and their authors",
        "pinned_post_id": "Another name for the next",
        "pinned_tweet_id": "Each user's pinned tweet, on routes that return users",
        "owner_id": "Each list's owner",
    }
    code = (ROOT / "shared/api/src/request/shape.rs").read_text()
    arms = code.partition("for name in asked")[2].partition("_ => continue")[0]
    names = re.findall(r'"([\w.]+)"(?= =>| \|)', arms)
    if set(names) != set(meanings):
        sys.exit(f"failed: {Path(__file__).name} and shape.rs differ on {set(names) ^ set(meanings)}")
    return table(["Expansion", "Adds"], ([f"`{name}`", meanings[name]] for name in names))


def parameters(_: Flockline) -> str:
    section = (ROOT / "template.yaml").read_text().partition("\nParameters:\n")[2].partition("\n\n")[0]
    rows = []
    for name, body in re.findall(r"^  (\w+):\n((?:    .*\n?)+)", section, re.MULTILINE):
        keys = dict(re.findall(r"^    (\w+): (?:>-)?(.*(?:\n      .*)*)", body, re.MULTILINE))
        meaning = keys["Description"].replace("*", r"\*")
        if "AllowedValues" in keys:
            values = re.findall(r"\w+", keys["AllowedValues"])
            meaning += "" if set(values) == {"on", "off"} else f" One of {listed(values)}."
        elif "MaxValue" in keys:
            meaning += f" From {int(keys['MinValue']):,} to {int(keys['MaxValue']):,}."
        default = keys["Default"].strip('"')
        rows.append([f"`{name}`", f"`{default}`" if default else "", meaning])
    return table(["Parameter", "Default", "Meaning"], rows)


def commands(flockline: Flockline) -> str:
    def entries(text: str) -> list[tuple[str, str]]:
        return re.findall(r"^ +(\S.*?)(?:  +(.*))?$", text, re.MULTILINE)

    sections = []
    for name, summary in entries(flockline("--help").partition("Commands:")[2].partition("\n\n")[0]):
        if name != "help":
            own = [
                [f"`{option}`", meaning]
                for option, meaning in entries(flockline(name, "--help"))
                if not option.startswith(("-h,", "--url ", "--stack "))
            ]
            options = "\n" + table(["Argument", "Meaning"], own) if own else ""
            sections.append(f"## {name}\n\n{summary}.\n{options}")
    return "\n".join(sections)


def constant(file: str, name: str) -> int:
    """It must be a number, a product or a shift."""
    found = re.search(rf"const {name}: \w+ = ([\d_ *]+?)(?: << (\d+))?;", (ROOT / file).read_text())
    if not found:
        sys.exit(f"failed: {file} has no plain constant {name}")
    return math.prod(map(int, found[1].split("*"))) << int(found[2] or 0)


def limits(_: Flockline) -> str:
    shifts = {"KB": 10, "MB": 20}
    rows = ([what, f"{constant(*at) >> shifts.get(unit, 0):,} {unit}"] for what, unit, *at in LIMITS)
    return table(["What", "At most"], rows)


def rate_limits(_: Flockline) -> str:
    code = (ROOT / ENGINE / "use_case.rs").read_text()
    by_limit: dict[int, list[str]] = {}
    for limit, names in re.findall(r"Some\((\d+)\), \w+ => \[(.*?)\]", code, re.DOTALL):
        words = (re.sub(r"\B([A-Z])", r" \1", name).lower() for name in re.findall(r"\w+", names))
        by_limit.setdefault(int(limit), []).extend(words)
    usual = max(by_limit, key=lambda limit: len(by_limit[limit]))
    by_limit[usual] = ["post tweet", "and every write that is not listed"]
    rows = ([", ".join(names).capitalize(), f"{limit:,}"] for limit, names in sorted(by_limit.items()))
    return table(["Action", ">Requests in 15 minutes"], rows)


def bills(flockline: Flockline) -> str:
    line = re.compile(r"^  (\S.*?)  +([\d,]+\.\d\d) ", re.MULTILINE)
    columns = [dict(line.findall(flockline("cost", *options.split()))) for options in WORKLOADS.values()]
    rows = ([service, *(column[service] for column in columns)] for service in columns[0])
    run = "".join(f"flockline cost {options}\n" for options in WORKLOADS.values())
    return table(["Service", *(f">{name}" for name in WORKLOADS)], rows) + f"\n```bash\n{run}```\n"


WRITERS = {
    it.__name__: it for it in (routes, fields, expansions, parameters, commands, limits, rate_limits, bills)
}


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        titles = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE) if anchor and target.exists() else []
        anchors = [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
        if not target.exists() or (anchor and anchor not in anchors):
            yield f"{page.relative_to(ROOT)} links to {link}, which is not there"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a page is outdated")
    parser.add_argument("--binary", type=Path, default=BINARY, help="a built `flockline`")
    arguments = parser.parse_args()

    def flockline(*options: str) -> str:
        return subprocess.check_output([arguments.binary.resolve(), *options], env=WITHOUT_AWS, text=True)

    faults = []
    for page in sorted(ROOT.glob("docs/reference/*.md")):
        old = page.read_text()
        new = PART.sub(lambda part: f"{part[1]}\n{WRITERS[part[2]](flockline)}\n{part[3]}", old)
        if new != old and arguments.check:
            faults.append(f"{page.relative_to(ROOT)} is outdated: run infra/scripts/{Path(__file__).name}")
        elif new != old:
            page.write_text(new)
    for page in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]):
        faults.extend(broken_links(page))
    if faults:
        sys.exit("\n".join(f"failed: {fault}" for fault in faults))
    print("ok: the reference is up to date, and every link leads somewhere")


if __name__ == "__main__":
    main()
