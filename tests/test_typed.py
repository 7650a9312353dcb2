import json
import math
import time
from pathlib import Path
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitsheet.limits import MAX_ANSWER_CHARACTERS
from fitsheet.marking.typed import Reading, read_choice, read_number

CASES = json.loads(Path(__file__).with_name("typed_cases.json").read_text(encoding="utf-8"))
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@pytest.mark.parametrize("case", CASES["numbers"], ids=lambda case: case["text"])
def test_number(case: dict[str, Any]) -> None:
    assert read_number(case["text"]) == tuple(Reading(value, case.get("percent", False)) for value in case["values"])


@pytest.mark.parametrize("case", CASES["choices"], ids=lambda case: case["text"])
def test_choice(case: dict[str, Any]) -> None:
    assert read_choice(case["text"], CASES["options"][case["options"]], CASES["negations"]) == case["value"]


def test_a_negation_of_another_language_can_be_given() -> None:
    assert read_choice("nicht verwerfen", {"reject": ["verwerfen"], "retain": []}, ["nicht"]) == "retain"


def test_a_long_answer_is_unreadable() -> None:
    assert read_number("0." + "3" * (MAX_ANSWER_CHARACTERS - 2))
    assert read_number("0." + "3" * MAX_ANSWER_CHARACTERS) == ()
    assert read_choice("reject" + " " * 10_000_000, CASES["options"]["decision"]) is None


@pytest.mark.parametrize("piece", ["1", "1 ", "1,", "a=", "a", "a ", "m2/", "%", "°."])
def test_repetition_does_not_hang_the_patterns(piece: str) -> None:
    start = time.process_time()
    for head in ("", "1 "):
        read_number((head + piece * 200)[: MAX_ANSWER_CHARACTERS - 1] + "\x00")
    assert time.process_time() - start < 0.5


@seeded
@given(st.text() | st.text("0123456789.,-+e/% x^×=²½'k", max_size=12))
def test_any_text_gives_finite_readings_or_none(text: str) -> None:
    assert all(math.isfinite(reading.value) for reading in read_number(text))
    assert read_choice(text, CASES["options"]["decision"]) in {"reject", "retain", None}


@seeded
@given(st.floats(-1e12, 1e12), st.sampled_from([".2f", ".3f", ",.4f", ".3e"]), st.booleans())
def test_a_printed_number_reads_back_with_either_mark(value: float, form: str, comma: bool) -> None:
    printed = format(value if abs(value) > 1e-200 else 0.0, form)
    typed = printed.translate(str.maketrans(".,", ",.")) if comma else printed
    assert read_number(typed)[0].value == float(printed.replace(",", ""))
