"""Builds an exam: draws the variants over all cores, writes each as it is made, and installs the output at once."""

import hashlib
import os
import re
import shutil
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count
from pathlib import Path
from types import ModuleType

import msgspec

from fitsheet import plugins
from fitsheet.batch.class_list import ClassList, Seat, class_list
from fitsheet.errors import DataError, OutputError
from fitsheet.exam.keys import key_of
from fitsheet.exam.loading import load_exam
from fitsheet.exam.model import Exam
from fitsheet.exam.variants import draw_variants
from fitsheet.formats import WRITERS, chosen_formats
from fitsheet.formats.workbooks import RESPONSES
from fitsheet.limits import MAX_KEY_BYTES
from fitsheet.marking.key import Key, Method, Variant, read_key
from fitsheet.output.folder import OutputFolder
from fitsheet.output.tree import file_hash
from fitsheet.output.workers import run_in_order
from fitsheet.render.job import Job
from fitsheet.render.sheets import Renderer
from fitsheet.sheets.paper import Paper

Progress = Callable[[int, int], None]
_BEFORE_RESIT = "before-resit-"
_LARGEST_CHUNK = 100
# Below this many papers, starting processes costs more than it saves.
_SMALLEST_CHUNK = 8
# Variants differ in size, so both the refusal and the number that it advises keep this far below their limit.
_KEY_MARGIN = 0.9


@dataclass(frozen=True)
class Build:
    folder: Path
    key: Key
    # What the instructor should know: shared papers, files set aside, rows left out.
    notes: list[str] = field(default_factory=list)


