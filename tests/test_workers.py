import errno
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from worker_tasks import echo, fail, touch

from fitsheet.errors import ExamError, OutputError
from fitsheet.output.folder import OutputFolder
from fitsheet.output.workers import run_in_order

METHODS = ["fork", "spawn"] if sys.platform == "linux" else ["spawn"]
PREAMBLE = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parent)!r})
import worker_tasks
from fitsheet.output.workers import run_in_order
"""

# Forced forks meet the threads that other tests have left in this process.
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


def start(tmp_path: Path, script: str) -> subprocess.Popen[str]:
    (tmp_path / "script.py").write_text(PREAMBLE + script)
    command = [sys.executable, "-W", "error", str(tmp_path / "script.py")]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, start_new_session=True)


def output(tmp_path: Path, script: str) -> list[str]:
    printed, errors = start(tmp_path, script).communicate(timeout=100)
    assert errors == ""
    return printed.splitlines()


@pytest.mark.parametrize("method", METHODS)
def test_results_come_in_order_from_all_workers(method: Any) -> None:
    items = [bytes([number]) * 300_000 * (number % 3) for number in range(60)]  # more than a pipe holds
    results = list(run_in_order(echo, "context", items, 2, start_method=method))
    assert [result[:2] for result in results] == [("context", item) for item in items]
    assert len({pid for _, _, pid in results} - {os.getpid()}) == 2
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize(("items", "jobs"), [([1, 2], 1), ([1], None), ([], 4)])
def test_small_runs_need_no_workers(items: list[int], jobs: int | None) -> None:
    assert list(run_in_order(echo, None, items, jobs)) == [(None, item, os.getpid()) for item in items]


def test_workers_stay_close_to_the_reader_and_stop_with_it(tmp_path: Path) -> None:
    results = run_in_order(touch, tmp_path, range(10_000), 2)
    for read in range(100):
        next(results)
        assert len(list(tmp_path.iterdir())) <= read + 16
    results.close()
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("error", [ExamError("No."), OSError(errno.ENOSPC, "Full", "a.pdf"), KeyError(1)], ids=repr)
def test_an_error_arrives_as_it_is_and_in_its_turn(method: Any, error: Exception) -> None:
    results: list[int] = []
    with pytest.raises(type(error)) as caught:
        results.extend(run_in_order(fail, error, range(50), 2, start_method=method))
    assert (results, str(caught.value)) == ([0, 1, 2], str(error))
    assert hasattr(caught.value, "__notes__") == isinstance(error, KeyError)  # only a bug brings its traceback
    assert multiprocessing.active_children() == []


@pytest.mark.parametrize("method", METHODS)
def test_a_worker_that_dies_is_a_plain_error(method: Any) -> None:
    with pytest.raises(OutputError, match="worker process stopped"):
        list(run_in_order(fail, None, range(50), 2, start_method=method))
    assert multiprocessing.active_children() == []


def test_a_worker_that_is_killed_is_a_plain_error() -> None:
    results = run_in_order(echo, None, range(50), 2)
    next(results)
    for process in multiprocessing.active_children():
        process.kill()
        process.join()
    with pytest.raises(OutputError, match="worker process stopped"):
        list(results)


def test_a_script_needs_no_main_guard(tmp_path: Path) -> None:
    script = """
def own(context, item):
    return context + item
print("once")
print([item for _, item, _ in run_in_order(worker_tasks.echo, None, [1, 2], 2, start_method="spawn")])
print(list(run_in_order(own, 10, [1, 2], 2, start_method="spawn")))
"""
    assert output(tmp_path, script) == ["once", "[1, 2]", "[11, 12]"]


def test_workers_are_forked_only_while_no_thread_would_be_lost(tmp_path: Path) -> None:
    script = """
import threading, numpy, typst
worker_tasks.marked = True
def report():
    print(all(run_in_order(worker_tasks.is_forked, None, [1, 2], 2)))
numpy.ones((300, 300)) @ numpy.ones((300, 300))
report()
thread = threading.Thread(target=report)
thread.start()
thread.join()
typst.compile(b"A page")
report()
"""
    assert output(tmp_path, script) == [str(sys.platform == "linux"), "False", "False"]


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_nothing_outlives_the_parent(tmp_path: Path, method: str, name: str) -> None:
    script = f"""
import signal
from fitsheet.output.folder import OutputFolder
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with OutputFolder({str(tmp_path / "out")!r}):
        list(run_in_order(worker_tasks.hang, None, range(9), 2, start_method={method!r}))
except KeyboardInterrupt:
    pass
"""
    with start(tmp_path, script) as parent:
        assert parent.stdout is not None
        assert [parent.stdout.readline() for _ in range(2)] == ["busy\n"] * 2
        send = os.killpg if name == "SIGINT" else os.kill  # Ctrl-C goes to the whole group
        send(parent.pid, signal.Signals[name])
        parent.wait(timeout=100)
        with OutputFolder(tmp_path / "out"):
            pass
        # The pipes end only when the workers and their own children are all gone.
        assert parent.communicate(timeout=100) == ("", "")
