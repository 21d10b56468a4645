"""Running the whole stack once, in a launch of its own."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from fcntl import LOCK_EX, LOCK_NB, flock
from importlib.util import find_spec
from pathlib import Path
from tempfile import NamedTemporaryFile, gettempdir

from scratch_sim.cell.scene import Scene
from upconv.errors import UpconvError

_DOMAINS = range(215, 233)
"""Above Linux's ephemeral ports, and apart from those that ./run and users choose."""


def launch(scene: Scene, out: Path, **arguments: str) -> int:
    """Returns the launch's exit status, and leaves its output in out/log.txt.

    It runs under `ros2 launch` where that is installed.
    Handing the scene over spares the simulator the seconds that the body model takes to load.
    """
    out.mkdir(parents=True, exist_ok=True)
    upstream = find_spec("launch_ros") and shutil.which("ros2")
    command = ["ros2", "launch"] if upstream else [sys.executable, "-m", "launch_runner"]
    with NamedTemporaryFile() as file, (out / "log.txt").open("w") as log, _own_domain() as domain:
        scene.write(Path(file.name))
        given = {"scene": file.name, "out": str(out.absolute()), "video": "false", **arguments}
        command += ["scratch_assist", "demo.launch.py", *(f"{name}:={value}" for name, value in given.items())]
        print(*command, file=log, flush=True)  # on a full disk this fails, where the launch could not say why
        return subprocess.call(command, stdout=log, stderr=log, env=os.environ | {"ROS_DOMAIN_ID": str(domain)})


@contextmanager
def _own_domain() -> Iterator[int]:
    """Two simulations in one ROS domain would drive each other's arms."""
    for domain in _DOMAINS:
        with Path(gettempdir(), f"upconv_{os.getuid()}_domain_{domain}").open("a") as lock:
            try:
                flock(lock, LOCK_EX | LOCK_NB)
            except BlockingIOError:
                continue
            yield domain
            return
    raise UpconvError(f"{len(_DOMAINS)} simulations are running already; wait for one to end.")
