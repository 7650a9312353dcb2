"""adjustments.toml: what an instructor takes out of the marking, gives to everybody, or marks by hand."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from fitsheet.errors import DataError, suggest
from fitsheet.limits import MAX_EXAM_BYTES
from fitsheet.marking.items import Item, Items
from fitsheet.marking.key import Box, Key, Variant
from fitsheet.marking.matching import Directory
from fitsheet.tables.cells import listed, quote
from fitsheet.tables.read import read_text

_FIELDS = ("void", "credit", "marks")
_Boxes = set[tuple[Item, str]]


@dataclass(frozen=True)
class Adjustments:
    # Each box as its item and its name.
    void: _Boxes = field(default_factory=set)
    credit: _Boxes = field(default_factory=set)
    # The points given by hand, by variant id and box id.
    marks: dict[str, dict[str, float]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_adjustments(path: Path, key: Key, items: Items, directory: Directory) -> Adjustments:
    try:
        content = tomllib.loads(re.sub("\r\n?", "\n", read_text(path, MAX_EXAM_BYTES)))
    except DataError:
        raise
    except (ValueError, RecursionError) as error:
        raise DataError(f'{path} is not valid TOML: {error}. Ids need quotation marks: void = ["1c"].') from None
    for name in content:
        if name not in _FIELDS:
            raise DataError(f"{path}: {quote(name)} is not a field. {suggest(name, _FIELDS)}")
    void, credit = (_class_boxes(f"{path}, {name}", content.get(name, []), key, items) for name in ("void", "credit"))
    if both := sorted(f"{item.name}.{name}" for item, name in void & credit):
        raise DataError(f"{path}: {listed(both)} is under both void and credit. Keep one.")
    if len(void) == sum(len(item.box_names) for item in items.all):
        raise DataError(f"{path} voids the whole exam, so nothing is left to mark. Void less.")
    adjustments = Adjustments(void, credit)
    _read_marks(f"{path}, marks", content.get("marks", {}), key, items, directory, adjustments)
    by_hand = sum(map(len, adjustments.marks.values()))
    adjustments.notes.append(
        f"Applied {path}. Boxes void: {len(void)}, credited to all: {len(credit)}, marked by hand: {by_hand}."
    )
    return adjustments


def _names(item: Item, box_name: str, *parts: str) -> Iterator[str]:
    """Whatever includes a box: its exercise, its part and itself."""
    yield item.exercise
    for part in dict.fromkeys((*parts, item.name, item.by_question)):
        yield from (part, f"{part}.{box_name}")


def _class_boxes(place: str, listing: Any, key: Key, items: Items) -> _Boxes:
    known: dict[str, _Boxes] = {}
    for item in items.all:
        for box_name in item.box_names:
            for name in _names(item, box_name):
                known.setdefault(name.casefold(), set()).add((item, box_name))
    found: _Boxes = set()
    for entry in listing if isinstance(listing, list) else [listing]:
        if isinstance(entry, bool) or not isinstance(entry, str | int):
            raise DataError(f'{place} must list exercises, parts or boxes, such as ["1c", "2b.critical"].')
        name = str(entry).strip().casefold()
        if name not in known:
            raise DataError(f"{place}: {_not_for_all(name, key, items) or _unknown(name, 'this exam', known)}")
        found |= known[name]
    return found


def _unknown(name: str, where: str, known: dict[str, Any]) -> str:
    return f"{quote(name)} is no exercise, part or box of {where}. {suggest(name, known)}"


def _not_for_all(name: str, key: Key, items: Items) -> str:
    meanings = {
        item.name
        for variant in key.variants
        for box, item in zip(variant.boxes(), items.of_boxes[variant.id], strict=True)
        if name in (box.id, box.id.partition(".")[0])
    }
    if not meanings:
        return ""
    return f"{quote(name)} is not the same question on every paper. Name the question: {listed(sorted(meanings))}."


def _read_marks(place: str, table: Any, key: Key, items: Items, directory: Directory, into: Adjustments) -> None:
    if not isinstance(table, dict) or not all(isinstance(entries, dict) for entries in table.values()):
        raise DataError(f'{place} needs a table for each student: [marks."007"], and under it lines such as 1a = 2.')
    variants = {variant.id: variant for variant in key.variants}
    for typed, entries in table.items():
        found = sorted(directory.find(typed))
        if len(found) != 1:
            raise DataError(f"{place}: {quote(typed)} is not one student's id. {suggest(typed, found or variants)}")
        given = into.marks.setdefault(found[0], {})
        for name, points in _flat(entries):
            where = f"{place}, student {quote(typed)}"
            boxes = _own_boxes(where, name, variants[found[0]], items, into.void)
            most = sum(box.points for box in boxes)
            if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points <= most + 1e-9:
                raise DataError(
                    f"{where}: {quote(name)} needs a number from 0 to {most:.12g}, without quotation marks."
                )
            if twice := [box.id for box in boxes if box.id in given]:
                raise DataError(f"{where}: {listed(twice)} is marked twice. Keep one line for it.")
            given |= {box.id: box.points * min(points / most, 1) if most else 0.0 for box in boxes}


def _flat(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads an unquoted `1a.b1` as a table in a table."""
    for name, value in table.items():
        if isinstance(value, dict) and prefix.count(".") < 2:
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}".strip().casefold(), value


def _own_boxes(place: str, name: str, variant: Variant, items: Items, void: _Boxes) -> list[Box]:
    known: dict[str, list[Box]] = {}
    for box, item in zip(variant.boxes(), items.of_boxes[variant.id], strict=True):
        for including in _names(item, box.name, box.id.partition(".")[0]):
            known.setdefault(including.casefold(), []).extend([] if (item, box.name) in void else [box])
    if name in _FIELDS:
        raise DataError(f"{place}: {name} is for the whole class. Move it above the first [marks] table.")
    if name not in known:
        raise DataError(f"{place}: {_unknown(name, 'their paper', known)}")
    if not known[name]:
        raise DataError(f"{place}: {quote(name)} is void, so it can have no mark. Remove one of the two.")
    return known[name]
