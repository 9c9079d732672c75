"""What differs from one run to the next is recorded as a hole, which `holes.rs` fills again.

`{{id 3}}` and `{{token 4}}` stand for one value throughout a session. `{{time}}` and `{{any}}` do not.
"""

import re
from datetime import datetime, timedelta
from typing import Any

ID = re.compile(r"(?<!\d)\d{19}(?!\d)")
TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z")
TICKET_URL = re.compile(r"^ws://.*\?ticket=(\w+)$")
GENERATED_USERNAME = re.compile(r"^user\d{11}$")
TOKENS = {"next_token", "sync_token"}


class Holes:
    def __init__(self, old_ids: set[str], start: datetime) -> None:
        self._old_ids, self._start = set(old_ids), start
        self._values: dict[str, str] = {}
        self._new_ids: dict[str, str] = {}

    def fill(self, text: str) -> str:
        """An id that a request spells out is not a new one."""
        self._old_ids.update(ID.findall(text))
        return re.sub(r"\{\{\w+ \d+\}\}", lambda hole: self._values[hole[0]], text)

    def punch(self, value: Any, name: str = "") -> Any:
        match value:
            case dict():
                return {key: self.punch(item, key) for key, item in value.items()}
            case list():
                return [self.punch(item) for item in value]
            case str() if name in TOKENS:
                return self._hole("token", value)
            case str() if name == "now":
                return "{{any}}"
            case str():
                text = TIME.sub(self._punch_time, ID.sub(self._punch_id, value))
                text = TICKET_URL.sub(lambda url: "{{any}}?ticket=" + self._hole("token", url[1]), text)
                return GENERATED_USERNAME.sub("user{{any}}", text)
            case _:
                return value

    def _hole(self, kind: str, value: str) -> str:
        hole = f"{{{{{kind} {len(self._values)}}}}}"
        self._values[hole] = value
        return hole

    def _punch_id(self, found: re.Match[str]) -> str:
        if found[0] not in self._old_ids and found[0] not in self._new_ids:
            self._new_ids[found[0]] = self._hole("id", found[0])
        return self._new_ids.get(found[0], found[0])

    def _punch_time(self, found: re.Match[str]) -> str:
        is_new = timedelta(0) <= datetime.fromisoformat(found[0]) - self._start < timedelta(hours=1)
        return "{{time}}" if is_new else found[0]
