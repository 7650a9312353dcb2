"""Writes the worked analysis of a user's own data."""

import hashlib
from pathlib import Path

from fitsheet.errors import OutputError
from fitsheet.output.folder import OutputFolder
from fitsheet.render.sheets import Renderer
from fitsheet.sheets.document import Sheet


def write_analysis(sheet: Sheet, folder: Path, format: str, templates: Path | None) -> tuple[Path, list[str]]:
    """Returns the sheet's path, and notes on files that were set aside."""
    if (folder / "key.json").exists():
        raise OutputError(f"{folder} holds an exam. Give another folder with --out.")
    files = Renderer.using(templates).files(sheet, "solution", format, "solution")
    with OutputFolder(folder) as output:
        for name, content in files.items():
            (output.staging / name).parent.mkdir(exist_ok=True)
            (output.staging / name).write_bytes(content)
        # The same analysis in another format stays.
        signature = hashlib.sha256(repr((sheet.title, sheet.solutions[0].parts)).encode()).hexdigest()
        current = signature == output.signature
        return folder / f"solution.{format}", output.commit(signature, keep=lambda _: current)
