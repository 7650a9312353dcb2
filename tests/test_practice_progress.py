import json
import shutil
from pathlib import Path

import pytest

from fitsheet.errors import DataError
from fitsheet.practice.progress import Progress, Record

STORED = Path(__file__).parent / "stored/format-1/progress.json"


def test_a_format_1_file_is_read_and_carried_on(tmp_path: Path) -> None:
    shutil.copy(STORED, tmp_path / "progress.json")
    Progress(tmp_path).record("fit", right=False)
    progress = Progress(tmp_path)
    assert progress.questions == {
        "fit": Record(8, 6, [True, True, True, True, False]),
        "slope-test": Record(4, 1, [False, True, False, False]),
        "a-question-of-ones-own": Record(1, 0, [False]),
    }
    assert progress.notes == []


def test_a_weak_question_outweighs_a_new_one_and_that_a_strong_one(tmp_path: Path) -> None:
    shutil.copy(STORED, tmp_path / "progress.json")
    progress = Progress(tmp_path)
    assert progress.weight("slope-test") > progress.weight("anova") > progress.weight("fit") > 0


def test_a_newer_format_is_refused_by_name_and_left_alone(tmp_path: Path) -> None:
    (tmp_path / "progress.json").write_text(content := '{"format": 2, "questions": []}')
    with pytest.raises(DataError, match=r"progress\.json has format 2"):
        Progress(tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize(
    "content", [b"", b'{"format": 1, "quest', b"\xff\xfe", b"[]", b'{"format": 1, "questions": {"fit": {"tried": -1}}}']
)
def test_a_damaged_file_is_set_aside_beside_earlier_ones(tmp_path: Path, content: bytes) -> None:
    (tmp_path / "progress.damaged-1.json").write_text("earlier")
    (tmp_path / "progress.json").write_bytes(content)
    progress = Progress(tmp_path)
    progress.record("fit", right=True)
    assert (tmp_path / "progress.damaged-1.json").read_text() == "earlier"
    assert (tmp_path / "progress.damaged-2.json").read_bytes() == content
    assert json.loads((tmp_path / "progress.json").read_text())["questions"]["fit"]["right"] == 1
    assert "progress.damaged-2.json" in progress.notes[0]


def test_two_terminals_keep_each_others_results(tmp_path: Path) -> None:
    first, second = Progress(tmp_path), Progress(tmp_path)
    first.record("fit", right=True)
    second.record("fit", right=False)
    assert Progress(tmp_path).questions["fit"] == Record(2, 1, [True, False])


def test_practice_goes_on_where_nothing_can_be_saved(tmp_path: Path) -> None:
    (tmp_path / "a-file").touch()
    progress = Progress(tmp_path / "a-file" / "folder")
    progress.record("fit", right=True)
    progress.record("fit", right=True)
    assert progress.questions["fit"].right == 2
    assert ["not saved" in note for note in progress.notes] == [True]
