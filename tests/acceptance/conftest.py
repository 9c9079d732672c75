"""Other people's programs against `flockline serve`: a browser, X's client libraries and schemathesis."""

import socket
from ipaddress import ip_address
from pathlib import Path

import pytest

from harness import BINARY
from local_stack import serve


def pytest_addoption(parser):
    parser.addoption("--binary", type=Path, default=BINARY, help="a built flockline")


@pytest.fixture(scope="session")
def binary(request):
    return request.config.getoption("binary")


@pytest.fixture
def server(binary):
    with serve(binary) as running:
        yield running


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """A client that fell back on its default host would send its token to X."""
    resolve = socket.getaddrinfo

    def refuse_other_hosts(host, *rest, **options):
        assert ip_address(host).is_loopback
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", refuse_other_hosts)
    monkeypatch.setenv("no_proxy", "*")
