"""Fixtures that every test can use."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from upconv_tests import probe as probing
from upconv_tests.probe import PATIENCE_S, Probe

probing.isolate()
os.environ["GZ_PARTITION"] = f"upconv_tests_{os.getpid()}"

settings.register_profile("upconv", derandomize=True, deadline=None, database=None)
settings.load_profile("upconv")


@pytest.fixture(scope="session")
def data():
    """The folder of real datasets."""
    if not os.environ.get("UPCONV_DATA"):
        pytest.skip("needs real data: set UPCONV_DATA to the folder that holds the datasets")
    return Path(os.environ["UPCONV_DATA"])


@pytest.fixture(scope="session")
def root():
    return Path(__file__).parents[1]


@pytest.fixture(scope="session")
def doc_rows(root):
    """doc_rows(page, heading) gives the cells of each table row under that heading that begins with a name."""

    def rows(page, heading):
        section = (root / "docs" / page).read_text().partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
        return [[cell.strip() for cell in line.split("|")[1:-1]] for line in section.splitlines() if line[:3] == "| `"]

    return rows


@pytest.fixture(scope="session")
def until():
    """until(condition) waits for a true value and returns it."""
    return probing.until


class Started(subprocess.Popen):
    """A process in a group of its own, as a terminal would start it."""

    def __init__(self, command, log, **options):
        self._log = log
        with log.open("wb") as file:
            super().__init__(list(map(str, command)), stdout=file, stderr=file, start_new_session=True, **options)

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def finish(self):
        return self.wait(PATIENCE_S)

    def ctrl_c(self):
        if self.poll() is None:
            os.killpg(self.pid, signal.SIGINT)
        return self.finish()


def _starter(tmp_path_factory):
    started = []

    def start(*command, **options):
        started.append(Started(command, tmp_path_factory.mktemp("process") / "output", **options))
        return started[-1]

    yield start
    for process in started:
        try:
            process.ctrl_c()
        finally:
            process.kill()
            print(process.output)


start = pytest.fixture(_starter, name="start")
"""start(*command, **popen_options) gives a Started process, which is ended after the test."""
start_for_module = pytest.fixture(_starter, name="start_for_module", scope="module")


@pytest.fixture
def probe():
    probe = Probe()
    yield probe
    probe.close()


@pytest.fixture(scope="session")
def namespaces():
    """The start of a command line that runs the rest in a network namespace of its own."""
    isolate = ["unshare", "--map-root-user", "--net"]
    if not (shutil.which("unshare") and shutil.which("ip")):
        pytest.skip("needs the unshare and ip commands")
    trial = subprocess.run([*isolate, "ip", "link", "add", "type", "veth"], capture_output=True, text=True)
    if trial.returncode:
        pytest.skip(f"needs a network namespace of its own: {trial.stderr.strip()}")
    return isolate


@pytest.fixture
def watch_network(namespaces, tmp_path):
    """watch_network(*command) runs a command, with `CI` unset, where a network seems to be but leads nowhere.

    It returns the CompletedProcess, with text output and with `packets`: a line for each packet that would have left.
    """

    def watch(*command, timeout=5 * PATIENCE_S, env=os.environ, **options):
        report, watcher = tmp_path / "packets.json", Path(__file__).with_name("standalone") / "network_watcher.py"
        result = subprocess.run(
            [*namespaces, sys.executable, watcher, report, *map(str, command)],
            env={name: value for name, value in env.items() if name != "CI"},
            capture_output=True,
            text=True,
            timeout=timeout,
            **options,
        )
        assert report.exists(), result.stderr
        result.packets = json.loads(report.read_text())
        report.unlink()
        return result

    return watch
