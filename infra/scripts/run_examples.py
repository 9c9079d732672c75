#!/usr/bin/env python3
"""Runs the example commands of the README and of the guides, in turn on one server, as a reader would.

An example must succeed, and print whatever its `# prints:` comments say. Needs curl, tweepy and xdk.
"""

import argparse
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from harness import BINARY, ONLY_LOOPBACK, ROOT, WITHOUT_AWS
from local_stack import CheckError, Server, serve

PAGES = [
    "README.md",
    "docs/clients.md",
    "docs/existing-app.md",
    "docs/privacy.md",
    "docs/moderation.md",
    "docs/sources.md",
]
USUAL_URL = "http://127.0.0.1:8080"
START = "cargo run"
# Too slow to run twice, or meant for AWS. Each must stand in the file that does run it.
RUN_ELSEWHERE = {
    "cargo test --workspace": (".ci/run", "cargo test --workspace"),
    "pip install aws-sam-cli cargo-lambda": ("infra/scripts/requirements.txt", "cargo-lambda"),
    "sam build": ("infra/scripts/build_sam.sh", "sam build"),
    "sam deploy --guided": ("infra/scripts/prove_deploy.py", '"deploy"'),
}
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def code_in(page: Path, language: str) -> str:
    """A page's blocks in one language, joined, since a later one may use what an earlier one defined."""
    return "\n".join(re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE))


def split_commands(script: str) -> tuple[list[str], str]:
    """The options with which the script starts the server, and the lines that are to be run here."""
    options: list[str] = []
    kept = []
    for line in script.splitlines():
        command = line.partition(" #")[0].strip()
        if command.startswith(START):
            options = shlex.split(command.partition(" -- ")[2])
        elif command in RUN_ELSEWHERE:
            file, mark = RUN_ELSEWHERE[command]
            if mark not in (ROOT / file).read_text():
                raise CheckError(f"{file} no longer runs `{command}`")
        else:
            kept.append(line)
    return options, "\n".join(kept)


def run(language: str, code: str, binary: Path) -> int:
    """Gives how many promises about its output the code has kept."""
    path = f"{binary.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as folder:
        environment = WITHOUT_AWS | ONLY_LOOPBACK | {"PATH": path}
        command = [*INTERPRETERS[language], code]
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True, timeout=120
        )
    if result.returncode != 0:
        raise CheckError(
            f"its {language} ended with status {result.returncode}:\n{result.stdout}{result.stderr}"
        )
    output, promises = result.stdout, re.findall(r"# prints: (.+)", code)
    for promise in promises:
        # An ellipsis stands for anything. Each promise is looked for after the one before.
        found = re.search(".*?".join(map(re.escape, promise.split("…"))), output)
        if not found:
            raise CheckError(f"its {language} does not print {promise} in its turn:\n{result.stdout}")
        output = output[found.end() :]
    return len(promises)


def check(page: Path, server: Server, binary: Path) -> None:
    examples = {"sh": split_commands(code_in(page, "sh"))[1], "python": code_in(page, "python")}
    kept = sum(run(name, code.replace(USUAL_URL, server.url), binary) for name, code in examples.items())
    if kept == 0:
        raise CheckError("no example says what it prints")
    print(f"ok: it prints the {kept} things that it says")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--binary", type=Path, default=BINARY, help="a built `flockline`")
    binary = parser.parse_args().binary
    try:
        options, _ = split_commands(code_in(ROOT / "README.md", "sh"))
        with serve(binary, *options) as server:
            for page in PAGES:
                print(page, flush=True)
                check(ROOT / page, server, binary)
    except (CheckError, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