def build_exam(
    exam: Exam | str | Path,
    *,
    n: int | None = None,
    roster: str | Path | None = None,
    resits: Sequence[str] = (),
    formats: Sequence[str] = ("pdf",),
    out: str | Path | None = None,
    templates: str | Path | None = None,
    tex: str | None = None,
    jobs: int | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> Build:
    """Write `n` variants, or one for each student of a roster. `progress` is told how many of how many are done."""
    exam = exam if isinstance(exam, Exam) else load_exam(exam)
    formats = chosen_formats(formats, WRITERS)
    renderer = Renderer.using(templates, tex)
    path = Path("output", exam.name) if out is None else Path(out)
    with OutputFolder(path) as folder:
        earlier = _earlier_key(path, force)
        seats = class_list(exam, n, roster, resits, earlier)
        job = Job(exam, formats, renderer, folder.staging, folder.staging / ".scratch", len(seats.seats), jobs)
        job.scratch.mkdir()
        key = _write_papers(job, seats, {} if force else _handed_out(earlier, seats, path), progress)
        job.write("key.json", msgspec.json.encode(key))
        notes = [*exam.notes, *seats.notes, *_shared_papers(key)]
        for writer in _writers(formats):
            notes += getattr(writer, "finish", lambda *_: None)(job, key) or []
        shutil.rmtree(job.scratch)
        if resits and earlier:
            notes.append(_keep_earlier_key(job, path))
        notes += _install(job, folder)
    return Build(path, key, notes)


def _keep_earlier_key(job: Job, folder: Path) -> str:
    name = next(name for number in count(1) if not (folder / (name := f"{_BEFORE_RESIT}{number}")).exists())
    job.write(f"{name}/key.json", (folder / "key.json").read_bytes())
    return f"The key from before this resit is kept. To mark the earlier sitting: fitsheet grade {folder / name} ..."


def _install(job: Job, folder: OutputFolder) -> list[str]:
    signature = _signature(job)
    removed: set[str] = set()

    def keep(name: str) -> bool:
        # Another format of the very same papers is not stale.
        if signature == folder.signature or name.startswith(_BEFORE_RESIT):
            return True
        if "figures/" not in name:
            removed.add(re.sub(r"/.*(?=\.)", "/*", name))
        return False

    notes = folder.commit(signature, keep, forms={RESPONSES})
    if gone := sorted(pattern for pattern in removed if not any(folder.path.glob(pattern))):
        notes.append(f"Removed, as out of date: {', '.join(gone)}. Name their formats in --format to have them again.")
    return notes


def _writers(formats: Iterable[str]) -> list[ModuleType]:
    names = dict.fromkeys([*(WRITERS[format] for format in formats), "fitsheet.formats.workbooks"])
    return [import_module(name) for name in names]


def _earlier_key(folder: Path, force: bool) -> Key | None:
    if not (folder / "key.json").exists():
        return None
    try:
        return read_key(folder / "key.json")
    except DataError as error:
        if force:
            return None
        raise OutputError(f"{error} To replace it, add --force.") from None


def _replacing(folder: Path, what: str) -> OutputError:
    return OutputError(
        f"{folder / 'key.json'} holds {what}, and papers that were handed out could no longer be marked. "
        "Build into another folder with --out, or add --force to replace it."
    )


def _handed_out(earlier: Key | None, seats: ClassList, folder: Path) -> dict[str, tuple[bytes, Path]]:
    """The papers of the earlier key that must come out the same."""
    now = {seat.id: seat for seat in seats.seats}
    papers = {}
    for variant in earlier.variants if earlier else ():
        if variant.id not in now:
            raise _replacing(folder, f'the variant "{variant.id}", which this build lacks')
        if earlier and now[variant.id].resit == earlier.resits.get(variant.id, 0):
            papers[variant.id] = (variant.fingerprint(), folder)
    return papers


def _write_papers(
    job: Job, seats: ClassList, handed_out: dict[str, tuple[bytes, Path]], progress: Progress | None
) -> Key:
    key = msgspec.structs.replace(key_of(job.exam), students=seats.students, resits=seats.resits)
    # Loaded before the workers start, so that they inherit them.
    _writers(job.formats)
    size = min(max(-(-job.count // (2 * (job.jobs or os.cpu_count() or 1))), _SMALLEST_CHUNK), _LARGEST_CHUNK)
    chunks = [seats.seats[start : start + size] for start in range(0, job.count, size)]
    with closing(run_in_order(_write_chunk, (job, plugins.loaded_files), chunks, job.jobs)) as results:
        for chunk, (entries, methods) in zip(chunks, results, strict=True):
            _check_key_size(len(entries) / len(chunk), job.count)
            for variant in msgspec.json.decode(entries, type=list[Variant]):
                if variant.id in handed_out and variant.fingerprint() != handed_out[variant.id][0]:
                    raise _replacing(handed_out[variant.id][1], f'a different variant "{variant.id}"')
                key.variants.append(variant)
            key.methods.update(methods)
            if progress:
                progress(len(key.variants), job.count)
    key.methods = dict(sorted(key.methods.items()))
    return key


def _check_key_size(bytes_a_variant: float, count: int) -> None:
    """So that no build writes a key that `grade` would refuse."""
    if count > (most := int(_KEY_MARGIN * MAX_KEY_BYTES / bytes_a_variant)):
        raise OutputError(
            f"The key of {count:,} variants would be too large: the limit is {MAX_KEY_BYTES // 10**6} MB. "
            f"Ask for at most {int(_KEY_MARGIN * most):,} of this exam."
        )


def _write_chunk(context: tuple[Job, list[Path]], seats: Sequence[Seat]) -> tuple[bytes, dict[str, Method]]:
    job, question_files = context
    plugins.load_questions(question_files)
    variants = draw_variants(job.exam, [seat.id for seat in seats], draws=[seat.draw for seat in seats])
    writers = [writer.write_paper for writer in _writers(job.formats) if hasattr(writer, "write_paper")]
    for seat, variant in zip(seats, variants, strict=True):
        paper = Paper(job.exam, variant, seat.student, seat.resit, seat.stem)
        for write_paper in writers:
            write_paper(job, seat.position, paper)
    methods = {id: method for variant in variants for id, method in variant.methods().items()}
    return msgspec.json.encode([variant.key for variant in variants]), methods


def _shared_papers(key: Key) -> list[str]:
    papers = Counter(tuple(exercise.fingerprint() for exercise in variant.exercises) for variant in key.variants)
    if not (sharing := sum(count for count in papers.values() if count > 1)):
        return []
    return [
        f"{sharing} of {len(key.variants)} variants share their paper with another (there are {len(papers)} different "
        "ones). Give the exam more to draw, or wider ranges, to make each its own."
    ]


def _signature(job: Job) -> str:
    digest = hashlib.sha256(repr((job.exam.signature, job.renderer, file_hash(job.folder / "key.json"))).encode())
    for path in sorted(job.renderer.templates.rglob("*/*")) if job.renderer.templates else ():
        digest.update(repr((path.name, path.stat().st_mtime_ns)).encode())
    return digest.hexdigest()
