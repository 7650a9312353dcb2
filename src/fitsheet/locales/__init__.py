"""The wording of sheets, figures and feedback: one TOML file a language, beside this one."""

import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from fitsheet.errors import ExamError, suggest
from fitsheet.text import Numeral, Text, Value, fill, plain

# A text, or a table of texts by language.
Wording: TypeAlias = str | Mapping[str, str]

_FOLDER = Path(__file__).parent


@dataclass(frozen=True, eq=False)
class Language:
    code: str
    messages: Mapping[str, Any]

    @property
    def mark(self) -> str:
        """The decimal mark."""
        return str(self.messages["decimal_mark"])

    def entry(self, key: str) -> Any:
        """Whatever stands at a dotted key, or None."""
        found: Any = self.messages
        for name in key.split("."):
            found = found.get(name) if isinstance(found, dict) else None
        return found

    def markup(self, key: str, tags: Collection[str] = ()) -> str:
        """The message, or "". Where it is a table, the entry that is named by one of the tags, else `other`."""
        found = self.entry(key)
        while isinstance(found, dict):
            found = next((text for tag, text in found.items() if tag in tags), found.get("other"))
        return str(found or "")

    def text(self, key: str, /, **values: Value | float) -> Text:
        """A message with values put in for its fields."""

        def lookup(name: str) -> Value:
            value = values[name]
            return Numeral(f"{value:.12g}") if isinstance(value, int | float) else value

        return fill(self.entry(key), lookup, self.mark)

    def say(self, key: str, /, **values: Value | float) -> str:
        """A message that holds no mathematics, as a string."""
        return plain(self.text(key, **values))

    def choose(self, wording: Wording) -> str:
        """An author's text in this language, else in the first that they wrote."""
        return wording if isinstance(wording, str) else wording.get(self.code, next(iter(wording.values()), ""))

    def __reduce__(self) -> tuple[Any, ...]:
        return load_language, (self.code,)


def language_codes() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


@cache
def load_language(code: str) -> Language:
    if code not in language_codes():
        raise ExamError(f'"{code}" is not one of the languages. {suggest(code, language_codes())}')
    return Language(code, tomllib.loads((_FOLDER / f"{code}.toml").read_text(encoding="utf-8")))
