"""As much of a WebSocket client as short text frames need, so that the recorder needs no library."""

import json
import socket
from typing import Any
from urllib.parse import urlsplit

from local_stack import CheckError

FINAL_TEXT = 0x81
MASKED_WITH_ZEROS = 0x80, bytes(4)


class WebSocket:
    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        self._socket = socket.create_connection((parts.hostname, parts.port or 80), timeout=60)
        self._incoming = self._socket.makefile("rb")
        self._socket.sendall(
            f"GET {parts.path or '/'}?{parts.query} HTTP/1.1\r\nhost: {parts.netloc}\r\n"
            "upgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-version: 13\r\n"
            "sec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
        )
        self.status = int(self._incoming.readline().split()[1])
        while self._incoming.readline().strip():
            pass

    def send(self, text: str) -> None:
        payload, (masked, mask) = text.encode(), MASKED_WITH_ZEROS
        size = len(payload)
        length = bytes([masked | size]) if size < 126 else bytes([masked | 126]) + size.to_bytes(2)
        self._socket.sendall(bytes([FINAL_TEXT]) + length + mask + payload)

    def events(self) -> list[Any]:
        """All that has been pushed so far. A pong marks the end."""
        self.send('{"action": "ping"}')
        return list(iter(self._receive, {"type": "pong"}))

    def _receive(self) -> Any:
        kind, size = self._incoming.read(2)
        if kind != FINAL_TEXT:
            raise CheckError(f"the socket sent a frame of kind {kind:#x}")
        if size >= 126:
            size = int.from_bytes(self._incoming.read(2 if size == 126 else 8))
        return json.loads(self._incoming.read(size))
