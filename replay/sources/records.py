"""What a file holds, before it becomes a row."""

from typing import Any, NamedTuple

from factbound.guard.errors import InputError

UNFINISHED_KEY = "factbound_unfinished"
"""Opens the file in which `send` saves its progress, so that no reader takes it for transcripts."""


class Record(NamedTuple):
    source: str
    line: int | None
    data: dict[str, Any]

    @property
    def place(self) -> str:
        return (
            f"{self.source}, line {self.line}" if self.line else f"{self.source}, row {self.data.get('id')}"
        )


def bad_line(source: object, line: int, cause: str) -> InputError:
    return InputError(f"{source}, line {line}: {cause}")


def decode(source: object, content: bytes, first_line: int = 1) -> str:
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = first_line + content.count(b"\n", 0, error.start)
        cause = 'this is not UTF-8 text. Save the file as UTF-8 (in Excel, "CSV UTF-8").'
        raise bad_line(source, line, cause) from error
