"""Jinja environments. Every value that a template prints is escaped for its format."""

from collections.abc import Callable
from functools import cache
from importlib.resources import files
from pathlib import Path
from traceback import extract_tb
from typing import Any

import jinja2
from markupsafe import Markup

from fitsheet.errors import OutputError
from fitsheet.render.dialects import HTML, LATEX, MARKDOWN, TYPST, Dialect, typst_string
from fitsheet.text import Emphasis

_DIALECTS = {"latex": LATEX, "typst": TYPST, "markdown": MARKDOWN}
# LaTeX and Typst are full of braces and hashes.
_ANGLE_DELIMITERS: dict[str, Any] = {
    "block_start_string": "<%",
    "block_end_string": "%>",
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
}


def default_templates() -> Path:
    return Path(str(files("fitsheet.templates")))


def _printer(dialect: Dialect) -> Callable[[Any], Any]:
    def finalize(value: Any) -> Any:
        if isinstance(value, Markup) or not isinstance(value, str | tuple | Emphasis):
            return value
        return Markup(dialect.text(value))

    return finalize


@cache
def environment(family: str, own: Path | None = None, dialect: Dialect | None = None) -> jinja2.Environment:
    """A template in `own` replaces the default of the same name, which it can extend as "default/<name>"."""
    dialect = dialect or _DIALECTS.get(family, HTML)
    defaults = jinja2.FileSystemLoader(default_templates())
    loaders = [jinja2.FileSystemLoader(own, encoding="utf-8-sig")] if own else []
    found = jinja2.Environment(
        loader=jinja2.ChoiceLoader([*loaders, defaults, jinja2.PrefixLoader({"default": defaults})]),
        autoescape=True,
        finalize=_printer(dialect),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
        **(_ANGLE_DELIMITERS if family in ("latex", "typst") else {}),
    )
    found.filters["math"] = lambda math: Markup(dialect.math(math))
    found.filters["string"] = lambda text: Markup(typst_string(str(text)))
    return found


def render(name: str, own: Path | None = None, dialect: Dialect | None = None, /, **context: Any) -> str:
    """Fill a template such as "html/question.html". Its folder gives its format, unless a dialect is named."""
    try:
        return environment(name.partition("/")[0], own, dialect).get_template(name).render(context)
    except (jinja2.TemplateError, UnicodeDecodeError, RecursionError, TypeError, ArithmeticError) as error:
        frames = [
            frame for frame in extract_tb(error.__traceback__) if own and Path(frame.filename).is_relative_to(own)
        ]
        if not own:
            raise
        where = f"{frames[-1].filename}, line {frames[-1].lineno}" if frames else own / name
        raise OutputError(f"{where}: {error}. Correct the template.") from None
