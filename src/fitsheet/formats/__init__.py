"""One writer for each output format. `fitsheet.render.job` says what a writer is."""

from collections.abc import Collection, Sequence

from fitsheet.errors import OutputError, suggest

WRITERS = dict.fromkeys(("pdf", "tex", "md", "html"), "fitsheet.formats.sheets") | {
    "print": "fitsheet.formats.print_pack",
    "moodle": "fitsheet.formats.moodle",
    "canvas": "fitsheet.formats.canvas",
    "qti": "fitsheet.formats.qti",
    "practice": "fitsheet.practice.page",
}


def chosen_formats(formats: Sequence[str], known: Collection[str]) -> tuple[str, ...]:
    """The formats that a user listed, in any letter case, with commas or spaces between them."""
    names = (formats if isinstance(formats, str) else ",".join(formats)).lower().replace(",", " ").split()
    for name in names:
        if name not in known:
            raise OutputError(f'"{name[:60]}" is not a format here. {suggest(name, known)}')
    return tuple(dict.fromkeys(names))
