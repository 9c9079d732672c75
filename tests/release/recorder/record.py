#!/usr/bin/env python3
"""Records a release into tests/release/kept, for the test `release` to hold later code to."""

import argparse
import gzip
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

sys.path.append(str(Path(__file__).resolve().parents[3] / "infra" / "scripts"))

import community
import frames
import inventory
import limits
import reads
import refusals
import writes
from holes import ID, Holes
from local_stack import CheckError, call
from running import Running, run
from session import Session
from unfinished import leave_work

KEPT = Path(__file__).resolve().parents[1] / "kept"
# A stack's clock can only be put forward, by 20 years at most, and expired items are removed by the real one.
# So a release is recorded in the future, and opens unchanged until then. Every session begins at this time,
# just as a window of the rate limits does, and after the window in which the data was written.
START = datetime(datetime.now(UTC).year + 19, 12, 1, 12, tzinfo=UTC)
PARAMETERS = {"CelebrityThreshold": "4", "RateLimits": "on", "PublicUrl": "https://flock.example"}
CHANNELS = {"EmailSender": "flock@example.com", "Sms": "on", "EventTopic": "on"}
CHANNELS |= {"ApnsApplication": "arn:apns", "FcmApplication": "arn:fcm"}
LESS = {"MaxFollows": "2", "MaxTweetLength": "10", "DefaultCountry": "FR", "RateLimits": "off"}
DATABASES = ["tables.sqlite", "queues.sqlite"]

# `held` is the data folder with its queued work left undone.
Opening = Literal["held", "running", "empty"]


