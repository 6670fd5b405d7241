"""Reads the text of a PDF, leaving out what is printed on every page."""

import json
import re
import subprocess
import sys
import threading
from collections import Counter
from itertools import accumulate, chain

from lm.errors import InputError
from lm.reading import pdf_worker
from lm.reading.limits import LARGE_TEXT, MAX_TEXT_BYTES
from lm.reading.places import Text
from lm.reading.results import counted

TIME_LIMIT = 60  # seconds
WORKERS = threading.BoundedSemaphore(2)  # a class uploading at once must not start thirty processes
PROBLEMS = {
    "large": LARGE_TEXT,
    "locked": "The PDF is protected by a password. Save or print a copy without one.",
    "damaged": "The file is damaged, or is not the PDF that its name says. Download or export it again.",
}
HYPHENATED = re.compile(r"[\x02\ufffe](\S*)\s*")  # PDFium marks the hyphen, and runs the two lines together
INVISIBLE = dict.fromkeys(map(ord, "\0\x02\ufffe\N{SOFT HYPHEN}"))
LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
NUMBER = re.compile(r"\d+")


def pdf_text(data: bytes, notes: list[str]) -> Text:
    texts = _page_texts(data)
    pages = list(map(_lines, texts))
    if not any(pages):
        raise InputError(
            "The PDF has no text, so it is probably a scan: pictures of pages. Run it through text recognition (OCR) "
            "first, or use the document that it was made from."
        )
    if textless := pages.count([]):
        notes.append(f"Found no text on {counted(textless, 'page')} of {len(texts):,}, which may be blank or scanned.")
    if hyphens := sum(len(HYPHENATED.findall(text)) for text in texts):
        notes.append(f"Removed {counted(hyphens, 'hyphen')} from the ends of lines.")
    if dropped := sum(_drop_running_lines(pages, edge) for edge in (0, 0, -1, -1)):  # two lines at each edge
        notes.append(f"Left out {counted(dropped, 'line')} of page numbers, running headers and footers.")
    notes.append("A PDF does not record paragraphs or the order of columns, so check the preview.")
    return Text("\n".join(chain(*pages)), "page", list(accumulate(map(len, pages[:-1]), initial=0)))


def _page_texts(data: bytes) -> list[str]:
    command = [sys.executable, "-P", pdf_worker.__file__, str(MAX_TEXT_BYTES)]
    try:
        with WORKERS:
            worker = subprocess.run(command, input=data, capture_output=True, timeout=TIME_LIMIT, check=False)
    except subprocess.TimeoutExpired:
        raise InputError(f"The PDF takes over {TIME_LIMIT} seconds to read. Save its text as a .txt file.") from None
    if worker.returncode == 1:  # Python's own failure, such as a missing package
        raise RuntimeError(f"The PDF reader failed:\n{worker.stderr.decode(errors='replace')}")
    if worker.returncode:  # PDFium aborts when it runs out of memory
        raise InputError("The PDF unpacks to more than the memory limit, or is damaged. Save its text as a .txt file.")
    answer = json.loads(worker.stdout)
    if problem := answer.get("problem"):
        raise InputError(PROBLEMS[problem])
    pages: list[str] = answer["pages"]
    return pages


def _lines(page: str) -> list[str]:
    return HYPHENATED.sub(r"\1\n", page).translate(INVISIBLE | LIGATURES).strip().splitlines()


def _drop_running_lines(pages: list[list[str]], edge: int) -> int:
    """Remove first (0) or last (-1) lines that many pages share but for a number, and tell how many went."""
    candidates = [(page, NUMBER.sub("0", page[edge].strip())) for page in pages if len(page) > 1]
    shared = Counter(shape for _, shape in candidates)
    needed = max(3, sum(map(bool, pages)) / 3)  # left and right pages often have different headers
    running = [page for page, shape in candidates if shared[shape] >= needed or (shape == "0" and shared[shape] > 1)]
    for page in running:
        del page[edge]
    return len(running)
