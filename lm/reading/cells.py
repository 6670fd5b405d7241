"""Tells what a cell holds, and what a column's name says about it."""

from enum import Enum, auto

import regex

Row = list[str]


class Kind(Enum):
    TEXT = auto()
    NUMBER = auto()
    TIME = auto()
    ADDRESS = auto()  # of mail, a web page, a computer or a telephone
    CODE = auto()


SHAPES = {
    Kind.ADDRESS: r"(?:[^@<>]{0,60}<)?[^\s@]+@[^\s@]+\.\w+>?(?:[,;] ?[^\s@]+@\S+)*"
    r"|(?:https?://|www\.)\S+(?:[,;] http\S+)*|@\w+|\d{1,3}(?:\.\d{1,3}){3}|\+\d[\d ()-]{7,}",
    Kind.TIME: r"(?:\p{L}{2,9}\.?,? ){0,2}"  # a weekday or a month
    r"(?:\d{1,4}[-/.年] ?(?:\d\d?|\p{L}{3})[-/.月] ?\d{1,4}日?|\d\d?:\d\d(?=:|$| ?[aApP][mM])"
    r"|\d\d?\.? \p{L}{3,9}\.?,? \d{4}|(?<=\p{L}\.? )\d\d?(?:,? \d{4}| \d\d:\d\d))"
    r"(?:[-+\d\s:.,/]|at|[aApP]\.? ?[mM]|[A-Z]{3,4}|[TZ]|午[前後]|[上下]午)*+",  # a time of day and its zone
    Kind.NUMBER: r"[-+(\p{Sc} ]*\.?\d[\d\s.,'’/-]*+(?:[eE][-+]?\d+)?[%)\p{Sc}]?|TRUE|FALSE|[Tt]rue|[Ff]alse",
    Kind.CODE: r"(?=.*\d)[A-Za-z0-9_.:#{}=+/-]+|R_\w{15}|\{\s*\".*\}",
}
SHAPE = regex.compile("|".join(f"(?P<{kind.name}>{shape})" for kind, shape in SHAPES.items()))
TEXT_NAMES = (
    "text|word|title|body|content|comment|review|sentence|message|tweet|answer|response|feedback"
    "|texte|texto|testo|tekst|wort|mot|palabra|palavra|parola|satz|frase|antwort|réponse|respuesta|kommentar"
    "|commentaire|comentario|текст|слово|ответ|文本|内容|评论|テキスト|本文|回答|単語|텍스트|내용|نص|النص"
)
PERSON_NAMES = (
    "(?:(?:first|last|full|given|family|your) ?)?name|surname|forename|author|pupil|student|respondent|sender"
    "|vorname|nachname|nom|prénom|nombre|apellido|nome|naam|имя|фамилия"
    "|姓名|名字|名前|氏名|이름|الاسم|नाम"
)
PRIVATE_NAMES = (
    "id|uu?id|guid|e-?mail|address|adresse|dirección|correo|courriel|user ?name|login|phone(?: number)?|telephone"
    "|post ?code|zip code|url|user ?agent|timestamp|password"
)
TEXT_NAME = regex.compile(rf"(?i)(?:[a-z]{{1,20}}[_.])?(?:{TEXT_NAMES})s?")
PERSON_NAME = regex.compile(
    rf"(?i)(?:[a-z]{{1,20}}[_.]|(?:pupil|student|recipient|what is) ?)?(?:{PERSON_NAMES})s?[?:]?"
)
PRIVATE_NAME = regex.compile(rf"(?:^|[\W_]|(?<=[a-z])(?=[A-Z]))(?i:{PRIVATE_NAMES})\W{{0,5}}$")
OTHER_NAME = regex.compile(r"(?i)(?:[a-z]{1,20}_)?(?:id|label|date|timestamp|rating|e-?mail(?: address)?)s?")
PROMPT = regex.compile(
    r"(?i)[?？؟]\W{0,5}(?:\([^()]*\)\W{0,5})?$|[:：]$"
    r"|^(?:Q?\d+[.):]? )?(?:please|describe|explain|tell us|write|list|give|share|enter)\s"
)
ADDRESSED = regex.compile(r"(?i)\b(?:your?|du|dein\w*|vous|votre|tu|tus|ты|вы)\b|[你您]|あなた")  # as a prompt is


def cell(row: Row, index: int) -> str:
    return row[index].strip() if index < len(row) else ""


def reach(row: Row) -> int:
    """The number of cells up to the last one that is filled."""
    return next((count for count in range(len(row), 0, -1) if row[count - 1].strip()), 0)


def kind_of(text: str) -> Kind:
    if shape := SHAPE.fullmatch(text[:300]):
        return Kind[shape.lastgroup or ""]
    return Kind.NUMBER if sum(map(str.isdigit, text[:200])) > sum(map(str.isalpha, text[:200])) else Kind.TEXT


def is_text(text: str) -> bool:
    return kind_of(text) is Kind.TEXT


def usual_kind(texts: list[str]) -> Kind:
    """What a column's filled cells hold. A third of them decide, since an answer may well be a number."""
    kinds = [kind_of(text) for text in texts[:: len(texts) // 60 + 1]]
    return next((kind for kind in (Kind.ADDRESS, Kind.TEXT) if 3 * kinds.count(kind) > len(kinds)), None) or max(
        Kind, key=kinds.count
    )


def is_familiar(name: str) -> bool:
    return len(name) < 50 and any(pattern.fullmatch(name) for pattern in (TEXT_NAME, PERSON_NAME, OTHER_NAME))
