"""Typesets with Typst, which needs nothing installed, or with the user's own TeX."""

import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from fitsheet.errors import OutputError
from fitsheet.render.dialects import typst_string

_TEX_SECONDS = 120


@cache
def _compiler(system_fonts: bool, root: Path | None) -> Any:
    import typst

    from fitsheet.render.environment import default_templates

    return typst.Compiler(root=root or default_templates(), font_paths=typst.Fonts(include_system_fonts=system_fonts))


def typeset(source: str, root: Path | None = None, kind: Literal["pdf", "png"] = "pdf") -> bytes:
    """`root` is the folder whose files the source may load, such as a logo."""
    import typst

    # Only under a PDF/A standard is a character that no font has an error, and not an empty box.
    options: dict[str, Any] = {"pdf_standards": "a-2b"} if kind == "pdf" else {"ppi": 144}
    # Evaluated text has no positions in a file, so Typst sees which paragraphs the last sheet had too and reuses them.
    wrapped = f'#eval({typst_string(source)}, mode: "markup")'.encode()
    # Finding the system's fonts is slow, so they wait until the bundled ones fall short.
    for system_fonts in (root is not None or (kind == "png" and not _is_european(source)), True):
        try:
            return bytes(_compiler(system_fonts, root).compile(wrapped, format=kind, **options))
        except typst.TypstError as error:
            message = str(error.message)
            if not (missing := re.search(r"the text `?(.*?)`? could not be displayed", message)):
                raise OutputError(
                    f"Typst cannot set the sheet: {message}. Check the mathematics and the templates."
                ) from None
    raise OutputError(
        f"No installed font can print {missing and missing[1]}. Install one that can, such as Noto, or build HTML."
    )


def _is_european(source: str) -> bool:
    return not re.search("[^\0-\u04ff\u2000-\u22ff]", source)


def convert_svg(svg: str, kind: Literal["pdf", "png"]) -> bytes:
    page = (
        "#set page(width: auto, height: auto, margin: 0pt)\n#set document(date: datetime(year: 2000, month: 1, day: 1))"
    )
    return typeset(f'{page}\n#image(bytes({typst_string(svg)}), format: "svg")', kind=kind)


def run_tex(engine: str, source: str, figures: Mapping[str, bytes]) -> bytes:
    if not (program := shutil.which(engine)):
        raise OutputError(
            f"{engine} is not installed, or not on the PATH. Leave out --tex to make the PDF without TeX."
        )
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in {**figures, "sheet.tex": source.encode()}.items():
            (folder / file).write_bytes(content)
        command = [program, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "sheet.tex"]
        # The second run knows the number of pages.
        for _ in range(2):
            try:
                run = subprocess.run(
                    command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=_TEX_SECONDS
                )
            except subprocess.TimeoutExpired:
                raise OutputError(
                    f"{engine} did not finish a sheet in {_TEX_SECONDS} seconds. Check the template."
                ) from None
            if run.returncode:
                log = run.stdout.decode(errors="replace")
                problem = " ".join(log[log.find("\n!") :].split()[:40])
                raise OutputError(f"{engine} stopped: {problem} Try --tex xelatex, or leave out --tex.")
        return (folder / "sheet.pdf").read_bytes()
