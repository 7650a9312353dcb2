"""One task over many items, on several processes.

Plain processes and pipes, because ProcessPoolExecutor cannot stop a running task (before Python 3.14)
and its workers outlive a parent that is killed.
"""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
import warnings
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from pathlib import Path
from queue import SimpleQueue
from types import ModuleType
from typing import Any, Literal, TypeVar

from fitsheet.errors import FitsheetError, OutputError

C = TypeVar("C")
T = TypeVar("T")
R = TypeVar("R")

_QUEUED = 2  # items with one worker, so that it has the next at hand
_AHEAD = 8  # items in flight for each worker, counting results that wait their turn
_MOST_ON_WINDOWS = 60  # it cannot wait on many more pipes at once


def run_in_order(
    task: Callable[[C, T], R],
    context: C,
    items: Sequence[T],
    jobs: int | None,
    *,
    start_method: Literal["fork", "spawn"] | None = None,
) -> Generator[R, None, None]:
    """Yield `task(context, item)` for each item, in order, from `jobs` processes (None: one a core).

    All that goes in and comes out must pickle. Errors too come in order, so any `jobs` gives the same one.
    Workers start at the first `next` and are killed when the generator ends or is closed.
    """
    count = min(jobs or _usable_cores(), len(items))
    if sys.platform == "win32":
        count = min(count, _MOST_ON_WINDOWS)
    if count > 1 and not multiprocessing.current_process().daemon:
        job = pickle.dumps((task, context))
        spawn = start_method == "spawn" if start_method else not _can_fork()
        # A spawned worker cannot import what a script or a notebook has defined.
        if not (spawn and b"__main__" in job):
            with ExitStack() as stack:
                with _interrupts_held(spawn), _main_hidden() if spawn else nullcontext():
                    pipes = [_start(stack, spawn) for _ in range(count)]
                yield from _collect(pipes, job, items)
            return
    for item in items:
        yield task(context, item)


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _can_fork() -> bool:
    """Whether no other thread runs: a child would inherit its locks and wait for it for ever."""
    if sys.platform != "linux" or threading.active_count() > 1:
        return False
    # The threads of numpy's OpenBLAS stop at a fork and those of typst do not. A trial fork tells them apart.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning), suppress(OSError):
        if (pid := os.fork()) == 0:
            os._exit(0)
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)
        return len(list(Path("/proc/self/task").iterdir())) == 1
    return False


@contextmanager
def _interrupts_held(spawn: bool) -> Iterator[None]:
    """Workers inherit the block, so Ctrl-C cannot catch one that is still starting."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            if spawn:
                resource_tracker.ensure_running()  # or its start would lift the block
            before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


@contextmanager
def _main_hidden() -> Iterator[None]:
    """Or each spawned worker would run the user's script again."""
    main, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield
    finally:
        sys.modules["__main__"] = main


def _start(stack: ExitStack, spawn: bool) -> Connection:
    method: Any = multiprocessing.get_context("spawn" if spawn else "fork")
    ours, theirs = method.Pipe()
    pipe: Connection = stack.enter_context(ours)
    with theirs:
        process = method.Process(target=_work, args=(theirs,), daemon=True)
        process.start()
    stack.callback(_stop, process)
    return pipe


def _stop(process: BaseProcess) -> None:
    process.kill()
    if sys.platform != "win32" and process.pid:
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.join()


def _collect(pipes: list[Connection], job: bytes, items: Sequence[object]) -> Iterator[Any]:
    given: dict[Connection, list[int]] = {pipe: [] for pipe in pipes}
    done: dict[int, bytes] = {}
    sent = due = 0
    with _death_explained():
        for pipe in pipes:
            pipe.send_bytes(job)
    while due < len(items):
        with _death_explained():
            ready = wait(pipes, timeout=0 if due in done or due == sent else None)
            for pipe in (pipe for pipe in pipes if pipe in ready):
                reply = pipe.recv_bytes()
                done[given[pipe].pop(0)] = reply
            while sent < min(len(items), due + _AHEAD * len(pipes)):
                pipe = min(pipes, key=lambda pipe: len(given[pipe]))
                if len(given[pipe]) == _QUEUED:
                    break
                pipe.send(items[sent])
                given[pipe].append(sent)
                sent += 1
        if due in done:
            result, error = pickle.loads(done.pop(due))
            if error is not None:
                raise error
            due += 1
            yield result


@contextmanager
def _death_explained() -> Iterator[None]:
    try:
        yield
    except (EOFError, OSError) as error:
        raise OutputError(
            "A worker process stopped without an answer, perhaps for lack of memory. Try again with --jobs 1."
        ) from error


def _work(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.setpgid(0, 0)  # a group of its own, so that the programs it starts (TeX) are killed with it
    inbox: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, inbox), daemon=True).start()
    job, task, context = inbox.get(), None, None
    while True:
        item = inbox.get()
        try:
            if task is None:
                task, context = pickle.loads(job)
            reply = pickle.dumps((task(context, pickle.loads(item)), None))
        except Exception as error:
            if not isinstance(error, FitsheetError | OSError):
                error.add_note(f"In a worker:\n{traceback.format_exc()}")
            reply = pickle.dumps((None, error))
        with suppress(OSError):  # the parent is gone, which _listen deals with
            pipe.send_bytes(reply)


def _listen(pipe: Connection, inbox: SimpleQueue[bytes]) -> None:
    """Always read, so that the parent never blocks in a send; and die with the parent, even in mid-task."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    try:
        while parent.sentinel not in wait([pipe, parent.sentinel]):
            inbox.put(pipe.recv_bytes())
    finally:
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(1)