@dataclass
class Recorder:
    binary: Path
    data: Path
    out: Path
    openapi: Any = None
    old_ids: set[str] = field(default_factory=set)
    sessions: dict[str, Any] = field(default_factory=dict)
    successes: set[str] = field(default_factory=set)

    def record(self, checkout: Path) -> None:
        c, tokens, items = self._fill_data_folder()
        jobs = inventory.count_jobs(self.data)
        self._keep_data_folder()
        with self._open("held", PARAMETERS) as stack:
            stack.command("export", "export.jsonl.gz", folder=self.out)
        (self.out / "export.jsonl.gz").chmod(0o644)

        def survey_after_work(s: Session) -> None:
            s.settle()
            s.ask(None, "GET /local/sent", any_order=True)
            reads.survey(s, c, tokens)

        def survey_after_restoring(s: Session) -> None:
            s.command("import", "--export", "export.jsonl.gz")
            s.settle()
            reads.survey(s, c, tokens)

        self._session("before", "held", lambda s: reads.survey(s, c, tokens))
        self._session("after", "running", survey_after_work)
        self._session("restored", "empty", survey_after_restoring)
        self._session("writes", "running", lambda s: writes.change(s, c))
        self._session("sockets", "running", lambda s: frames.converse(s, c))
        self._session("refusals", "running", lambda s: refusals.provoke(s, c, tokens))
        self._session("limits", "running", lambda s: limits.exhaust(s, c))
        self._session("less", "running", lambda s: refusals.provoke_with_less(s, c), PARAMETERS | LESS)
        if unasked := {route for route, _ in refusals.operations(self.openapi)} - self.successes:
            raise CheckError(f"no request succeeded on {sorted(unasked)}")

        self._write("openapi.json.gz", json.dumps(self.openapi, indent=1).encode())
        self._write("template.yaml.gz", (checkout / "template.yaml").read_bytes())
        (self.out / "help.txt").write_text(self._help())
        release = {
            "commit": _output("git", "-C", str(checkout), "rev-parse", "HEAD").strip(),
            "start": START.isoformat(),
            "sessions": self.sessions,
            "items": items,
            "jobs": jobs,
            "accounts": c.users,
            "tweets": c.tweets,
        }
        (self.out / "release.json").write_text(json.dumps(release, indent=2) + "\n")

    def _fill_data_folder(self) -> tuple[community.Community, dict[str, str], dict[str, int]]:
        with run(self.binary, self.data, START - timedelta(days=40), PARAMETERS | CHANNELS) as stack:
            self.openapi = call(f"{stack.url}/openapi.json")
            c = community.found(stack, START)
            tokens = reads.page_tokens(c)
            stack.advance_to(START - timedelta(minutes=4))
            _sockets = leave_work(c)
            if stack.now() >= START:
                raise CheckError("leaving work undone took too long")
            # A ticket lasts a minute, which a slow test would miss unless it were issued later.
            stack.advance_to(START + timedelta(minutes=15))
            ticket = c.do("backend", "POST /2/stream/tickets", None, {"x-act-as": "ada"})["data"]["url"]
            c.notes["ticket"] = ticket.partition("?ticket=")[2]
            return c, tokens, inventory.count_items(stack)

    def _keep_data_folder(self) -> None:
        for name in DATABASES:
            with closing(sqlite3.connect(self.data / name)) as database:
                database.execute("VACUUM")
                self.old_ids.update(ID.findall("\n".join(database.iterdump())))
            self._write(f"data/{name}.gz", (self.data / name).read_bytes())

    @contextmanager
    def _open(self, opening: Opening, parameters: dict[str, str]) -> Iterator[Running]:
        with tempfile.TemporaryDirectory(prefix="flockline-") as folder:
            copy = Path(folder)
            for name in {"running": DATABASES, "held": ["tables.sqlite"], "empty": []}[opening]:
                shutil.copy(self.data / name, copy)
            if opening == "held":
                # The command cannot start paused, so the work is taken out of its reach.
                with closing(sqlite3.connect(copy / "tables.sqlite")) as tables, tables:
                    tables.execute('DELETE FROM "OutboxTable"')
            with run(self.binary, copy, START, parameters) as stack:
                yield stack

    def _session(
        self,
        name: str,
        opening: Opening,
        script: Callable[[Session], None],
        parameters: dict[str, str] = PARAMETERS | CHANNELS,
    ) -> None:
        with self._open(opening, parameters) as stack:
            session = Session(stack, Holes(self.old_ids, START), self.openapi, self.out)
            script(session)
        steps = session.steps
        self.successes |= {it["route"] for it in steps if "route" in it and it["answer"]["status"] < 300}
        self.sessions[name] = {"opening": opening, "parameters": parameters, "steps": len(steps)}
        lines = (json.dumps(step, ensure_ascii=False, separators=(",", ":")) + "\n" for step in steps)
        self._write(f"sessions/{name}.jsonl.gz", "".join(lines).encode())
        print(f"{name}: {len(steps)} steps", flush=True)

    def _help(self) -> str:
        top = _output(str(self.binary), "--help")
        names = re.findall(r"^  (\w+)", top.partition("Commands:")[2].partition("\n\n")[0], re.MULTILINE)
        commands = [[], *([name] for name in names if name != "help")]
        pages = {" ".join(["flockline", *it]): _output(str(self.binary), *it, "--help") for it in commands}
        # Clap calls the command by its file's name.
        return "".join(f"$ {it}\n{page}\n" for it, page in pages.items()).replace(
            self.binary.name, "flockline"
        )

    def _write(self, name: str, content: bytes) -> None:
        (self.out / name).parent.mkdir(exist_ok=True)
        (self.out / name).write_bytes(gzip.compress(content, mtime=0))


def _output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the release's `flockline`")
    parser.add_argument("checkout", type=Path, help="the source that it was built from")
    parser.add_argument("--name", help="of the new folder [default: the version of the release's formats]")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="flockline-") as scratch:
        data, out = Path(scratch, "data"), Path(scratch, "out")
        data.mkdir()
        out.mkdir()
        Recorder(arguments.binary.resolve(), data, out).record(arguments.checkout)
        with gzip.open(out / "export.jsonl.gz") as export:
            kept = KEPT / (arguments.name or str(json.loads(export.readline())["flockline_export"]))
        if kept.exists():
            sys.exit(f"{kept} exists, and a kept release is never recorded again. Choose another --name.")
        shutil.copytree(out, kept)
    print(f"recorded {kept}")


if __name__ == "__main__":
    main()
