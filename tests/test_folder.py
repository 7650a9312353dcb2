import errno
import itertools
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

from fitsheet.errors import OutputError
from fitsheet.output import folder as module
from fitsheet.output.files import write_atomically
from fitsheet.output.folder import OutputFolder

MANIFEST = ".fitsheet-manifest.json"
OLD = {"key.json": "1", "pdf/a.pdf": "a1", "pdf/b.pdf": "b1", "md/deep/a.md": "m1"}
NEW = {"key.json": "2", "pdf/a.pdf": "a2", "html/a.html": "h2", "md": "now a file"}


@pytest.fixture
def out(tmp_path: Path) -> Path:
    return tmp_path / "output" / "exam"


@pytest.fixture(params=[1000, 0], ids=["by file", "by folder"])
def either_swap(request: pytest.FixtureRequest, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(module, "_FEW_FILES", request.param)


def write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def build(out: Path, files: dict[str, str], signature: str = "s", **options: Any) -> list[str]:
    with OutputFolder(out) as folder:
        write(folder.staging, files)
        return folder.commit(signature, **options)


def snapshot(root: Path) -> dict[str, str | None]:
    return {path.relative_to(root).as_posix(): path.read_text() if path.is_file() else None for path in root.rglob("*")}


def files(root: Path) -> dict[str, str]:
    return {name: text for name, text in snapshot(root).items() if text is not None and name != MANIFEST}


def before_renames(patch: pytest.MonkeyPatch, action: Callable[[int], object]) -> None:
    """Call `action` with a running count before every rename."""
    counter = itertools.count()
    for name in ("rename", "replace"):
        real = getattr(os, name)
        patch.setattr(os, name, lambda *paths, real=real: (action(next(counter)), real(*paths)))


def killed_states(out: Path) -> list[Path]:
    """Copies of the folder as a kill would leave it, before each rename of a build of NEW."""
    states: list[Path] = []
    ignore = shutil.ignore_patterns(".fitsheet-lock")
    with pytest.MonkeyPatch.context() as patch:
        before_renames(patch, lambda step: states.append(shutil.copytree(out, out.parent / str(step), ignore=ignore)))
        build(out, NEW, "new")
    return states


@pytest.mark.usefixtures("either_swap")
def test_commit_replaces_our_files_and_leaves_the_rest(out: Path) -> None:
    (out / "empty").mkdir(parents=True)
    build(out, OLD | {"empty/a": "a", "tex/deep/a": "a"}, "first")
    write(out, {"pdf/mine.txt": "mine"})
    with OutputFolder(out) as folder:
        assert (folder.signature, snapshot(folder.staging)) == ("first", {})
        write(folder.staging, NEW)
        assert folder.commit("second") == []
    assert files(out) == NEW | {"pdf/mine.txt": "mine"}
    assert {name for name, text in snapshot(out).items() if text is None} == {"empty", "html", "pdf"}
    build(out, {})
    assert set(snapshot(out)) == {MANIFEST, "empty", "pdf", "pdf/mine.txt"}


@pytest.mark.usefixtures("either_swap")
def test_kept_files_stay_ours(out: Path) -> None:
    build(out, OLD)
    build(out, {"pdf/a.pdf": "a2"}, keep=lambda name: name.startswith("pdf/"))
    assert files(out) == {"pdf/a.pdf": "a2", "pdf/b.pdf": "b1"}
    build(out, {})
    assert set(snapshot(out)) == {MANIFEST}


@pytest.mark.usefixtures("either_swap")
def test_a_nested_folder_is_left_to_its_own_manifest(out: Path) -> None:
    build(out, OLD)
    build(out / "results", {"grades.csv": "g"})
    before = snapshot(out / "results")
    build(out, NEW)
    assert snapshot(out / "results") == before


@pytest.mark.parametrize("name", ["html/a.html", "html", "html/a.html/inner", "md/deep/mine"])
def test_a_strange_file_in_the_way_stops_everything(out: Path, name: str) -> None:
    build(out, OLD)
    write(out, {name: "mine", "key.json": "edited"})
    before = snapshot(out)
    with pytest.raises(OutputError, match="is in the way"):
        build(out, NEW)
    assert snapshot(out) == before


def test_an_identical_file_is_adopted(out: Path) -> None:
    write(out, OLD)
    build(out, OLD)
    assert build(out, {"key.json": "2"}) == []
    assert files(out) == {"key.json": "2"}


@pytest.mark.usefixtures("either_swap")
def test_edits_are_set_aside_under_unique_names(out: Path) -> None:
    build(out, OLD)
    for text, saved in [("one", "pdf-a.pdf"), ("two", "pdf-a-2.pdf")]:
        write(out, {"pdf/a.pdf": text})
        (note,) = build(out, OLD)
        assert str(out / "edited" / saved) in note
    write(out, {"key.json": "three"})
    build(out, {})
    assert files(out) == {"edited/pdf-a.pdf": "one", "edited/pdf-a-2.pdf": "two", "edited/key.json": "three"}


def test_a_filled_form_stays_on_every_build(out: Path) -> None:
    build(out, {"form": "blank"}, forms={"form"})
    assert build(out, {"form": "blank 2"}, forms={"form"}) == []
    assert files(out) == {"form": "blank 2"}
    write(out, {"form": "filled"})
    for staged in [{"form": "blank 3"}, {"form": "blank 3"}, {}, {"form": "blank 4"}]:
        (note,) = build(out, staged, forms=set(staged))
        assert "filled in" in note
        assert files(out) == {"form": "filled"}
    (out / "form").unlink()
    assert build(out, {"form": "blank 5"}, forms={"form"}) == []


@pytest.mark.parametrize("text", ["", "[]", '{"signature": "", "files": 3}', '{"format":2,"signature":"","files":{}}'])
def test_an_unreadable_manifest_is_refused(out: Path, text: str) -> None:
    write(out, OLD | {MANIFEST: text})
    before = snapshot(out)
    with pytest.raises(OutputError, match="damaged"):
        build(out, NEW)
    assert snapshot(out) == before


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_records_and_links_cannot_lead_outside(out: Path) -> None:
    outside = out.parent / "outside"
    write(outside, {"a": "1"})
    build(out, {"key.json": "1"})
    for link in ("link", "edited", ".fitsheet-work-link"):
        (out / link).symlink_to(outside)
    (out / "alias").symlink_to(outside / "a")
    names = ["../outside/a", str(outside / "a"), "link/a", "alias", "..", "nul\0"]
    manifest = json.loads((out / MANIFEST).read_text())
    manifest["files"] |= dict.fromkeys(names, manifest["files"]["key.json"])
    manifest["folders"] = ["link", "../outside", ""]
    journal = {"leaving": ["../outside/b", "link/b"], "arriving": names, "staged": {}}
    write(out, {MANIFEST: json.dumps(manifest)})
    work = {".fitsheet-journal.json": json.dumps(journal), MANIFEST: "", "old/0": "", "old/1": ""}
    write(out / ".fitsheet-work-0", work)
    (out / ".fitsheet-work-0/new/link").mkdir(parents=True)
    build(out, {"key.json": "2"})
    with pytest.raises(OutputError, match="link is in the way"):
        build(out, {"link/b": "b"})
    write(out, {"key.json": "edited"})
    with pytest.raises(OutputError, match="edited is in the way"):
        build(out, {})
    assert snapshot(outside) == {"a": "1"}


@pytest.mark.parametrize("earlier", [False, True])
def test_leaving_without_a_commit_leaves_no_trace(tmp_path: Path, out: Path, earlier: bool) -> None:
    if earlier:
        build(out, OLD)
    before = snapshot(tmp_path)
    with pytest.raises(KeyboardInterrupt), OutputFolder(out) as folder:
        write(folder.staging, NEW)
        raise KeyboardInterrupt
    assert snapshot(tmp_path) == before


def test_a_second_run_is_refused_and_does_no_harm(out: Path) -> None:
    with OutputFolder(out) as folder:
        write(folder.staging, OLD)
        for _ in range(2):
            with pytest.raises(OutputError, match="Another run"):
                build(out, NEW)
        folder.commit("s")
    assert files(out) == OLD


@pytest.mark.usefixtures("either_swap")
@pytest.mark.parametrize("fault", [PermissionError(errno.EACCES, "In use"), KeyboardInterrupt()], ids=repr)
def test_a_failure_at_any_rename_rolls_back(out: Path, fault: BaseException) -> None:
    build(out, OLD)
    write(out, {"pdf/b.pdf": "edited"})
    before = snapshot(out)
    for failing in itertools.count():

        def fail(step: int, failing: int = failing) -> None:
            if step == failing:
                raise fault

        with pytest.MonkeyPatch.context() as patch:
            before_renames(patch, fail)
            try:
                build(out, NEW)
                break
            except (OutputError, KeyboardInterrupt):
                assert snapshot(out) == before
    assert failing > 8
    assert files(out) == NEW | {"edited/pdf-b.pdf": "edited"}


@pytest.mark.usefixtures("either_swap")
def test_a_kill_at_any_rename_is_repaired(out: Path) -> None:
    build(out, OLD, "old")
    write(out, {"pdf/b.pdf": "edited"})
    before = snapshot(out)
    for state in killed_states(out):
        with OutputFolder(state) as folder:
            assert folder.signature == "old"
        assert snapshot(state) == before


def test_the_repair_saves_what_was_written_after_the_kill(out: Path) -> None:
    build(out, OLD)
    state = killed_states(out)[-1]
    write(state, {"key.json": "edited", "html/mine": "mine"})
    shutil.rmtree(state / "pdf")
    assert len(build(state, NEW)) == 2
    assert files(state) == NEW | {"edited/key.json": "edited", "edited/html-mine": "mine"}


def test_a_process_that_dies_in_the_swap_leaves_no_lock(out: Path) -> None:
    build(out, OLD)
    before = snapshot(out)
    script = """
import os, sys
from fitsheet.output.folder import OutputFolder
os.rename = lambda *paths, real=os.rename: (real(*paths), os._exit(9))
with OutputFolder(sys.argv[1]) as folder:
    folder.commit("new")
"""
    assert subprocess.run([sys.executable, "-c", script, out]).returncode == 9
    assert files(out) != OLD
    with OutputFolder(out):
        pass
    assert snapshot(out) == before


def test_many_files_are_swapped_in_a_few_renames(out: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    sheets = {f"pdf/{number}": "" for number in range(1001)}
    build(out, sheets)
    steps: list[int] = []
    before_renames(monkeypatch, steps.append)
    build(out, sheets)
    assert len(steps) < 10


def test_system_errors_name_path_cause_and_remedy(tmp_path: Path, out: Path) -> None:
    with pytest.raises(OutputError) as caught, OutputFolder(out) as folder:
        raise OSError(errno.ENOSPC, "Disk full", str(folder.staging / "a.pdf"))
    assert str(caught.value).startswith(f"Cannot write {out / 'a.pdf'}: Disk full. Free some space")
    write(tmp_path, {"file": "mine"})
    for path in (tmp_path / "file", tmp_path / "file" / "exam"):
        with pytest.raises(OutputError, match=r"Cannot write .*file"):
            build(path, OLD)
    assert snapshot(tmp_path) == {"file": "mine"}


def test_write_atomically_is_all_or_nothing(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    def full(descriptor: int) -> None:
        raise OSError(errno.ENOSPC, "Disk full")

    for data in (b"one", b"two"):
        write_atomically(tmp_path / "new" / "a", data)
    monkeypatch.setattr(os, "fsync", full)
    for name in ("new/a", "other/a"):
        with pytest.raises(OutputError, match="a: Disk full"):
            write_atomically(tmp_path / name, b"three")
    assert snapshot(tmp_path) == {"new": None, "new/a": "two"}
