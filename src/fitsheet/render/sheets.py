"""A sheet as PDF, LaTeX, Markdown or HTML."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fitsheet.errors import OutputError
from fitsheet.render.environment import render
from fitsheet.render.figures import data_url, svg
from fitsheet.render.pdf import convert_svg, run_tex, typeset
from fitsheet.sheets.document import Figure, Sheet

Layout = Literal["question", "solution", "document", "report"]
SHEET_FORMATS = ("pdf", "tex", "md", "html")


@dataclass(frozen=True)
class Renderer:
    # The user's own templates, and the TeX program that is to make PDFs in place of Typst.
    templates: Path | None = None
    tex: str | None = None

    @classmethod
    def using(cls, templates: str | Path | None, tex: str | None = None) -> "Renderer":
        if templates is not None and not Path(templates).is_dir():
            raise OutputError(f"{templates} is not a folder. Make one with: fitsheet templates {templates}")
        return cls(None if templates is None else Path(templates).resolve(), tex)

    def files(self, sheet: Sheet, layout: Layout, format: str, stem: str) -> dict[str, bytes]:
        """The sheet and the figures that it needs beside it, by file name."""
        if format == "pdf":
            return {f"{stem}.pdf": self.pdf(sheet, layout)}
        if format == "html":
            return {f"{stem}.html": self.html(sheet, layout).encode()}
        source, figures = self.latex(sheet, layout, stem) if format == "tex" else self.markdown(sheet, layout, stem)
        return {
            f"{stem}.{format}": source.encode(),
            **{f"figures/{name}": content for name, content in figures.items()},
        }

    def svg(self, sheet: Sheet, figure: Figure) -> str:
        return svg(figure, sheet.language.mark, self.templates)

    def pdf(self, sheet: Sheet, layout: Layout) -> bytes:
        if self.tex and layout != "document":
            return run_tex(self.tex, *self.latex(sheet, layout, "sheet", folder=""))
        source = render(
            f"typst/{layout}.typ", self.templates, sheet=sheet, image=lambda figure: self.svg(sheet, figure)
        )
        return typeset(source, self.templates)

    def html(self, sheet: Sheet, layout: Layout) -> str:
        def image(figure: Figure) -> str:
            return data_url(figure, sheet.language.mark, self.templates)

        return render(f"html/{layout}.html", self.templates, sheet=sheet, image=image)

    def latex(self, sheet: Sheet, layout: Layout, stem: str, folder: str = "figures/") -> tuple[str, dict[str, bytes]]:
        names = _figure_names(sheet, stem, "pdf")
        source = render(f"latex/{layout}.tex", self.templates, sheet=sheet, image=lambda figure: folder + names[figure])
        return source, {name: convert_svg(self.svg(sheet, figure), "pdf") for figure, name in names.items()}

    def markdown(self, sheet: Sheet, layout: Layout, stem: str) -> tuple[str, dict[str, bytes]]:
        names = _figure_names(sheet, stem, "svg")
        source = render(
            f"markdown/{layout}.md", self.templates, sheet=sheet, image=lambda figure: f"figures/{names[figure]}"
        )
        return re.sub(r"\n{3,}", "\n\n", source), {
            name: self.svg(sheet, figure).encode() for figure, name in names.items()
        }


def _figure_names(sheet: Sheet, stem: str, ending: str) -> dict[Figure, str]:
    """Names that need no escaping in any format."""
    safe = stem if re.fullmatch("[a-z0-9]+", stem) else "x-" + hashlib.sha256(stem.encode()).hexdigest()[:16]
    return {figure: f"{safe}-{figure.name}.{ending}" for figure in sheet.figures()}
