"""Makes a base image for `sam local invoke` out of this Linux machine's own files, so that none is pulled."""

import io
import re
import shutil
import ssl
import subprocess
import tarfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

# What SAM runs while it adds its runtime emulator to the image.
_TOOLS = ["sh", "mv", "chmod"]


@contextmanager
def base_image(programs: list[Path]) -> Iterator[str]:
    """Yields the name of an image that can run `programs`, then removes it and what SAM built on it."""
    repository = f"flockline-base-{uuid4().hex[:8]}"
    _docker("import", "--change", "ENV PATH=/bin", "-", repository, stdin=_root_filesystem(programs))
    try:
        yield f"{repository}:latest"
    finally:
        tags = _docker("images", "--format", "{{.Repository}}:{{.Tag}}", repository).split()
        _docker("rmi", *tags)


def _root_filesystem(programs: list[Path]) -> bytes:
    files = {f"/bin/{tool}": shutil.which(tool) or tool for tool in _TOOLS}
    for program in [*files.values(), *map(str, programs)]:
        files |= {library: library for library in _libraries(program)}
    # The SDK loads root certificates even when it speaks plain HTTP.
    if certificates := ssl.get_default_verify_paths().cafile:
        files["/etc/ssl/certs/ca-certificates.crt"] = certificates

    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w", dereference=True) as tar:
        for inside, outside in files.items():
            tar.add(outside, arcname=inside)
    return archive.getvalue()


def _libraries(program: str) -> list[str]:
    listing = subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout
    return re.findall(r"(/\S+) \(0x", listing)


def _docker(*arguments: str, stdin: bytes | None = None) -> str:
    return subprocess.run(
        ["docker", *arguments], input=stdin, stdout=subprocess.PIPE, check=True
    ).stdout.decode()
