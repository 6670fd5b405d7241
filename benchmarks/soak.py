"""The server's memory over ten minutes with 30 visitors, who leave and are replaced every minute."""

from pathlib import Path

from benchmarks.harness import serve
from benchmarks.load import room


def run(texts: dict[str, Path]) -> None:
    with serve(environment={"NGRAM_CORPORA": str(texts["alice"].parent)}) as server:
        for minute in range(1, 11):
            room(server, 30, 60, f"minute {minute}")
