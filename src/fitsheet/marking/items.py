"""One name for each question across a class. With `pick`, a part's id means different questions on different papers."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from fitsheet.marking.key import Key

# An exercise's number, a question's id, and how often the exercise has asked it.
_Asked = tuple[int, str, int]


@dataclass(eq=False)
class Item:
    """A question of an exercise, wherever a variant has it."""

    # The part's id where that is the same on every paper, and otherwise `by_question`.
    name: str
    # Such as "1.slope-test".
    by_question: str
    exercise: str
    title: str
    box_names: dict[str, None] = field(default_factory=dict)


@dataclass(frozen=True)
class Items:
    all: list[Item]
    # By variant id: the item of each box, in the order of the sheet.
    of_boxes: dict[str, list[Item]]


def find_items(key: Key) -> Items:
    items: dict[_Asked, Item] = {}
    ids: dict[_Asked, set[str]] = defaultdict(set)
    of_boxes: dict[str, list[Item]] = {}
    for variant in key.variants:
        of_boxes[variant.id] = []
        for number, exercise in enumerate(variant.exercises, 1):
            times: dict[str, int] = {}
            for part in exercise.parts:
                time = times[part.question] = times.get(part.question, 0) + 1
                asked = (number, part.question, time)
                if asked not in items:
                    name = f"{number}.{part.question}" + (f"-{time}" if time > 1 else "")
                    items[asked] = Item(name, name, str(number), key.titles.get(part.question, part.question))
                ids[asked].add(part.id)
                items[asked].box_names.update({box.name: None for box in part.boxes})
                of_boxes[variant.id] += [items[asked]] * len(part.boxes)
    meanings = Counter(id for found in ids.values() for id in found)
    for asked, (id, *others) in ids.items():
        if not others and meanings[id] == 1:
            items[asked].name = id
    order = sorted(items, key=lambda asked: (asked[0], sorted((len(id), id) for id in ids[asked])))
    return Items([items[asked] for asked in order], of_boxes)
