"""What a folder holds, by relative POSIX path."""

import hashlib
import os
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal

Tree = dict[str, Literal["file", "folder", "other"]]  # a folder before its contents


def scan(root: Path, within: Collection[str] | None = None) -> Tree:
    """What is under `root`, or only in those of its subfolders that are named. Links are never followed."""
    tree: Tree = {}
    pending = [""]
    while pending:
        prefix = pending.pop()
        with os.scandir(root / prefix) as entries:
            for entry in entries:
                name = prefix + entry.name
                tree[name] = "file" if entry.is_file(follow_symlinks=False) else "other"
                if entry.is_dir() and (within is None or name in within) and is_inside(root / name, root):
                    tree[name] = "folder"
                    pending.append(name + "/")
    return tree


def is_inside(path: Path, root: Path) -> bool:
    """Whether `path` lies under `root` with no "..", link or Windows junction on the way."""
    return "\0" not in str(path) and path.is_relative_to(root) and Path(os.path.realpath(path)) == path


def ancestors(names: Iterable[str]) -> set[str]:
    found = set()
    for name in names:
        while (name := name.rpartition("/")[0]) and name not in found:
            found.add(name)
    return found


def topmost(names: set[str]) -> list[str]:
    """A folder moves in one rename with all that it holds."""
    return sorted(name for name in names if name.rpartition("/")[0] not in names)


def file_hashes(root: Path, tree: Tree) -> dict[str, str]:
    return {name: file_hash(root / name) for name, kind in tree.items() if kind == "file"}


def file_hash(path: Path) -> str:
    with path.open("rb", buffering=0) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
