"""A zip file with an IMS manifest, put together from each variant's piece."""

from collections.abc import Mapping, Sequence
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec

from fitsheet.render.job import Job


class Resource(msgspec.Struct, frozen=True):
    """An entry of the manifest. Its first file is the main one."""

    identifier: str
    type: str
    files: Sequence[str]
    needs: Sequence[str] = ()


def spool(job: Job, name: str, position: int, resources: Sequence[Resource], files: Mapping[str, bytes]) -> None:
    job.piece(name, position).write_bytes(msgspec.msgpack.encode((resources, files)))


def add_pieces(package: ZipFile, job: Job, name: str) -> list[list[Resource]]:
    """Copy in the spooled files, and return each variant's resources."""
    found = []
    for position in range(job.count):
        piece = job.piece(name, position).read_bytes()
        resources, files = msgspec.msgpack.decode(piece, type=tuple[list[Resource], dict[str, bytes]])
        for path, content in files.items():
            add_file(package, path, content)
        found.append(resources)
    return found


def add_file(package: ZipFile, path: str, content: bytes | str) -> None:
    # With no date, the same exam gives the same bytes.
    entry = ZipInfo(path)
    entry.external_attr = 0o644 << 16
    package.writestr(entry, content, ZIP_DEFLATED)
