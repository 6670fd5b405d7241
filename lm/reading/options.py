"""What a reader can be told, and the refusal that telling it something else could mend."""

from dataclasses import dataclass

from lm.errors import InputError

CUTS = ("line", "sentence", "paragraph", "file")


@dataclass(frozen=True)
class Choices:
    """What can be chosen for one file."""

    options: tuple[str, ...]  # the fields of ReadOptions that apply to it
    columns: tuple[str, ...] = ()
    sheets: tuple[str, ...] = ()


class ChoiceError(InputError):
    """A refusal that other `ReadOptions` could mend. `option` is the field most likely at fault."""

    def __init__(self, message: str, option: str, choices: Choices | None = None) -> None:
        super().__init__(message)
        self.option = option
        self.choices = choices or Choices((option,))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self), self.option, self.choices)


@dataclass(frozen=True)
class ReadOptions:
    """How to read a file. Whatever is None is worked out from the file; what does not apply to it is ignored."""

    by: str | None = None  # one of CUTS; a table is always cut by row
    encoding: str | None = None
    column: str | None = None
    separator: str | None = None
    sheet: str | None = None
    header_row: int | None = None  # counted from 1; 0 means that there is no header
    join_lines: bool = True  # undo hard wrapping when cutting by sentence or paragraph
    keep_gutenberg: bool = False

    def __post_init__(self) -> None:
        if self.by not in (None, "row", *CUTS):
            raise ChoiceError(f"Text cannot be cut by {self.by!r}. Choose one of: {', '.join(CUTS)}.", "by")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise ChoiceError(
                "The separator must be one character, such as a comma, a semicolon or a tab.", "separator"
            )
        if self.header_row is not None and (not isinstance(self.header_row, int) or self.header_row < 0):
            raise ChoiceError(
                "The header row is a row number counted from 1, or 0 if the table has no header.", "header_row"
            )
