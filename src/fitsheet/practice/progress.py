"""A student's progress by question, in one file of their data folder."""

import os
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
import platformdirs
from msgspec import Meta, Struct

from fitsheet.errors import DataError, OutputError
from fitsheet.output.files import write_atomically

FORMAT = 1
FOLDER_VARIABLE = "FITSHEET_DATA_DIR"
REMEMBERED = 5
# By how many of the remembered tries went wrong. The page reads the same table.
WEIGHTS = (1, 6, 9, 12, 15, 18)
UNTRIED_WEIGHT = 4
_MOST_BYTES = 1_000_000


class Record(Struct):
    tried: Annotated[int, Meta(ge=0)] = 0
    # Right at the first attempt, without being shown the result.
    right: Annotated[int, Meta(ge=0)] = 0
    # The latest last.
    recent: list[bool] = []


class _Version(Struct):
    format: int


class _Stored(_Version):
    questions: dict[str, Record]


def data_folder() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or platformdirs.user_data_path("fitsheet", appauthor=False))


class Progress:
    """Trouble with the file never stops practice, unless a newer fitsheet wrote it. `notes` tell of it."""

    def __init__(self, folder: Path) -> None:
        self.path = folder / "progress.json"
        self.notes: list[str] = []
        self.questions: dict[str, Record] = {}
        self._saves = True
        self._read()

    def weight(self, question: str) -> int:
        """How often a question comes up, beside the others."""
        recent = self.questions.get(question, Record()).recent[-REMEMBERED:]
        return WEIGHTS[recent.count(False)] if recent else UNTRIED_WEIGHT

    def record(self, question: str, *, right: bool) -> None:
        # Another terminal may have written since.
        self._read()
        old = self.questions.get(question, Record())
        self.questions[question] = Record(old.tried + 1, old.right + right, [*old.recent, right][-REMEMBERED:])
        try:
            if self._saves:
                write_atomically(self.path, msgspec.json.format(msgspec.json.encode(_Stored(FORMAT, self.questions))))
        except OutputError as error:
            self._stop_saving(str(error))

    def _read(self) -> None:
        try:
            if self._saves and self.path.exists():
                with self.path.open("rb") as file:
                    content = file.read(_MOST_BYTES)
                self._decode(content)
        except OSError as error:
            self._stop_saving(f"{self.path} cannot be used: {error.strerror}.")

    def _decode(self, content: bytes) -> None:
        try:
            if (found := msgspec.json.decode(content, type=_Version).format) <= FORMAT:
                self.questions = msgspec.json.decode(content, type=_Stored).questions
                return
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            names = (self.path.with_name(f"progress.damaged-{number}.json") for number in count(1))
            aside = self.path.rename(next(name for name in names if not name.exists()))
            self.notes.append(f"{self.path} was damaged. It is kept as {aside.name}, and progress starts again.")
            return
        raise DataError(
            f"{self.path} has format {found}, and this fitsheet reads format {FORMAT}. "
            f"Upgrade fitsheet, or set {FOLDER_VARIABLE} to another folder."
        )

    def _stop_saving(self, cause: str) -> None:
        self._saves = False
        self.notes.append(f"{cause} Progress is not saved this time.")
