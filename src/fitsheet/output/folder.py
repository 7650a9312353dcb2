"""An all-or-nothing update of an output folder.

A run writes into a hidden work folder. Its commit writes a journal, renames what is old into the work
folder and what is new out of it, and last replaces the manifest. Until that last rename the journal
undoes everything, in this run or in the next.
"""

import itertools
import os
import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal, Self, TypeVar

import msgspec
from filelock import FileLock, Timeout

from fitsheet.errors import OutputError
from fitsheet.output.files import cannot_write, created, replace_file
from fitsheet.output.tree import Tree, ancestors, file_hash, file_hashes, is_inside, scan, topmost

_MANIFEST = ".fitsheet-manifest.json"
_JOURNAL = ".fitsheet-journal.json"
_LOCK = ".fitsheet-lock"
_WORK = ".fitsheet-work-"
_EDITED = "edited"

# Up to this many files are swapped one by one, so that a shell or a window open on a subfolder stays valid.
_FEW_FILES = 1000

_Record = TypeVar("_Record")


class _Manifest(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    signature: str
    files: dict[str, str]  # the hash of each file as we wrote it
    folders: list[str] = []  # those that we made
    filled: list[str] = []  # forms that the user has written in


class _Journal(msgspec.Struct):
    leaving: list[str]
    arriving: list[str]
    staged: dict[str, str]  # hashes

    def moves(self, root: Path, work: Path) -> list[tuple[Path, Path]]:
        out = [(root / name, work / "old" / str(number)) for number, name in enumerate(self.leaving)]
        return out + [(work / "new" / name, root / name) for name in self.arriving]


class OutputFolder:
    """A locked folder whose contents change on `commit` or not at all.

    Inside the `with` block, `signature` is what the last commit recorded ("" if none) and `staging` is an
    empty folder for the new files. An OSError in the block comes out as an OutputError.
    """

    signature: str
    staging: Path

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._root = Path(os.path.realpath(path))
        # A name of its own, so that a worker left from a killed run cannot write into this one.
        self._work = self._root / (_WORK + os.urandom(4).hex())
        self.staging = self._work / "new"
        self._notes: list[str] = []

    def __enter__(self) -> Self:
        try:
            with ExitStack() as stack:
                stack.enter_context(created(self._root))
                stack.enter_context(_locked(self._root))
                for work in list(self._root.glob(_WORK + "*")):
                    self._clear(work)
                manifest = self._root / _MANIFEST
                self._last = _read(manifest, _Manifest) if manifest.exists() else _Manifest(signature="", files={})
                self.signature = self._last.signature
                stack.callback(self._clear, self._work)
                self.staging.mkdir(parents=True)
                self._cleanup = stack.pop_all()
        except OSError as error:
            raise self._explain(error) from error
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        try:
            self._cleanup.close()
        except OSError as failure:
            error = failure
        if isinstance(error, OSError):
            raise self._explain(error) from error

    def commit(
        self, signature: str, keep: Callable[[str], bool] = lambda name: False, forms: Collection[str] = ()
    ) -> list[str]:
        """Install the staged files, once, and return notes for the user.

        An earlier file that is not staged again goes, unless `keep` accepts its relative POSIX path.
        One that the user has changed moves to `edited/`, or stays where it is if it is one of `forms`.
        """
        try:
            manifest, journal = self._plan(signature, keep, {*forms, *self._last.filled})
            (self._work / "old").mkdir()
            replace_file(self._work / _MANIFEST, msgspec.json.encode(manifest))
            replace_file(self._work / _JOURNAL, msgspec.json.encode(journal))
            for source, target in journal.moves(self._root, self._work):
                # A rename would silently replace a file that is new since the plan, or differs only in case.
                if os.path.lexists(target):
                    raise self._in_the_way(target.relative_to(self._root).as_posix())
                source.rename(target)
            (self._work / _MANIFEST).replace(self._root / _MANIFEST)
        finally:
            self._clear(self._work)
        self.signature = signature
        return self._notes

    def _plan(self, signature: str, keep: Callable[[str], bool], forms: set[str]) -> tuple[_Manifest, _Journal]:
        last, staged = self._last, scan(self.staging)
        manifest = _Manifest(signature=signature, files=file_hashes(self.staging, staged))
        hashes = dict(manifest.files)
        # The manifest's names are only ever matched against this scan, so they cannot lead outside.
        present = scan(self._root, ancestors([*last.files, *staged]) | {*last.folders, _EDITED})
        leaving = set()
        for name in (name for name, kind in present.items() if kind == "file"):
            if name not in last.files:
                if name in hashes and file_hash(self._root / name) == hashes[name]:
                    (self.staging / name).unlink()
            elif name in forms and self._is_edited(name, hashes):
                (self.staging / name).unlink(missing_ok=True)
                manifest.files[name] = last.files[name]
                manifest.filled.append(name)
                self._notes.append(f"{self.path / name} is filled in, so it was kept. Add any new rows to it.")
            elif name not in hashes and keep(name):
                manifest.files[name] = last.files[name]
            else:
                leaving.add(name)
                if self._is_edited(name, hashes):
                    # Staged like any new file, so that it is rolled back like one.
                    copy = self._set_aside(self._root / name, name, self.staging)
                    hashes[f"{_EDITED}/{copy.name}"] = file_hash(copy)

        folders = {name for name, kind in staged.items() if kind == "folder"}
        ours = {name for name in last.folders if present.get(name) == "folder"}
        spare = ours if len(leaving) > _FEW_FILES else ours - folders
        leaving |= spare - ancestors(name for name in present if name not in leaving and name not in spare)
        manifest.folders = sorted((ours - leaving) | {name for name in folders if name in ours or name not in present})
        arriving = self._arrivals({name: kind for name, kind in present.items() if name not in leaving})
        return manifest, _Journal(topmost(leaving), topmost(arriving), hashes)

    def _is_edited(self, name: str, staged: dict[str, str]) -> bool:
        return file_hash(self._root / name) not in (self._last.files[name], staged.get(name))

    def _arrivals(self, staying: Tree) -> set[str]:
        staged = scan(self.staging)
        for name, kind in staged.items():
            if name in staying and not kind == staying[name] == "folder":
                raise self._in_the_way(name)
        return staged.keys() - staying.keys()

    def _set_aside(self, source: Path, name: str, base: Path) -> Path:
        """Copy a changed file into `base`/edited, under a name that is free in the output folder too."""
        if not is_inside(base / _EDITED, self._root):
            raise self._in_the_way(_EDITED)
        flat = Path(name.replace("/", "-"))
        numbered = (f"{flat.stem}-{number}{flat.suffix}" for number in itertools.count(2))
        free = next(
            choice
            for choice in itertools.chain([flat.name], numbered)
            if not any(os.path.lexists(folder / _EDITED / choice) for folder in (self._root, base))
        )
        (base / _EDITED).mkdir(exist_ok=True)
        replace_file(base / _EDITED / free, source.read_bytes())
        self._notes.append(f"{self.path / name} had been changed, so it was moved to {self.path / _EDITED / free}.")
        return base / _EDITED / free

    def _clear(self, work: Path) -> None:
        """Remove a work folder, first undoing its swap if that was begun and not finished."""
        if not is_inside(work, self._root):
            return
        if (work / _JOURNAL).exists():
            if (work / _MANIFEST).exists():
                self._roll_back(work, _read(work / _JOURNAL, _Journal))
            (work / _JOURNAL).unlink()  # first, or a half-removed work folder would be undone again
        shutil.rmtree(work, ignore_errors=True)

    def _roll_back(self, work: Path, journal: _Journal) -> None:
        for source, target in reversed(journal.moves(self._root, work)):
            moved = os.path.lexists(target) and not os.path.lexists(source)
            if moved and is_inside(source, self._root) and is_inside(target, self._root):
                source.parent.mkdir(parents=True, exist_ok=True)  # the user may have deleted it since
                target.rename(source)
        # After a kill the user may have written in what was installed, which has now been taken back.
        if is_inside(work / "new", self._root):
            for name, digest in file_hashes(work / "new", scan(work / "new")).items():
                if digest != journal.staged.get(name):
                    self._set_aside(work / "new" / name, name, self._root)

    def _in_the_way(self, name: str) -> OutputError:
        return OutputError(
            f"{self.path / name} is in the way, and fitsheet did not write it. Move it, or choose another folder."
        )

    def _explain(self, error: OSError) -> OutputError:
        """Name the path as the user knows it, not its stand-in in the work folder."""
        path = Path(error.filename) if isinstance(error.filename, str | Path) else self.path
        for base in (self.staging, self._work, self._root / _LOCK, self._root):
            if path.is_relative_to(base):
                return cannot_write(self.path / path.relative_to(base), error)
        return cannot_write(path, error)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    # filelock closes the lock in forked children, and lets go of a lock file that its holder has removed.
    lock = FileLock(folder / _LOCK, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise OutputError(f"Another run is writing to {folder}. Wait for it, or choose another folder.") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses; there the release removes it
            (folder / _LOCK).unlink()
        lock.release()


def _read(path: Path, kind: type[_Record]) -> _Record:
    try:
        return msgspec.json.decode(path.read_bytes(), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise OutputError(
            f"{path} is damaged or comes from a newer fitsheet, so your own files cannot be told from old output. "
            "Move the output folder away, or choose another."
        ) from error
