"""`results.jsonl`: one record a line, appended as each task ends."""

import json
import os
from pathlib import Path

from csp_vs.errors import InputError
from csp_vs.experiments.outcome import Record

FORMAT = 1
#: How each record starts. It tells a line that was cut short from somebody else's text.
_OPENING = b'{"format": 1, "id": "'


def read_records(path: Path) -> list[Record]:
    """A last line that a killed run left unfinished is not a record."""
    records = []
    lines = path.read_bytes().split(b"\n") if path.exists() else [b""]
    for number, line in enumerate(lines, 1):
        try:
            record = json.loads(line)
            known = record["format"] == FORMAT and "id" in record
        except (ValueError, TypeError, KeyError):
            unfinished = number == len(lines) and _OPENING.startswith(line[: len(_OPENING)])
            if unfinished or not line.strip():
                continue
            known = False
        if not known:
            raise InputError(f"{path}: line {number} is not a record of format {FORMAT}")
        records.append(record)
    return records


def append_record(path: Path, record: Record) -> None:
    with open(path, "a", encoding="utf-8") as file:
        file.write(json.dumps(record) + "\n")
        file.flush()
        os.fsync(file.fileno())
