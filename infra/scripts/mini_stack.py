"""Runs MiniStack, an emulator of AWS that others wrote, on loopback and with IAM enforced."""

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from harness import WITHOUT_AWS, free_port, wait_for_port
from local_stack import CheckError


@dataclass(frozen=True)
class MiniStack:
    address: str

    @property
    def environment(self) -> dict[str, str]:
        """Leads any AWS client here. `test` is the key of MiniStack's root user."""
        root = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}
        return WITHOUT_AWS | root | {"AWS_ENDPOINT_URL": f"http://{self.address}"}

    def api_url(self, api_id: str) -> str:
        return f"http://{self.address}/_aws/execute-api/{api_id}"

    def rehost(self, template: str) -> str:
        """MiniStack lets `AWS::URLSuffix` be Amazon's real domain, which would send the sockets there."""
        socket_host = r"(ws|http)s://(\$\{SocketApi\})\.execute-api\.\$\{AWS::Region\}\.\$\{AWS::URLSuffix\}"
        template = re.sub(socket_host, rf"\1://{self.address}/_aws/execute-api/\2", template)
        if re.search(r"\$\{SocketApi\}\S*URLSuffix", template):
            raise CheckError("a socket's URL still leads to AWS")
        return template

    @staticmethod
    def with_plain_caps(template: str) -> str:
        """MiniStack, unlike CloudFormation, leaves a parameter as text where a number is needed."""
        return re.sub(r"(MaximumConcurrency:)\s+Ref: \w+", r"\1 4", template)


@contextmanager
def ministack(program: str, scratch: Path) -> Iterator[MiniStack]:
    """Its log, which holds the functions' too, is shown if the body fails."""
    if not shutil.which(program):
        raise CheckError(f"{program} is missing: install requirements-ministack.txt in a venv of its own")
    port = free_port()
    aws = MiniStack(f"127.0.0.1:{port}")
    settings = {
        "AUTH": "true",
        "BIND_HOST": "127.0.0.1",
        "GATEWAY_PORT": str(port),
        "MINISTACK_HOST": "localhost",
        "LAMBDA_EXECUTOR": "local",
        "TMPDIR": str(scratch),
        # Each would listen on a port of its own.
        "IOT_MTLS_ENABLED": "0",
        "SFTP_ENABLED": "0",
    }
    log = scratch / "ministack.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [program], env=aws.environment | settings, stdout=output, stderr=output, start_new_session=True
        ) as process,
    ):
        try:
            wait_for_port(port)
            yield aws
        except CheckError:
            print(*log.read_text().splitlines()[-40:], sep="\n")
            raise
        finally:
            os.killpg(process.pid, signal.SIGKILL)  # The functions are its children.
