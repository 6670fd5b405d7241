"""Finds the ends of sentences, in any script that marks them.

>>> split_sentences("Mr. Finch counted 3.5 gulls. “Why?” she asked.")
['Mr. Finch counted 3.5 gulls.', '“Why?” she asked.']
"""

from functools import cache

import regex

# Abbreviations that a capital letter usually follows, and those that a number does.
TITLES = (
    "Mr Mrs Ms Messrs Dr Prof Rev Hon St Mt Capt Col Gen Lt Sgt Gov Sen Rep Mme Mlle MM Sr Sra Srta Dra Hr Fr "
    "vs cf viz bzw vgl ул им डॉ Hrn Frl sog ggf evtl inkl Mgr Ste Dña Ud Uds Lic Ing Sig Dott Avv Dhr Mevr dhr mevr "
    "проф акад тов"
)
REFERENCES = "no nos nr p pp vol ch chap fig eq sec art ca approx jan feb mar apr jun jul aug sep sept oct nov dec"
# German writes an ordinal with a stop: "am 3. Oktober", "im 19. Jahrhundert".
AFTER_ORDINALS = (
    "Januar Jänner Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhunderts?"
)
BEFORE_ORDINALS = "im vom zum zur beim der dem des ihrem seinem"
SPEECH_VERBS = "said asked cried shouted called replied answered whispered exclaimed yelled muttered added"

STOP = r"[\p{Sentence_Terminal}…།]"
CLOSER = r"""[\p{Close_Punctuation}\p{Final_Punctuation}"'_*]"""
OPENER = r"""[\p{Open_Punctuation}\p{Initial_Punctuation}"'_*]"""
CLOSERS = rf"(?:{CLOSER}|[“‘«]|\s»(?!\S))*+"  # German closes a quotation with “ or «; French puts a space before »
ENDS_SENTENCE = regex.compile(rf"{STOP}{CLOSERS}$")


def ends_sentence(line: str) -> bool:
    return ENDS_SENTENCE.search(line[-8:]) is not None


def split_sentences(paragraph: str) -> list[str]:
    """The sentences of a stripped paragraph. Only the spaces between them are lost."""
    sentences = []
    start = 0
    for boundary in _boundary(capitals=not paragraph.islower()).finditer(paragraph):
        end = boundary.end()
        sentences.append(paragraph[start:end].strip())
        start = end
    if start < len(paragraph):
        sentences.append(paragraph[start:].lstrip())
    return sentences


@cache
def _boundary(capitals: bool) -> regex.Pattern[str]:
    """Matches from a sentence's last stop to the next sentence. In text with capitals, none starts in lower case."""
    not_lower_case = rf"(?!{OPENER}{{0,3}}\p{{Lowercase_Letter}})" if capitals else ""
    return regex.compile(
        rf"""{STOP} (?!{STOP}) (?:
            (?<=[。！？｡]) {CLOSER}*+ (?!{STOP}|(?<=[」』])[とっ]) \s*+    # Chinese and Japanese need no space
          | (?<=[^\x00-\u058f…]|\p{{Han}}[!?]) (?=\p{{Letter}})          # nor does a stop that has no other use
          | {CLOSERS} (?!(?<=\.)(?:
                (?<=\b(?:{TITLES.replace(" ", "|")})\.)
              | (?<=(?<![\w'’])[\p{{Lu}}--I]\.)                          # an initial, but not "said I."
              | (?<=\b\p{{Letter}}\.\p{{Letter}}\.)(?<![ap]\.m\.)        # U.S., e.g.
              | (?<=^(?:\d{{1,3}}|[IVX]{{1,5}})\.)                       # the number of a list item
              | (?=\s\d)(?<=\b(?i:{REFERENCES.replace(" ", "|")})\.)
              | (?<=\b\d\d?\.)(?=\s(?:{AFTER_ORDINALS.replace(" ", "|")})\b)
              | (?<=\b(?i:{BEFORE_ORDINALS.replace(" ", "|")})\s\d{{1,3}}\.)
            )) (?!(?<=[!?][”’]|!")\s\p{{Lu}}\w*\s(?:{SPEECH_VERBS.replace(" ", "|")})\b)  # “Stop!” Ann cried.
            \s++ (?!{STOP}) {not_lower_case}
        )""",
        regex.VERBOSE | regex.VERSION1,
    )
