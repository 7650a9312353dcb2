"""A build that is killed, runs out of room or meets another build leaves the earlier output whole."""

import os
import signal
import subprocess
import sys
import time
from contextlib import suppress

import pytest
from exam_support import MIDTERM, build, contents, run

resource = pytest.importorskip("resource", reason="these faults are made with POSIX calls")


def start(folder, *options, **popen):
    command = [sys.executable, "-m", "fitsheet", "build", MIDTERM, "--out", folder, "--format", "html", "--jobs", "2"]
    return subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True, start_new_session=True, **popen)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def visible(folder):
    return {name: content for name, content in contents(folder).items() if not name.startswith(".")}


def running_in(session):
    """By session, since each worker has a process group of its own."""
    listing = subprocess.run(["ps", "-A", "-o", "sid=,stat="], capture_output=True, text=True, check=True).stdout
    return [line for line in listing.splitlines() if int(line.split()[0]) == session and "Z" not in line.split()[1]]


@pytest.fixture
def earlier(tmp_path):
    build(MIDTERM, tmp_path, "-n", 3, "--format", "html")
    return visible(tmp_path)


@pytest.fixture
def long_build(tmp_path, earlier):
    with start(tmp_path, "-n", "30000", "--seed", "other", "--force") as process:
        wait_until(lambda: any(tmp_path.glob(".*/**/questions/*.html")))
        yield process
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_a_build_that_is_stopped(tmp_path, earlier, long_build, how):
    assert len(running_in(long_build.pid)) >= 3
    long_build.send_signal(how)
    assert "Traceback" not in long_build.communicate(timeout=120)[1]
    wait_until(lambda: not running_in(long_build.pid))
    assert visible(tmp_path) == earlier
    build(MIDTERM, tmp_path, "-n", 3, "--format", "html")
    assert not any(tmp_path.glob(".*/**/*.html"))


def test_two_builds_into_one_folder(tmp_path, earlier, long_build):
    second = run("build", MIDTERM, "--out", tmp_path)
    assert second.exit_code == 1
    assert "nother" in second.stderr
    assert visible(tmp_path) == earlier


def test_no_room_for_the_key(tmp_path, earlier):
    with start(
        tmp_path, "-n", "40", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (150_000,) * 2)
    ) as process:
        message = process.communicate(timeout=120)[1]
    assert process.returncode == 1
    assert message.startswith("Error: ")
    assert visible(tmp_path) == earlier


def test_a_folder_that_cannot_be_written(tmp_path):
    (tmp_path / "file").write_text("mine")
    result = run("build", MIDTERM, "--out", tmp_path / "file/out")
    assert result.exit_code == 1
    assert contents(tmp_path) == {"file": b"mine"}


@pytest.mark.parametrize(
    ("count", "refusal"),
    [("1000000000000", "Ask for 1 to 100,000"), ("0", "Ask for 1 to 100,000"), ("100000", "the limit is 500 MB")],
)
def test_limits_are_refused_under_a_cap_on_memory_and_time(tmp_path, count, refusal):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1_000_000_000,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    with start(tmp_path / "out", "-n", count, preexec_fn=cap) as process:
        assert refusal in process.communicate(timeout=120)[1]
    assert not (tmp_path / "out").exists()
