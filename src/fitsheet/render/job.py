"""What the writer of a format is given.

A writer is a module with `write_paper(job, position, paper)`, which worker processes call for each variant, and
`finish(job, key)`, which is called once when all are written. It may lack either.
"""

from dataclasses import dataclass
from pathlib import Path

from fitsheet.exam.model import Exam
from fitsheet.render.sheets import Renderer


@dataclass(frozen=True)
class Job:
    exam: Exam
    formats: tuple[str, ...]
    renderer: Renderer
    # The files under `folder` become the output. `scratch` holds pieces until `finish`, and is then removed.
    folder: Path
    scratch: Path
    # How many variants there are, and how many processes may work.
    count: int
    jobs: int | None = None

    def write(self, name: str, content: bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)

    def piece(self, name: str, position: int) -> Path:
        """Where one variant's piece of a joint file waits, so that memory stays flat."""
        return self.scratch / f"{name}-{position}"
