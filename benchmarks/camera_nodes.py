"""Latency, rate, overload and memory of the camera nodes, as real processes. All but memory need idle cores.

./run python benchmarks/camera_nodes.py [latency] [rate] [overload] [memory]
"""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import onnx
import psutil
import rclpy
from nav_msgs.msg import OccupancyGrid
from rclpy.executors import SingleThreadedExecutor
from rclpy.time import Time
from sensor_msgs.msg import Image, PointCloud2
from upconv_interfaces.msg import BodyParts
from visualization_msgs.msg import MarkerArray

from road_seg_node.synthetic import SyntheticDrive
from upconv import Segmenter
from upconv.geometry import Camera
from upconv.inference.model_file import METADATA_KEY, find_model
from upconv.pictures import read_picture
from upconv.sources.kitti_calibration import LEVEL_CAMERA_TO_GROUND
from upconv.sources.recording import Rig
from upconv_ros.images import to_image
from upconv_ros.player import Player

KITTI, FULL_HD, SMALL = (1242, 375), (1920, 1080), (160, 128)
MODELS = {"road_seg_node": "road", "part_seg_node": "parts"}
ROAD_MASK, PART_LABELS, BODY_PARTS = "road_seg_node/road_mask", "part_seg_node/labels", "part_seg_node/body_parts"
TYPES = {"points": PointCloud2, "body_parts": BodyParts, "markers": MarkerArray, "ground_grid": OccupancyGrid}
MEMORY_FRAMES = 20_000


class Bench:
    """A camera, and a listener that notes each answer's latency by topic."""

    def __init__(self, size: tuple[int, int], topics: list[str], with_depth: bool = False) -> None:
        self.node, self._executor = rclpy.create_node("bench"), SingleThreadedExecutor()
        self._executor.add_node(self.node)
        camera = Camera(*size, size[0], size[0], size[0] / 2, size[1] / 2)
        player = Player(self.node, fixed_pose=False)
        messages = list(player.messages(picture(size), Rig("optical", camera, LEVEL_CAMERA_TO_GROUND), 0))
        self._messages = messages[-1:]
        if with_depth:
            depth = to_image(np.full(size[::-1], 2.0), "32FC1", messages[-1][1].header)
            self._messages = [(self.node.create_publisher(Image, "depth", 5), depth), *messages]
        self.latencies_ms: dict[str, list[float]] = defaultdict(list)
        self._topics = topics
        for topic in topics:
            self.node.create_subscription(TYPES.get(Path(topic).name, Image), topic, partial(self._note, topic), 10)
        while self.fewest() < 5:  # discovery and the network's compilation
            self.stream(10, 1)
        self.stream(2, 1)
        self.latencies_ms.clear()

    def fewest(self) -> int:
        return min(len(self.latencies_ms[topic]) for topic in self._topics)

    def stream(self, rate_hz: float, frames: int) -> float:
        """Returns the rate that it reached."""
        start_s = time.monotonic()
        for index in range(1, frames + 1):
            self._send()
            self._executor.spin_once(0)
            self.spin_until(start_s + index / rate_hz)
        return frames / (time.monotonic() - start_s)

    def step(self) -> None:
        """Send a frame and wait for all its answers."""
        before, deadline_s = self.fewest(), time.monotonic() + 1
        self._send()
        while self.fewest() == before and time.monotonic() < deadline_s:
            self._executor.spin_once(0.1)

    def spin_until(self, due_s: float) -> None:
        while (left_s := due_s - time.monotonic()) > 0:
            self._executor.spin_once(left_s)

    def _send(self) -> None:
        stamp = Time(nanoseconds=time.time_ns()).to_msg()
        for publisher, message in self._messages:
            getattr(message, "transforms", [message])[0].header.stamp = stamp
            publisher.publish(message)

    def _note(self, topic: str, message: Any) -> None:
        stamp = getattr(message, "markers", [message])[0].header.stamp
        self.latencies_ms[topic].append((time.time() - stamp.sec - stamp.nanosec / 1e9) * 1e3)


