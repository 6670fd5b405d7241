"""The texts that the benchmarks run on. None is kept in the repository."""

import gzip
import os
import shutil
from pathlib import Path

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")  # Debian's dict-gcide: 40 MB of English


def gather(folder: Path) -> dict[str, Path]:
    """Put the texts in a folder, and return them by name."""
    if "NGRAM_TEST_CORPORA" not in os.environ:
        raise SystemExit("Set NGRAM_TEST_CORPORA to the folder of public texts; see docs/development.md.")
    for name in ("alice", "frankenstein", "shakespeare", "war-and-peace"):
        shutil.copyfile(Path(os.environ["NGRAM_TEST_CORPORA"]) / f"{name}.txt", folder / f"{name}.txt")
    if GCIDE.exists():
        dictionary = gzip.decompress(GCIDE.read_bytes()).decode("ascii", errors="ignore")
        (folder / "gcide.txt").write_text(dictionary)
        (folder / "gcide-4mb.txt").write_text(dictionary[: len(dictionary) // 10])
    else:
        print("Debian's dict-gcide is not installed, so the 4 MB and 40 MB runs are left out.")
    return {path.stem: path for path in folder.glob("*.txt")}
