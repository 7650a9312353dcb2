"""Loads questions that are not built in: from files that the user names, and from installed plug-ins."""

import runpy
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from traceback import extract_tb

from fitsheet.errors import ExamError

ENTRY_POINT_GROUP = "fitsheet.questions"
# Worker processes load these again.
loaded_files: list[Path] = []


def load_questions(paths: Iterable[str | Path]) -> None:
    """Run Python files that register questions. Each runs once."""
    for path in (Path(path).resolve() for path in paths):
        if path in loaded_files:
            continue
        try:
            runpy.run_path(str(path))
        except Exception as error:
            lines = [
                f", line {frame.lineno}" for frame in extract_tb(error.__traceback__) if frame.filename == str(path)
            ]
            raise ExamError(f"{path}{lines[-1] if lines else ''}: {type(error).__name__}: {error}") from error
        loaded_files.append(path)


@cache
def load_installed() -> None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            entry.load()
        except Exception as error:
            raise ExamError(f'The plug-in "{entry.name}" failed to load: {error}. Mend it or uninstall it.') from error
