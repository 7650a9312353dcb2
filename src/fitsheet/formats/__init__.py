"""One writer for each output format. `fitsheet.render.job` says what a writer is."""

WRITERS = dict.fromkeys(("pdf", "tex", "md", "html"), "fitsheet.formats.sheets") | {
    "print": "fitsheet.formats.print_pack",
    "moodle": "fitsheet.formats.moodle",
    "canvas": "fitsheet.formats.canvas",
    "qti": "fitsheet.formats.qti",
    "practice": "fitsheet.practice.page",
}
