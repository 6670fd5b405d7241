"""Read a text's files into documents."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from itertools import accumulate

from lm.errors import InputError
from lm.reading import MAX_TEXT_BYTES, ChoiceError, Reading, ReadOptions, read_bytes, read_text
from ngram_explorer.state.groups import FileChoices
from ngram_explorer.storage.budget import NoRoomError, refused_as
from ngram_explorer.storage.cache import shared
from ngram_explorer.storage.sources import File, Source

AUTOMATIC = FileChoices()
SETTING_OF_OPTION = {option: option for option in vars(ReadOptions())} | {"by": "cut"}


@dataclass(frozen=True)
class Corpus:
    names: tuple[str, ...]  # of the files
    options: tuple[ReadOptions, ...]
    readings: tuple[Reading, ...]

    @property
    def documents(self) -> list[str]:
        if len(self.readings) == 1:
            return self.readings[0].documents
        return [document for reading in self.readings for document in reading.documents]

    @property
    def document_count(self) -> int:
        return sum(len(reading.documents) for reading in self.readings)

    @property
    def noun(self) -> str:
        """What one document is: "line", "sentence", "row" and so on."""
        cuts = {reading.by for reading in self.readings}
        return cuts.pop() if len(cuts) == 1 else "document"

    def place(self, document: int, offset: int) -> str:
        """Where a document stands in the person's own file."""
        starts = [0, *accumulate(len(reading.documents) for reading in self.readings)]
        at = bisect_right(starts, document) - 1
        place = self.readings[at].place(document - starts[at], offset)
        return f"{self.names[at]}, {place}" if len(self.readings) > 1 else place


def options_for(file: File, choices: FileChoices) -> ReadOptions:
    """What was chosen at upload, overruled by whatever is not automatic now."""
    given = {
        option: getattr(choices, setting)
        for option, setting in SETTING_OF_OPTION.items()
        if getattr(choices, setting) != getattr(AUTOMATIC, setting)
    }
    options = file.options
    if "sheet" in given:
        options = replace(options, header_row=None)
    if given.keys() & {"sheet", "separator", "header_row", "encoding"}:
        options = replace(options, column=None)
    return replace(options, **given)


@shared
def read_file(file: File, options: ReadOptions) -> Reading:
    try:
        with refused_as(f"Reading {file.name}", "Use a part of it."):
            data = file.load()
            return read_text(data.decode(), options) if file.pasted else read_bytes(data, file.name, options)
    except NoRoomError:
        raise
    except ChoiceError as error:
        raise ChoiceError(f"{file.name}: {error}", error.option, error.choices) from None
    except InputError as error:
        raise type(error)(f"{file.name}: {error}") from None


@shared
def _length(file: File, options: ReadOptions) -> int:
    return sum(map(len, read_file(file, options).documents))


def read(source: Source, choices: FileChoices = AUTOMATIC) -> Corpus:
    options = tuple(options_for(file, choices) for file in source.files)
    length = 0
    for length in accumulate(map(_length, source.files, options)):
        if length > MAX_TEXT_BYTES:
            raise InputError("These files hold more than 50 MB of text in all, which is the limit.")
    if length < 2:
        raise InputError(f"{source.title}: one character is too short to count a single pair.")
    return Corpus(tuple(file.name for file in source.files), options, tuple(map(read_file, source.files, options)))
