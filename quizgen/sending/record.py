"""The record of what was sent from a run: a line of JSON for each step, only ever added to."""

import json
import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from quizgen.errors import cannot_write
from quizgen.sending.parcels import Contents, Parcel

SENT = "sent.jsonl"
UNSURE = "the server broke off before it confirmed the mail, which may have arrived"


@dataclass(frozen=True)
class SendingLog:
    home: Path
    what: Contents
    to: str

    def add(self, *parcels: Parcel) -> None:
        """Put the parcels' states on the disk before returning."""
        time = datetime.now().astimezone().isoformat(timespec="seconds")
        common = {"time": time, "what": self.what, "to": self.to}
        lines = [
            json.dumps(
                common
                | {"id": each.student.id, "address": each.address, "digest": each.digest}
                | {"status": each.status, "reason": each.reason}
            )
            for each in parcels
        ]
        try:
            with (self.home / SENT).open("a", encoding="utf-8") as file:
                # Each starts a line, so that one which a crash cut short spoils no other.
                file.write("".join(f"\n{line}" for line in lines))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise cannot_write(self.home / SENT, error) from None

    def without_repeats(self, parcels: Sequence[Parcel], again: Collection[str]) -> list[Parcel]:
        """Return the parcels, holding back those that were mailed, but for the ids `again`."""
        path, last = self.home / SENT, dict[tuple[str, str, str], str]()
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(ValueError, KeyError, TypeError):
                step = json.loads(line)
                key = (step["id"], step["address"].lower(), step["digest"])
                if step["to"] == "mail" and last.get(key) != "sent":
                    last[key] = step["status"]
        found = []
        for each in parcels:
            status = last.get((each.student.id, each.address.lower(), each.digest))
            if each.status == "ready" and each.student.id not in again:
                if status == "sent":
                    each = replace(each, status="sent before")
                elif status == "unsure":
                    each = replace(each, status="unsure", reason=UNSURE)
            found.append(each)
        return found
