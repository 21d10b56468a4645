"""Starting MoveIt in this process, and getting out of the process afterwards."""

import atexit
import ctypes
import os
import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from moveit.planning import MoveItPy

from scratch_assist.planning.collision_model import SRDF_PATH, padded_urdf
from upconv.errors import UpconvError


@cache
def start_moveit() -> MoveItPy:
    """A process can have only one, and it lasts as long as the process."""
    with TemporaryDirectory() as folder:
        file, log = Path(folder, "moveit.yaml"), Path(folder, "log")
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": _parameters()}}))
        try:
            with _errors_to(log):
                moveit = MoveItPy("planner_moveit", launch_params_filepaths=[str(file)], provide_planning_service=False)
        except RuntimeError as error:
            causes = re.findall(r"FATAL.*?: (.*)", log.read_text(errors="replace"))
            raise UpconvError(f"MoveIt did not start: {causes[0] if causes else error}") from error
    atexit.register(_stop, moveit)
    for number in (signal.SIGINT, signal.SIGTERM):  # rclcpp has just taken these from Python
        signal.signal(number, signal.getsignal(number))
    return moveit


def _parameters() -> dict[str, object]:
    files = {path.stem: yaml.safe_load(path.read_text()) for path in SRDF_PATH.parent.glob("*.yaml")}
    return {
        "robot_description": padded_urdf(),
        "robot_description_semantic": SRDF_PATH.read_text(),
        "robot_description_kinematics": files["kinematics"],
        "robot_description_planning": files["joint_limits"],
        "ompl": files["ompl_planning"],
        **files["moveit_cpp"],
    }


@contextmanager
def _errors_to(file: Path) -> Iterator[None]:
    """A good start logs, as errors, that there is no controller and no 3-D sensor."""
    with file.open("w") as log, os.fdopen(os.dup(2), "w") as stderr:
        os.dup2(log.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(stderr.fileno(), 2)


def _stop(moveit: MoveItPy) -> None:
    """MoveIt's destructor crashes, and so can those of the libraries that it loads, so none of them may run.

    A C exit handler, of which the newest runs first, ends the process with its own status once Python has finished.
    That also skips Fast DDS's clean-up, so its shared memory is removed here.
    """
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(moveit))
    libc = ctypes.CDLL(None)
    libc.on_exit(libc._exit, None)
    for file in [descriptor.resolve() for descriptor in Path("/proc/self/fd").iterdir()]:
        if segment := re.fullmatch(r"(/dev/shm/fastrtps_[0-9a-f]+)_el", str(file)):
            Path(segment[1]).unlink(missing_ok=True)
            file.unlink(missing_ok=True)
