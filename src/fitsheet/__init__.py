"""Exam variants, worked solutions and fair marking for regression, correlation and the bivariate normal."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fitsheet.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `fitsheet --help` does not wait for numpy.
    if (name.startswith("__") and name != "__all__") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)
    return getattr(import_module("fitsheet.api"), name)


def __dir__() -> list[str]:
    return list(import_module("fitsheet.api").__all__)
