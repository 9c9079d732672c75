#!/usr/bin/env python3
"""Prints each built function's size, init time and peak memory under Lambda's runtime emulator. Linux only.

Run it with the Python that has the SAM CLI, which brings the emulator.
"""

import argparse
import io
import json
import os
import platform
import re
import signal
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import distribution
from pathlib import Path
from statistics import median
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from env_vars import env_vars
from harness import BINARY, ROOT, WITHOUT_AWS, free_port, home_event, logical_id, sample_event, wait_for_port
from local_stack import CheckError, Server, call, serve

COLD_STARTS = 5
MB = 1e6


@dataclass(frozen=True)
class Figures:
    zip_mb: float
    init_ms: float
    peak_mb: float

    def row(self, name: str) -> str:
        return f"| {name} | {self.zip_mb:.1f} | {self.init_ms:.0f} | {self.peak_mb:.0f} |"

    def is_under(self, other: "Figures") -> bool:
        return self.zip_mb < other.zip_mb and self.init_ms < other.init_ms and self.peak_mb < other.peak_mb


TARGET = Figures(zip_mb=10, init_ms=50, peak_mb=64)


def zipped_size(program: Path) -> int:
    archive = io.BytesIO()
    with ZipFile(archive, "w", ZIP_DEFLATED) as files:
        files.write(program, program.name)
    return archive.tell()


def cold_start(program: Path, variables: dict[str, str], events: Iterable[object]) -> tuple[float, int]:
    """Gives a new instance the events. Returns its init time in milliseconds and its peak memory in bytes."""
    architecture = "x86_64" if platform.machine() == "x86_64" else "arm64"
    emulator = distribution("aws-sam-cli").locate_file(f"samcli/local/rapid/aws-lambda-rie-{architecture}")
    port = free_port()
    command = [str(emulator), "--runtime-interface-emulator-address", f"127.0.0.1:{port}"]
    command += ["--runtime-api-address", f"127.0.0.1:{free_port()}", str(program)]
    with (
        TemporaryFile("w+") as log,
        subprocess.Popen(
            command, env=WITHOUT_AWS | variables, stdout=log, stderr=log, start_new_session=True
        ) as process,
    ):
        try:
            wait_for_port(port)
            for event in events:
                check(call(f"http://127.0.0.1:{port}/2015-03-31/functions/function/invocations", event))
            peak = stop_child(process.pid)
        finally:
            os.killpg(process.pid, signal.SIGKILL)
        log.seek(0)
        return number(r"INIT REPORT\(durationMs: ([\d.]+)", log.read()), peak


def stop_child(parent: int) -> int:
    """Returns its peak memory. The emulator's own figure is only the configured size."""
    lists = Path(f"/proc/{parent}/task").glob("*/children")
    [child] = [int(pid) for children in lists for pid in children.read_text().split()]
    status = Path(f"/proc/{child}/status").read_text()
    os.kill(child, signal.SIGKILL)
    return int(number(r"VmHWM:\s+(\d+) kB", status)) * 1024


def number(pattern: str, text: str) -> float:
    if not (found := re.search(pattern, text)):
        raise CheckError(f"no {pattern} in:\n{text}")
    return float(found[1])


def check(answer: Any) -> None:
    """A function that gives up early would look small."""
    fields = answer if isinstance(answer, dict) else {}
    if "errorMessage" in fields or fields.get("batchItemFailures") or fields.get("statusCode", 200) >= 400:
        raise CheckError(f"the invocation failed: {answer}")


def event_for(server: Server, function: str) -> Any:
    """The function's sample event, about an account, a tweet and a ticket that exist."""
    ada = server.sign_up("ada")
    tweet = server.call_as("ada", "/2/tweets", {"text": "Hello, measured world"})["data"]["id"]
    if function == "read-timeline":
        event = home_event("ada", ada)
    else:
        event = json.loads(json.dumps(sample_event(function)).replace(r"\"123\"", rf"\"{tweet}\""))
    if function == "push":
        event["queryStringParameters"]["ticket"] = server.ticket("ada")
    return event


def variables_of(server: Server) -> dict[str, str]:
    info = server.call("/local/info")
    # The samples come from no CloudFront.
    return dict(info["variables"] | env_vars(info)["Parameters"] | {"ORIGIN_SECRET": ""})


def measure(server: Server, function: str, program: Path) -> Figures:
    variables = variables_of(server)
    starts = [cold_start(program, variables, [event_for(server, function)]) for _ in range(COLD_STARTS)]
    inits, peaks = zip(*starts, strict=True)
    return Figures(zipped_size(program) / MB, median(inits), max(peaks) / MB)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that `sam build` filled")
    parser.add_argument("--binary", type=Path, default=BINARY, help="a `flockline`")
    arguments = parser.parse_args()
    functions = sorted(manifest.parent.name for manifest in ROOT.glob("functions/*/Cargo.toml"))

    print("| Function | Zip, MB | Init, ms | Peak memory, MB |\n|---|--:|--:|--:|")
    over = []
    try:
        with serve(arguments.binary) as server:
            server.call("/local/consumers", {"paused": True})  # The work is for the measured functions.
            for function in functions:
                program = arguments.build.resolve(strict=True) / logical_id(function) / "bootstrap"
                figures = measure(server, function, program)
                print(figures.row(f"`{function}`"), flush=True)
                if not figures.is_under(TARGET):
                    over.append(function)
    except (CheckError, OSError) as error:
        sys.exit(f"failed: {error}")
    print(TARGET.row("**Target: under**"))
    if over:
        sys.exit(f"over a target: {', '.join(over)}")


if __name__ == "__main__":
    main()
