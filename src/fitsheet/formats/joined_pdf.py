"""Joins PDF files as they come, in flat memory, which pypdf's own writer does not.

A worker takes a file apart into objects that refer to each other by a digest of their content. The joiner then only
puts numbers for the digests, and stores a font or any other object that recurs once.
"""

import hashlib
import re
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import msgspec
from pypdf import PdfReader
from pypdf.generic import DictionaryObject, IndirectObject, NameObject

_REFERENCE = re.compile(rb"/Digest([0-9a-f]{32})")
_CATALOGUE, _PAGE_TREE = 1, 2
# What a printer needs. Links and tags point back at their pages, and are left behind.
_PAGE_ENTRIES = ("/Resources", "/Contents", "/MediaBox", "/CropBox", "/Rotate", "/Group")


class Pages(msgspec.Struct):
    # By digest. Each comes after those that it refers to.
    objects: dict[bytes, bytes]
    pages: list[bytes]


def take_apart(pdf: bytes) -> Pages:
    found = Pages({}, [])
    names: dict[int, NameObject] = {}

    def detached(item: Any) -> Any:
        if isinstance(item, IndirectObject):
            if item.idnum not in names:
                content = _written(detached(item.get_object()))
                digest = hashlib.blake2b(content, digest_size=16).hexdigest()
                found.objects[digest.encode()] = content
                names[item.idnum] = NameObject(f"/Digest{digest}")
            return names[item.idnum]
        if isinstance(item, dict | list):
            for at, value in list(dict.items(item) if isinstance(item, dict) else enumerate(item)):
                item[at] = detached(value)
        return item

    for page in PdfReader(BytesIO(pdf)).pages:
        kept = DictionaryObject({name: value for name, value in dict.items(page) if name in _PAGE_ENTRIES})
        found.pages.append(_written(detached(kept)))
    return found


def _written(item: Any) -> bytes:
    buffer = BytesIO()
    item.write_to_stream(buffer)
    return buffer.getvalue()


class Joiner:
    def __init__(self, file: BinaryIO) -> None:
        self.file = file
        self.pages: list[int] = []
        self._references: dict[bytes, bytes] = {}
        # Where each object starts, by its number.
        self._offsets = array("q", [0] * (_PAGE_TREE + 1))
        file.write(b"%PDF-1.7\n%\x80\x80\x80\x80\n")

    def add(self, pages: Pages) -> None:
        for digest, content in pages.objects.items():
            if digest not in self._references:
                self._references[digest] = b"%d 0 R" % self._append(content)
        for page in pages.pages:
            self.pages.append(self._append(b"<</Type/Page/Parent %d 0 R" % _PAGE_TREE + page.removeprefix(b"<<")))

    def close(self) -> None:
        kids = b"\n".join(b"%d 0 R" % page for page in self.pages)
        self._write(_PAGE_TREE, b"<</Type/Pages/Count %d/Kids[%b]>>" % (len(self.pages), kids))
        self._write(_CATALOGUE, b"<</Type/Catalog/Pages %d 0 R>>" % _PAGE_TREE)
        start, size = self.file.tell(), len(self._offsets)
        self.file.write(b"xref\n0 %d\n0000000000 65535 f \n" % size)
        self.file.writelines(b"%010d 00000 n \n" % offset for offset in self._offsets[1:])
        self.file.write(b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (size, _CATALOGUE, start))

    def _append(self, content: bytes) -> int:
        number = len(self._offsets)
        self._offsets.append(0)
        self._write(number, _REFERENCE.sub(lambda found: self._references[found[1]], content))
        return number

    def _write(self, number: int, content: bytes) -> None:
        self._offsets[number] = self.file.tell()
        self.file.write(b"%d 0 obj\n%b\nendobj\n" % (number, content))


@contextmanager
def joining(path: Path) -> Iterator[Joiner]:
    with path.open("wb") as file:
        yield (joiner := Joiner(file))
        joiner.close()
