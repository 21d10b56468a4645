"""Gazebo's own window on the world that this process simulates."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from upconv.errors import UpconvError

_CONFIG = Path(__file__).with_name("templates") / "window.config"


@contextmanager
def gazebo_window() -> Iterator[None]:
    """Enter it once the world exists: the window finds it through the partition that the world has set."""
    if not os.environ.get("DISPLAY"):
        raise UpconvError("gui needs a screen, and DISPLAY is not set")
    if not shutil.which("gz"):
        raise UpconvError("gui needs Gazebo's gz command, which is not on the PATH")
    # Gazebo's renderer needs X11. The command starts further processes, which end with its group.
    environment = os.environ | {"QT_QPA_PLATFORM": "xcb"}
    with subprocess.Popen(["gz", "sim", "-g", "--gui-config", _CONFIG], env=environment, process_group=0) as window:
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                os.killpg(window.pid, signal.SIGKILL)
