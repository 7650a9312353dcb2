"""Writes one file whole or not at all, and explains why a write failed."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from fitsheet.errors import OutputError

_REMEDIES: dict[int | None, str] = {
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT, errno.EFBIG], "Free some space, or choose another disk."),
    **dict.fromkeys([errno.EEXIST, errno.ENOTDIR, errno.EISDIR], "Move what is in the way, or choose another place."),
    **dict.fromkeys(
        [errno.EACCES, errno.EPERM, errno.EBUSY, errno.EROFS],
        "Close it if another program has it open, make it writable, or choose another place.",
    ),
}


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Write one file so that it holds either what it held before or all of `data`."""
    target = Path(os.path.realpath(path))
    try:
        with created(target.parent):
            replace_file(target, data)
    except OSError as error:
        raise cannot_write(Path(path), error) from error


def replace_file(path: Path, data: bytes) -> None:
    draft = path.parent / f".fitsheet-{os.urandom(4).hex()}"
    try:
        with draft.open("xb") as file:
            with suppress(OSError):
                shutil.copymode(path, draft)  # a private file stays private
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def cannot_write(path: Path, error: OSError) -> OutputError:
    remedy = _REMEDIES.get(error.errno, "Check the path and the disk, and try again.")
    return OutputError(f"Cannot write {path}: {error.strerror or error}. {remedy}")


@contextmanager
def created(folder: Path) -> Iterator[None]:
    """Make a folder with its parents, and afterwards remove those of them that are still empty."""
    missing = [path for path in (folder, *folder.parents) if not path.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    finally:
        for path in missing:
            with suppress(OSError):
                path.rmdir()
