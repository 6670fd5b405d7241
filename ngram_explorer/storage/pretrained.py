"""The record of the transformer that the host has added. Reading it needs neither PyTorch nor a network."""

import functools
import json
import os
from dataclasses import asdict, dataclass
from pathlib import Path

import platformdirs

from lm.neural.card import Card


@dataclass(frozen=True)
class Installed:
    card: Card
    is_open: bool  # anyone may prompt it, not only the host


def _record() -> Path:
    place = os.environ.get("NGRAM_TRANSFORMER") or platformdirs.user_data_dir("ngram-explorer", appauthor=False)
    return Path(place).expanduser() / "transformer.json"


def installed() -> Installed | None:
    """A change to the record takes effect at once."""
    try:
        return _read(_record(), _record().stat().st_mtime_ns)
    except OSError:
        return None


@functools.lru_cache(maxsize=1)
def _read(record: Path, changed: int) -> Installed | None:
    try:
        values = json.loads(record.read_text(encoding="utf-8"))
        return Installed(**values | {"card": Card(**values["card"] | {"ends": tuple(values["card"]["ends"])})})
    except (ValueError, TypeError, KeyError):  # a damaged record; adding the transformer again mends it
        return None


def record(transformer: Installed | None) -> None:
    if transformer is None:
        _record().unlink(missing_ok=True)
        return
    _record().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = _record().with_suffix(".new")
    draft.write_text(json.dumps(asdict(transformer)), encoding="utf-8")
    draft.replace(_record())
