"""A program that reads a PDF on standard input and writes the text of its pages, or a problem, as JSON.

It runs apart from the app because PDFium is not safe across threads, and unpacks a page whole, however large it
turns out. It imports nothing from `lm`, so that it starts quickly. Its argument is the limit on text, in bytes.
"""

import json
import sys
from contextlib import suppress

MAX_MEMORY = 2**30


def extract(data: bytes, limit: int) -> dict[str, object]:
    import pypdfium2

    try:
        document = pypdfium2.PdfDocument(data)
        pages, size = [], 0
        for page in document:
            pages.append(page.get_textpage().get_text_range())
            page.close()
            size += len(pages[-1].encode())
            projected = size * len(document) / len(pages)
            if size > limit / 25 and projected > limit:  # no need to read it all to know
                return {"problem": "large"}
    except pypdfium2.PdfiumError as error:
        locked = error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY)
        return {"problem": "locked" if locked else "damaged"}
    except MemoryError:
        return {"problem": "large"}
    return {"pages": pages}


def limit_memory() -> None:
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):  # the limit is lower already, or the system has none
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash must not write the document to disk
            resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))


if __name__ == "__main__":
    limit_memory()
    sys.stdout.write(json.dumps(extract(sys.stdin.buffer.read(), int(sys.argv[1]))))
