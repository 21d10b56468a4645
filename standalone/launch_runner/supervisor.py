"""Starts a launch's processes, relays their output, and leaves none behind.

The process that the user started only waits. Its child supervises, in a session of its own, so that whichever of
the two is killed, the other ends the nodes and whatever they started.
"""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import IO

import psutil
import yaml

from launch_runner.description import DEFAULT_GRACE_S, Process

_PR_SET_PDEATHSIG, _PR_SET_CHILD_SUBREAPER = 1, 36
_ENDING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_INTERRUPTED = 128 + signal.SIGINT
_POLL_S = 0.05
_TERMINATE_GRACE_S = 2.0
_NODE_SETTINGS = {
    "PYTHONUNBUFFERED": "1",
    "UPCONV_REPORT_SIGNALS": "1",
    "RCUTILS_CONSOLE_OUTPUT_FORMAT": "{severity}: {message}",
}
_prctl = ctypes.CDLL(None).prctl


def run(processes: Sequence[Process]) -> int:
    """Run until a node ends or a signal comes, and return the exit status."""
    interrupted = threading.Event()
    for number in _ENDING_SIGNALS:
        signal.signal(number, lambda *_: interrupted.set())
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)
    front = os.getpid()
    if (supervisor := os.fork()) == 0:
        os.setsid()
        _prctl(_PR_SET_CHILD_SUBREAPER, 1)
        _interrupt_when_orphaned(front)
        with tempfile.TemporaryDirectory(prefix="upconv_launch_") as folder:
            return _supervise(processes, Path(folder), interrupted)
    for number in _ENDING_SIGNALS:
        signal.signal(number, lambda *_: os.kill(supervisor, signal.SIGINT))
    if interrupted.is_set():
        os.kill(supervisor, signal.SIGINT)
    os.waitid(os.P_PID, supervisor, os.WEXITED | os.WNOWAIT)
    for number in _ENDING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    status = os.waitstatus_to_exitcode(os.waitpid(supervisor, 0)[1])
    psutil.wait_procs(psutil.Process().children(), DEFAULT_GRACE_S)
    _end_descendants()
    return status if status >= 0 else 1


def _interrupt_when_orphaned(parent: int) -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGINT)
    if os.getppid() != parent:
        signal.raise_signal(signal.SIGINT)


def _run_until_one_ends(
    processes: Sequence[Process], folder: Path, interrupted: threading.Event
) -> tuple[dict[subprocess.Popen, Process], list[threading.Thread]]:
    """A node with `respawn` that dies of a signal is started again. One that exits has given up."""
    running, relays = dict[subprocess.Popen, Process](), list[threading.Thread]()
    waiting = [(0.0, process) for process in processes]
    while (waiting or running) and not interrupted.is_set():
        for entry in [entry for entry in waiting if entry[0] <= time.monotonic()]:
            waiting.remove(entry)
            running[child := _start(entry[1], folder / str(len(relays)))] = entry[1]
            relays.append(threading.Thread(target=_relay, args=(entry[1].name, child.stderr), daemon=True))
            relays[-1].start()
        for child, process in list(running.items()):
            if child.poll() is None:
                continue
            if process.respawn_s is None or child.returncode >= 0:
                return running, relays
            waiting.append((time.monotonic() + process.respawn_s, running.pop(child)))
            news = f"{process.name} died {_cause(child.returncode)}; it starts again in {process.respawn_s:g} s."
            _say("launch", news.encode(), sys.stderr)
        time.sleep(_POLL_S)
    return running, relays


def _supervise(processes: Sequence[Process], folder: Path, interrupted: threading.Event) -> int:
    running, relays = _run_until_one_ends(processes, folder, interrupted)
    ended = [child for child in running if child.poll() is not None and not interrupted.is_set()]
    died = [child for child in ended if child.returncode or not running[child].ends_launch]

    for child in running:
        child.send_signal(signal.SIGINT)  # to the node alone: it may still need what it started, such as Gazebo
    asked_at = time.monotonic()
    for child, process in running.items():
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(asked_at + process.grace_s - time.monotonic())
    faults = {child: f"died {_cause(child.returncode)}, which ended the launch" for child in died}
    for child in running.keys() - faults.keys():
        if child.returncode is None:
            faults[child] = f"did not end within {running[child].grace_s:g} s and was killed"
        elif child.returncode not in (0, -signal.SIGINT, _INTERRUPTED):
            faults[child] = f"failed {_cause(child.returncode)} while ending"
    _end_descendants()
    for relay in relays:
        relay.join(_TERMINATE_GRACE_S)
    for child, fault in faults.items():
        _say("launch", f"{running[child].name} {fault}.".encode(), sys.stderr)
    if ended and not died:
        _say("launch", f"{running[ended[0]].name} has finished.".encode(), sys.stdout)
    return 1 if faults else 0 if ended or not processes else _INTERRUPTED


def _start(process: Process, stem: Path) -> subprocess.Popen:
    command, supervisor = list(process.command), os.getpid()
    for index, parameters in enumerate(process.parameters):
        file = parameters if isinstance(parameters, Path) else stem.with_suffix(f".{index}.yaml")
        if isinstance(parameters, dict):
            file.write_text(yaml.dump({"/**": {"ros__parameters": parameters}}, Dumper=_QuotingDumper))
        command += ["--params-file", str(file)]
    reader, writer = os.pipe()
    child = subprocess.Popen(
        command,
        env=process.environment | _NODE_SETTINGS,
        stdin=subprocess.DEVNULL,
        stdout=writer if process.shows_stdout else subprocess.DEVNULL,
        stderr=writer,
        preexec_fn=lambda: _interrupt_when_orphaned(supervisor),
    )
    os.close(writer)
    child.stderr = os.fdopen(reader, "rb")
    return child


class _QuotingDumper(yaml.SafeDumper):
    """Quotes every string, since rcl would read a bare 1e3 or y as a number or a boolean."""


_QuotingDumper.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"'))


def _cause(status: int) -> str:
    return f"of {signal.Signals(-status).name}" if status < 0 else f"with status {status}"


def _relay(name: str, output: IO[bytes]) -> None:
    for line in output:
        _say(name, line.rstrip().removeprefix(b"INFO: "), sys.stdout)


def _say(name: str, line: bytes, stream: IO[str]) -> None:
    with contextlib.suppress(OSError):  # a closed terminal must not stop the clean-up
        os.write(stream.fileno(), b"[%s] %s\n" % (name.encode(), line))


def _end_descendants() -> None:
    """As a subreaper, this process inherits orphans, so none escapes by leaving its parent or its session."""
    number = signal.SIGTERM
    while descendants := psutil.Process().children(recursive=True):
        for descendant in descendants:
            with contextlib.suppress(psutil.NoSuchProcess):
                descendant.send_signal(number)
        psutil.wait_procs(descendants, _TERMINATE_GRACE_S)
        number = signal.SIGKILL
