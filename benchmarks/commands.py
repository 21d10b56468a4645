"""Every command from start to end, on a usual input and on one ten times as large. Run it on idle cores:

./run python benchmarks/commands.py DATA [JOB ...]

It prints a row for each job and size, for the table in docs/results.md.
"""

import itertools
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import soundfile
from rosbags.rosbag2 import StoragePlugin, Writer
from rosbags.typesys import Stores, get_typestore

from upconv.inference.model_file import sample_person
from upconv.video import Video, VideoWriter

ROOT = Path(__file__).parents[1]
Command = list[str | Path]
# A process inherits its parent's peak memory, so each command gets a small parent.
_METER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
sys.exit(status != 0)
"""
_LOOP = """
import cv2, sys, upconv
segmenter = upconv.Segmenter.load("parts")
for name in sys.argv[1:]:
    segmenter(cv2.cvtColor(cv2.imread(name), cv2.COLOR_BGR2RGB)).labels
"""


@dataclass(frozen=True)
class Inputs:
    """Each method makes an input of some size, and returns the command that works through it."""

    data: Path
    work: Path

    def python(self, pictures: int) -> Command:
        return ["python", "-c", _LOOP, *self._photographs(pictures).iterdir()]

    def folder(self, pictures: int) -> Command:
        return ["upconv", "segment", "parts", self._photographs(pictures), "--out", "out"]

    def video(self, frames: int) -> Command:
        with VideoWriter(self.work / "4k.mp4", 30, quick=True) as writer:
            for rgb in self._highway(frames):
                writer.write(cv2.resize(rgb, (3840, 2160)))
        return ["upconv", "segment", "road", "4k.mp4", "--out", "out"]

    def bag(self, frames: int) -> Command:
        return ["upconv", "segment", "road", self._bag(frames), "--out", "out"]

    def node(self, frames: int) -> Command:
        arguments = [f"drive:={self._bag(frames)}", "rate:=100"]
        return [ROOT / "run", "launch", "road_seg_node", "kitti_replay.launch.py", *arguments]

    def replay(self, frames: int) -> Command:
        return [*self.node(frames), f"out:={self.work / 'out'}"]

    def audio(self, minutes: int) -> Command:
        clips = [soundfile.read(path, dtype="int16") for path in sorted((self.data / "speech/read_speech").glob("*"))]
        speech, rate_hz = np.concatenate([samples for samples, _ in clips]), clips[0][1]
        soundfile.write(self.work / "speech.wav", np.resize(speech, 60 * minutes * rate_hz), rate_hz)
        return ["listen", "speech.wav"]

    def evaluation(self, frames: int) -> Command:
        pascal, root = (self.data / "pascal_person_part").absolute(), self.work / "pascal"
        root.mkdir()
        for name in ("JPEGImages", "pascal_person_part_gt"):
            (root / name).symlink_to(pascal / name)
        (root / "val.txt").write_text("\n".join((pascal / "train.txt").read_text().split()[:frames]))
        return ["upconv", "evaluate", "parts", "--dataset", "pascal_person_part", "--root", root]

    def training(self, steps: int) -> Command:
        (self.work / "road.yaml").write_text(f"extends: {ROOT / 'models/road.yaml'}\nsteps: {steps}\n")
        return ["upconv", "train", "road.yaml", "--data", self.data.absolute(), "--start-from", "road"]

    def _photographs(self, count: int) -> Path:
        (folder := self.work / "pictures").mkdir()
        for path in sorted((self.data / "pascal_person_part/JPEGImages").iterdir())[:count]:
            (folder / path.name).symlink_to(path.absolute())
        return folder

    def _highway(self, frames: int) -> Iterator[np.ndarray]:
        passes = itertools.chain.from_iterable(itertools.repeat(Video(self.data / "cameras/highway.mp4")))
        return (rgb for rgb, _ in itertools.islice(passes, frames))

    def _bag(self, frames: int) -> Path:
        store, kind = get_typestore(Stores.ROS2_JAZZY), "sensor_msgs/msg/CompressedImage"
        with Writer(self.work / "bag", version=9, storage_plugin=StoragePlugin.MCAP) as writer:
            topic = writer.add_connection("/camera/image/compressed", kind, typestore=store)
            for number, rgb in enumerate(self._highway(frames), 1):
                stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time_ns := number * 40_000_000, 10**9))
                header, jpeg = store.types["std_msgs/msg/Header"](stamp, "eye"), cv2.imencode(".jpg", rgb[..., ::-1])[1]
                writer.write(topic, time_ns, store.serialize_cdr(store.types[kind](header, "jpeg", jpeg.ravel()), kind))
        return self.work / "bag"


def fixed(*command: str | Path) -> Callable[[Inputs, int], Command]:
    return lambda *_: list(command)


JOBS: dict[str, tuple[Callable[[Inputs, int], Command], tuple[int, ...]]] = {
    "run": (fixed(ROOT / "run", "true"), (1,)),
    "help": (fixed("upconv", "--help"), (1,)),
    "python": (Inputs.python, (1, 300, 3000)),
    "picture": (fixed("upconv", "segment", "parts", sample_person(), "--out", "out"), (1,)),
    "folder": (Inputs.folder, (300, 3000)),
    "video": (Inputs.video, (30, 300)),
    "bag": (Inputs.bag, (300, 3000)),
    "node": (Inputs.node, (100, 1000)),
    "replay": (Inputs.replay, (100, 1000)),
    "audio": (Inputs.audio, (6, 60)),
    "evaluation": (Inputs.evaluation, (250, 2500)),
    "training": (Inputs.training, (44,)),
    "trial": (fixed(ROOT / "run", "trials", "--count", "1", "--seed", "1000", "--out", "out"), (1,)),
}


def measured(command: Command, folder: Path) -> str:
    """Seconds by the clock and of CPU, and the largest process's memory."""
    start_s = time.perf_counter()
    meter = subprocess.run([sys.executable, "-Sc", _METER, *command], cwd=folder, capture_output=True, text=True)
    taken_s = time.perf_counter() - start_s
    if meter.returncode:
        raise SystemExit(meter.stderr)
    cpu_s, memory_kib = map(float, meter.stdout.splitlines()[-1].split())
    return f"{taken_s:.2f} | {cpu_s:.2f} | {memory_kib * 1024 / 1e6:.0f}"


def main(data: Path, names: list[str]) -> None:
    print("| Job | Size | Seconds | CPU seconds | MB |")
    for name in names or JOBS:
        make, sizes = JOBS[name]
        for size in sizes:
            with tempfile.TemporaryDirectory() as work:
                print(f"| {name} | {size} | {measured(make(Inputs(data, Path(work)), size), Path(work))} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
