#!/usr/bin/env python3
"""Runs the examples of the README and of the manual as a reader would, each page on a stack of its own.

Blocks marked `sh` and `python` are run. They must succeed, and print what their `# prints:` comments and the
`output` blocks after them say. Blocks marked `bash` are not run: they need AWS, Docker or a long build.
Needs curl, jq, sqlite3, tweepy and xdk.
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
from local_stack import CheckError, serve

# The pages about the benchmarks and the web page show commands that other checks run.
PAGES = ["README.md", "docs/guides/*.md", "docs/reference/*.md", "docs/import.md"]
USUAL_URL = "http://127.0.0.1:8080"
START = "cargo run"
# Too slow to run twice, or meant for AWS. Each must stand in the file that does run it.
RUN_ELSEWHERE = {
    "cargo test --workspace": (".ci/run", "cargo test --workspace"),
    "pip install aws-sam-cli cargo-lambda": ("infra/scripts/requirements.txt", "cargo-lambda"),
    "sam build": ("infra/scripts/build_sam.sh", "sam build"),
    "sam deploy --guided": ("infra/scripts/prove_deploy.py", '"deploy"'),
}
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-u", "-c"]}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.DOTALL | re.MULTILINE)


def code_in(page: Path, language: str) -> str:
    """A page's blocks in one language, joined, since a later one may use what an earlier one defined."""
    code, is_wanted = [], False
    for kind, text in BLOCK.findall(page.read_text()):
        if kind != "output":
            is_wanted = kind == language
        if is_wanted:
            code.append(re.sub(r"(?m)^(?=.)", "# prints: ", text) if kind == "output" else text)
    return "\n".join(code)


def split_commands(script: str) -> tuple[list[str], str]:
    """The options with which the script starts the server, and the lines that are to be run here."""
    options: list[str] = []
    kept = []
    for line in script.splitlines():
        command = line.partition(" #")[0].strip()
        if command.startswith(START):
            # The server here has a scratch folder, which is as empty.
            options = [it for it in shlex.split(command.partition(" -- ")[2]) if it != "--memory"]
        elif command in RUN_ELSEWHERE:
            file, mark = RUN_ELSEWHERE[command]
            if mark not in (ROOT / file).read_text():
                raise CheckError(f"{file} no longer runs `{command}`")
        else:
            kept.append(line)
    return options, "\n".join(kept)


def run(language: str, code: str, binary: Path, url: str) -> str:
    """Gives what it printed."""
    path = f"{binary.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as folder:
        # A reader is at the repository's root.
        for name in ("docs", "infra"):
            Path(folder, name).symlink_to(ROOT / name)
        result = subprocess.run(
            [*INTERPRETERS[language], code.replace(USUAL_URL, url)],
            cwd=folder,
            env=WITHOUT_AWS | ONLY_LOOPBACK | {"PATH": path, "FLOCKLINE_URL": url},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=120,
        )
    if result.returncode != 0:
        raise CheckError(f"its {language} ended with status {result.returncode}:\n{result.stdout}")
    return result.stdout


def promises_kept(code: str, output: str) -> int:
    rest, promises = output, re.findall(r"# prints: (.+)", code)
    for promise in promises:
        # An ellipsis stands for anything on its line. Each promise is looked for after the one before.
        found = re.search(".*?".join(map(re.escape, promise.split("…"))), rest)
        if not found:
            raise CheckError(f"it does not print {promise} in its turn:\n{output}")
        rest = rest[found.end() :]
    return len(promises)


def check(page: Path, binary: Path) -> None:
    options, script = split_commands(code_in(page, "sh"))
    examples = {"sh": script, "python": code_in(page, "python")}
    if not any(examples.values()):
        return
    print(os.path.relpath(page, ROOT), flush=True)
    with serve(binary, *options) as server:
        kept = sum(
            promises_kept(code, run(name, code, binary, server.url)) for name, code in examples.items()
        )
    if kept == 0:
        raise CheckError("no example says what it prints")
    print(f"ok: it prints the {kept} things that it says")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="*", help="only these")
    parser.add_argument("--binary", type=Path, default=BINARY, help="a built `flockline`")
    arguments = parser.parse_args()
    try:
        for page in arguments.pages or [page for pattern in PAGES for page in sorted(ROOT.glob(pattern))]:
            check(page, arguments.binary)
    except (CheckError, OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"failed: {error}")


if __name__ == "__main__":
    main()
