"""The failures that a user can mend. Anything else that is raised is a bug."""

from collections.abc import Iterable
from difflib import get_close_matches


class FitsheetError(Exception):
    """An expected failure. Its message names the place, the cause and the remedy."""


class ExamError(FitsheetError):
    """An exam file is wrong, or asks for something that cannot be drawn."""


class DataError(FitsheetError, ValueError):
    """A table, a key or a sample cannot be read or cannot answer the question."""


class OutputError(FitsheetError):
    """The output cannot be made or written."""


def suggest(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not known: the nearest right one, or else the choices."""
    choices = list(known)
    by_folded = {choice.casefold(): choice for choice in choices}
    if nearest := get_close_matches(name[:100].casefold(), by_folded, n=1):
        return f'Did you mean "{by_folded[nearest[0]]}"?'
    return "Choose from: " + ", ".join(choices[:40]) + (", ..." if len(choices) > 40 else ".")
