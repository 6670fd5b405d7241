"""Right-to-left text: a passage of it runs from the right, and a quotation of it leaves its sentence in order."""

import regex

_LETTER = r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]"
_RUN = regex.compile(rf"{_LETTER}(?:[\p{{M}}\p{{Cf}}]|[ ␣]*{_LETTER})*")
_LETTERS, _OTHER_LETTERS = regex.compile(_LETTER), regex.compile(r"⟨\w+⟩(*SKIP)(*FAIL)|\p{Bidi_Class=L}")


def runs_from_the_right(text: str) -> bool:
    letters = 0 if text.isascii() else len(_LETTERS.findall(text))
    return letters > 0 and letters > len(_OTHER_LETTERS.findall(text))


def isolated(sentence: str) -> str:
    """Otherwise the browser would swap the two words of P(one | other)."""
    return (
        sentence
        if sentence.isascii()
        else _RUN.sub("\N{RIGHT-TO-LEFT ISOLATE}\\g<0>\N{POP DIRECTIONAL ISOLATE}", sentence)
    )
