"""Puts together a PDF page whose clusters of shapes, as in Hindi or Thai, are labelled with the letters they stand for.

PDFium reads these labels too, but it then adds spaces inside words and repeats syllables.
"""

import ctypes
from collections import defaultdict
from typing import Any


def labelled_text(page: Any, letters: Any) -> str | None:
    """The page's text in the order that it is drawn, or None if it has no such labels."""
    from pypdfium2 import raw

    shapes = [(shape, *_label(shape)) for shape in page.get_objects([raw.FPDF_PAGEOBJ_TEXT])]
    if not any(label for _, label, _ in shapes):
        return None
    unlabelled: dict[int | None, str] = defaultdict(str)
    for index in range(letters.count_chars()):
        if not raw.FPDFText_IsGenerated(letters, index):
            owner = _address(raw.FPDFText_GetTextObject(letters, index))
            unlabelled[owner] += chr(raw.FPDFText_GetUnicode(letters, index) or 0xFFFD)

    pieces, last_span, last_right, last_level = [], None, 0.0, 0.0
    for shape, label, span in shapes:
        left, _, right, _ = shape.get_bounds()
        matrix = shape.get_matrix()
        size = shape.get_font_size() * abs(matrix.d)
        if span is None or span != last_span:
            if abs(matrix.f - last_level) > 0.8 * size:
                pieces.append("\n")
                last_level, last_right = matrix.f, right
            elif left - last_right > 0.6 * size and pieces and not pieces[-1].endswith(" "):  # as between cells
                pieces.append(" ")
            pieces.append(label or unlabelled[_address(shape.raw)] or (" " if left == right else ""))
        last_span, last_right = span, max(right, last_right)
    return "".join(pieces)


def _label(shape: Any) -> tuple[str, int | None]:
    """The letters that a shape's cluster stands for, and what tells that cluster from the next."""
    from pypdfium2 import raw

    for index in range(raw.FPDFPageObj_CountMarks(shape)):
        mark, length = raw.FPDFPageObj_GetMark(shape, index), ctypes.c_ulong()
        if raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", None, 0, length):
            buffer = (ctypes.c_ubyte * length.value)()
            raw.FPDFPageObjMark_GetParamBlobValue(mark, b"ActualText", buffer, len(buffer), length)
            encoding = "utf-16" if bytes(buffer).startswith(b"\xfe\xff") else "utf-8-sig"
            return bytes(buffer).decode(encoding, errors="replace"), _address(mark)
    return "", None


def _address(handle: Any) -> int | None:
    return ctypes.cast(handle, ctypes.c_void_p).value
