#!/usr/bin/env python3
"""Deploys what `sam build` made to MiniStack, operates the stack there, and updates it."""

import argparse
import json
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from harness import BINARY, BUILD, expect
from local_stack import CheckError
from mini_stack import MiniStack, ministack

STACK = "flock"


@dataclass(frozen=True)
class Operator:
    """Runs the commands that the manual gives, in a scratch folder, where SAM finds no saved settings."""

    aws: MiniStack
    binary: Path
    template: Path
    scratch: Path

    def run(self, *command: str | Path) -> str:
        run = subprocess.run(
            command, cwd=self.scratch, env=self.aws.environment, capture_output=True, text=True, timeout=600
        )
        if run.returncode != 0:
            raise CheckError(
                f"`{' '.join(map(str, command))}` failed:\n{run.stdout[-1000:]}{run.stderr[-2000:]}"
            )
        return run.stdout

    def flockline(self, *arguments: str) -> str:
        return self.run(self.binary, *arguments, "--stack", STACK)

    def deploy(self, *parameters: str) -> str:
        """Returns the address of the API."""
        options = ["--stack-name", STACK, "--resolve-s3", "--capabilities", "CAPABILITY_IAM"]
        options += ["--no-confirm-changeset", "--parameter-overrides", *parameters]
        report = self.run("sam", "deploy", "--template-file", self.template, *options)
        if not (api := re.search(r"Key +ApiUrl\b.*?Value +\w+://(\w+)", report, re.DOTALL)):
            raise CheckError(f"`sam deploy` printed no ApiUrl:\n{report[-4000:]}")
        return self.aws.api_url(api[1])

    def smoke(self, api: str) -> str:
        report = self.flockline("smoke", "--api", api)
        print(report, end="", flush=True)
        return report

    def export(self, name: str) -> list[Any]:
        self.flockline("export", name, "--account", "ada")
        return [json.loads(line) for line in (self.scratch / name).read_text().splitlines()]


def prove(operator: Operator) -> None:
    # `sam deploy --guided` makes everyone type a secret, with CloudFront or without.
    api = operator.deploy("AlarmEmail=operator@example.com", "OriginSecret=typed-at-the-prompt")
    print("ok: the stack is created", flush=True)
    operator.smoke(api)

    operator.flockline("pause", "ingest")
    expect("status shows a paused consumer", "paused: ingest" in operator.flockline("status"), True)
    operator.flockline("resume", "ingest")
    expect("and then none", "paused: none" in operator.flockline("status"), True)

    (operator.scratch / "follows.txt").write_text("ada ben\n")
    (operator.scratch / "posts.jsonl").write_text('{"author": "ada", "text": "A made-up post to keep"}\n')
    operator.flockline("import", "--follows", "follows.txt", "--posts", "posts.jsonl")
    before = operator.export("before.jsonl")
    expect("export has what import brought", "A made-up post to keep" in json.dumps(before), True)

    operator.flockline("export", "all.jsonl")
    for command in ["import --export all.jsonl", "rebuild --all", "reindex", "redrive"]:
        print(f"ok: {command}: {operator.flockline(*command.split()).strip()}", flush=True)

    changes = ["MaxTweetLength=500", "WarmWriteUnits=8000", "Uploads=on"]
    expect("an update keeps the address", operator.deploy(*changes), api)
    expect("and the data", operator.export("after.jsonl"), before)
    expect("and it now takes pictures", "ok: upload a picture" in operator.smoke(api), True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY, help="a `flockline`")
    parser.add_argument("--build", type=Path, default=BUILD, help="the folder that `sam build` filled")
    parser.add_argument("--ministack", default="ministack", help="MiniStack's command")
    arguments = parser.parse_args()
    built = arguments.build.resolve() / "template.yaml"
    if not built.exists():
        sys.exit("nothing is built: run `sam build` first")

    try:
        with TemporaryDirectory() as scratch, ministack(arguments.ministack, Path(scratch)) as aws:
            template = built.with_name("ministack.yaml")  # Beside it, because its paths are relative.
            template.write_text(aws.with_plain_caps(aws.rehost(built.read_text())))
            prove(Operator(aws, arguments.binary.resolve(), template, Path(scratch)))
    except (CheckError, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
