"""An upload on its way in: it is read, its close guesses are put to the visitor, and only then is it kept and used."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

from lm.errors import InputError
from lm.reading import ChoiceError, Choices, Reading, ReadOptions
from ngram_explorer.results.corpus import SETTING_OF_OPTION, options_for, read, read_file
from ngram_explorer.state.changes import apply
from ngram_explorer.state.groups import MOST_AUTHORS
from ngram_explorer.state.settings import DEFAULTS, Changes
from ngram_explorer.storage.sources import File, Source
from ngram_explorer.visit import Visit


class Role(StrEnum):
    CORPUS = "corpus"
    HELD_OUT = "held_out"
    AUTHORS = "authors"


@dataclass(frozen=True)
class Attempt:
    """A file under some options: its reading, or a refusal that other options could mend."""

    reading: Reading | None
    refusal: str
    choices: Choices
    in_doubt: tuple[str, ...]  # the settings that would settle it

    @classmethod
    def of(cls, file: File, options: ReadOptions) -> "Attempt":
        try:
            reading = read_file(file, options)
        except ChoiceError as error:
            return cls(None, str(error), error.choices, (SETTING_OF_OPTION[error.option],))
        return cls(reading, "", reading.choices, tuple(SETTING_OF_OPTION[each.option] for each in reading.questions))


class FileCheck:
    """The visitor's choices for one file that is in doubt."""

    def __init__(self, file: File) -> None:
        self.file, self.settings = file, DEFAULTS
        self.first = self.attempt

    def change(self, changes: Changes) -> None:
        self.settings = apply(self.settings, changes)

    @property
    def attempt(self) -> Attempt:
        return Attempt.of(self.file, options_for(self.file, self.settings.reading))

    def settled(self) -> File:
        """A guess that was shown and accepted is a choice from now on."""
        options = options_for(self.file, self.settings.reading)
        reading = read_file(self.file, options)
        accepted: dict[str, Any] = {each.option: getattr(reading, each.option, None) for each in reading.questions}
        return replace(self.file, options=replace(options, **accepted))


def _suits_characters(reading: Reading) -> bool:
    """Text with few spaces, or a list of single words such as names."""
    some = reading.documents[:1000]
    return reading.suggested_unit == "char" or 10 * sum(len(each.split()) > 1 for each in some) < len(some)


class Arrival:
    def __init__(self, source: Source, role: Role) -> None:
        """If any file cannot be read whatever is chosen, InputError refuses them all."""
        self.source, self.role = source, role
        self.checks = [FileCheck(file) for file in source.files]
        self.doubtful = [check for check in self.checks if check.first.in_doubt]

    def accept(self, visit: Visit) -> None:
        source = replace(self.source, files=tuple(check.settled() for check in self.checks))
        corpus = read(source)
        if self.role is Role.HELD_OUT:
            visit.change({"held_out": visit.visitor.keep(source)})
        elif self.role is Role.AUTHORS:
            others = self._other_authors(visit)
            visit.change({"authors": "|".join([*others, visit.visitor.keep(source)])})
        else:
            visit.change({"corpus": visit.visitor.keep(source)})
            if any(map(_suits_characters, corpus.readings)):
                visit.change({"unit": "char"})

    def _other_authors(self, visit: Visit) -> list[str]:
        """One file joins the authors that the visitor has chosen. Several, or the first, replace them."""
        attribution, files = visit.settings.attribution, len(self.source.files)
        others = attribution.keys if files == 1 and attribution.authors != DEFAULTS.attribution.authors else []
        if len(others) + files > MOST_AUTHORS:
            raise InputError(f"There can be at most {MOST_AUTHORS} authors.")
        return others