def picture(size: tuple[int, int]) -> np.ndarray:
    """A road beside a person, so that both nodes have work."""
    person = read_picture(Path(__file__).parents[1] / "docs/pictures/demo.jpg")
    rgb, width = cv2.resize(SyntheticDrive().picture(0), size), min(size[1] * 16 // 9, size[0] * 2 // 3)
    rgb[:, :width] = cv2.resize(person, (width, size[1]), interpolation=cv2.INTER_AREA)
    return rgb


@contextmanager
def running(models: dict[str, str]) -> Iterator[list[psutil.Process]]:
    with ExitStack() as stack:
        processes = []
        for name, model in models.items():
            command = [name, "--ros-args", "-p", f"model:={model}", "--log-level", "error"]
            processes.append(stack.enter_context(subprocess.Popen(command, env=os.environ | {"OMP_NUM_THREADS": "1"})))
            stack.callback(processes[-1].terminate)
        yield [psutil.Process(process.pid) for process in processes]


def latency() -> None:
    """Against the model call and the mask in this process, at the same pace and in alternating rounds."""
    for topic in (ROAD_MASK, PART_LABELS):
        name = topic.partition("/")[0]
        segmenter = Segmenter.load(MODELS[name], threads=1)
        with running({name: MODELS[name]}):
            for size in (KITTI, FULL_HD):
                bench, rgb, bare_ms = Bench(size, [topic]), picture(size), []
                for _ in range(3):
                    bench.stream(20, 20)
                    for _ in range(15):
                        start_s = time.monotonic()
                        _ = segmenter(rgb).labels if topic == PART_LABELS else segmenter(rgb).probability("road") > 0.5
                        bare_ms.append((time.monotonic() - start_s) * 1e3)
                        bench.spin_until(start_s + 1 / 20)
                bare, (median, tail) = np.median(bare_ms), np.percentile(bench.latencies_ms[topic], [50, 95])
                print(
                    f"{topic} at {size[0]}×{size[1]}: {median:.1f} ms from publishing (95%: {tail:.1f}), "
                    f"{median - bare:.1f} ms over the bare call's {bare:.1f}"
                )
                bench.node.destroy_node()


def both_nodes(rate_hz: int, seconds: int) -> None:
    with running(MODELS) as processes:
        bench = Bench(KITTI, [ROAD_MASK, PART_LABELS, BODY_PARTS])
        cpu_s = -sum(sum(process.cpu_times()[:2]) for process in processes)
        reached_hz = bench.stream(rate_hz, rate_hz * seconds)
        bench.spin_until(time.monotonic() + 0.5)
        cpu_s += sum(sum(process.cpu_times()[:2]) for process in processes)
        print(f"Both nodes, {rate_hz * seconds} frames at {reached_hz:.0f} Hz, using {cpu_s / seconds:.2f} cores:")
        for topic, latencies_ms in bench.latencies_ms.items():
            first, *_, last = map(np.median, np.array_split(latencies_ms, 5))
            print(
                f"  {topic}: {rate_hz * seconds - len(latencies_ms)} dropped; answers after {first:.0f} ms in the "
                f"first fifth, {last:.0f} ms in the last and {max(latencies_ms):.0f} ms at worst"
            )
        bench.node.destroy_node()


def memory() -> None:
    """With every output in use. Small frames, and the shipped networks at their size, keep it to a few minutes."""
    own = {"road_seg_node": ["road_mask", "lane_mask", "ground_grid"], "part_seg_node": ["body_parts", "markers"]}
    topics = [f"{name}/{each}" for name in own for each in ("labels", "confidence", "points", "overlay", *own[name])]
    with tempfile.TemporaryDirectory() as folder:
        models = {name: f"{folder}/{model}.onnx" for name, model in MODELS.items()}
        for name, path in models.items():
            graph, info = onnx.load(find_model(MODELS[name])), Segmenter.load(MODELS[name]).info
            info = replace(info, input_size=SMALL, second_look=None)
            onnx.helper.set_model_props(graph, {METADATA_KEY: info.to_json()})
            onnx.save(graph, path)
        with running(models) as processes:
            bench = Bench(SMALL, topics, with_depth=True)
            for frames in (200, *range(MEMORY_FRAMES // 4, MEMORY_FRAMES + 1, MEMORY_FRAMES // 4)):
                while bench.fewest() < frames:
                    bench.step()
                road, parts = (process.memory_info().rss / 1e6 for process in processes)
                print(f"After {frames} frames: road_seg_node holds {road:.1f} MB and part_seg_node {parts:.1f} MB")
            bench.node.destroy_node()


FIGURES = {
    "latency": latency,
    "rate": partial(both_nodes, 30, 15),
    "overload": partial(both_nodes, 300, 5),
    "memory": memory,
}

if __name__ == "__main__":
    if not FIGURES.keys() >= set(sys.argv[1:]):
        sys.exit(f"Choose from {', '.join(FIGURES)}.")
    os.environ["ROS_DOMAIN_ID"] = "19"
    cv2.setNumThreads(1)
    rclpy.init()
    for figure in sys.argv[1:] or FIGURES:
        FIGURES[figure]()
