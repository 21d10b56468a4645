"""Latency, rate and memory of the camera nodes, as real processes. Run on idle cores:

./run python benchmarks/camera_nodes.py [FRAMES_FOR_MEMORY]
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import cv2
import numpy as np
import psutil
import rclpy
from rclpy.executors import SingleThreadedExecutor
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from road_seg_node.synthetic import SyntheticDrive
from upconv import Segmenter
from upconv_ros.images import to_image

KITTI, FULL_HD, VGA = (1242, 375), (1920, 1080), (640, 480)
TOPICS = {"road_seg_node": "road_mask", "part_seg_node": "labels"}


class Bench:
    """A camera, and a listener to each node's mask."""

    def __init__(self) -> None:
        self._node, self._executor = rclpy.create_node("bench"), SingleThreadedExecutor()
        self._executor.add_node(self._node)
        self._publisher = self._node.create_publisher(Image, "image", 1)
        self._subscriptions: list = []
        self.latencies_ms: dict[str, list[float]] = {}

    def listen(self, names: list[str], size: tuple[int, int]) -> None:
        for subscription in self._subscriptions:
            self._node.destroy_subscription(subscription)
        self.latencies_ms = {name: [] for name in names}
        self._subscriptions = [
            self._node.create_subscription(Image, f"/{name}/{TOPICS[name]}", self._timer_for(name), 10)
            for name in names
        ]
        self._image = to_image(picture(size), "rgb8", Header())
        while min(map(len, self.latencies_ms.values())) < 10:
            self.stream(10, 1)
        self.stream(1, 1)
        for latencies_ms in self.latencies_ms.values():
            latencies_ms.clear()

    def _timer_for(self, name: str) -> Callable[[Image], None]:
        def note(mask: Image) -> None:
            self.latencies_ms[name].append(
                (time.time() - mask.header.stamp.sec - mask.header.stamp.nanosec / 1e9) * 1e3
            )

        return note

    def stream(self, rate_hz: float, frames: int) -> None:
        start_s = time.monotonic()
        for index in range(1, frames + 1):
            self._image.header.stamp = self._node.get_clock().now().to_msg()
            self._publisher.publish(self._image)
            self._executor.spin_once(0)
            while (left_s := start_s + index / rate_hz - time.monotonic()) > 0:
                self._executor.spin_once(left_s)


def picture(size: tuple[int, int]) -> np.ndarray:
    return cv2.resize(SyntheticDrive().picture(0), size)


def bare_ms(size: tuple[int, int]) -> float:
    """The model call and the mask, at the same pace as the node's frames."""
    segmenter, rgb, times_ms = Segmenter.load("road", threads=1), picture(size), []
    for _ in range(100):
        start_s = time.perf_counter()
        _ = segmenter(rgb).probability("road") > 0.5
        times_ms.append((time.perf_counter() - start_s) * 1e3)
        time.sleep(0.03)
    return statistics.median(times_ms)


@contextmanager
def running(name: str) -> Iterator[psutil.Process]:
    with subprocess.Popen([name], env=os.environ | {"OMP_NUM_THREADS": "1"}) as process:
        try:
            yield psutil.Process(process.pid)
        finally:
            process.terminate()


def main(memory_frames: int) -> None:
    os.environ["ROS_DOMAIN_ID"] = "19"
    cv2.setNumThreads(1)
    rclpy.init()
    bench = Bench()
    with running("road_seg_node") as road, running("part_seg_node") as parts:
        for size in (KITTI, FULL_HD):
            bare = bare_ms(size)
            bench.listen(["road_seg_node"], size)
            bench.stream(20, 200)
            latency = statistics.median(bench.latencies_ms["road_seg_node"])
            print(f"{size[0]}×{size[1]}: publish to mask {latency:.1f} ms, bare call {bare:.1f} ms (medians)")
        for rate_hz, frames in ((30, 600), (300, 3000)):
            bench.listen(list(TOPICS), KITTI)
            bench.stream(rate_hz, frames)
            for name, latencies_ms in bench.latencies_ms.items():
                late = statistics.median(latencies_ms[-50:])
                print(f"{rate_hz} Hz, both: {name} answered {len(latencies_ms)} of {frames}, lastly in {late:.1f} ms")
        bench.listen(list(TOPICS), VGA)
        for fifth in range(1, 6):
            while min(map(len, bench.latencies_ms.values())) < fifth * memory_frames / 5:
                bench.stream(100, 20)
            megabytes = [round(process.memory_full_info().uss / 1e6) for process in (road, parts)]
            print(f"after {fifth * memory_frames // 5} frames: road and parts hold {megabytes} MB")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 20_000)
