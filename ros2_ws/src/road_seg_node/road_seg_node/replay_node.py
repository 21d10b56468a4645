"""Plays a recording as a camera, at the recorded pace, but never before the last frame has been answered."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.time import Time
from sensor_msgs.msg import Image
from vision_msgs.msg import LabelInfo

from road_seg_node.synthetic import SyntheticDrive
from upconv.errors import PictureError
from upconv.sources import open_as_one
from upconv.sources.recording import Shot
from upconv_ros.parameters import declare
from upconv_ros.player import Player
from upconv_ros.qos import LATCHED
from upconv_ros.recorder import Recorder
from upconv_ros.spin import run_node

LONGEST_PAUSE_S = 0.5
POLL_S, RESEND_S = 0.05, 20.0
PROGRESS_S = 2.0
BAR_WIDTH = 30
ANSWERS = ("labels", "confidence", "overlay")
"""Every camera node gives these for every frame, and the overlay after all its other outputs."""
ALSO_RECORDED = {"road_mask": Image, "lane_mask": Image, "ground_grid": OccupancyGrid}
HOW_TO_GET_A_DRIVE = (
    "Playing a synthetic drive. For a real one, from https://www.cvlibs.net/datasets/kitti/raw_data.php, "
    "run `upconv download` and add drive:=kitti."
)

Messages = list[tuple[Publisher, Any]]


class ReplayNode(Node):
    def __init__(self) -> None:
        super().__init__("kitti_replay")
        source = os.path.expanduser(declare(self, "drive", "", "A KITTI folder, a video, a bag or pictures."))
        topic = declare(self, "topic", "", "Which camera of a bag; empty for the likeliest.")
        self._out = declare(self, "out", "", "A folder for the results; empty for none.")
        self._listened = declare(self, "node", "road_seg_node", "The name of the camera node.")
        self._rate = declare(self, "rate", 1.0, "Speed, relative to the recording.", (0.01, 1000.0))
        self._delay_s = declare(self, "delay", 1.0, "Seconds for listeners to find the nodes first.", (0.0, 3600.0))
        self._loop = declare(self, "loop", False, "Start again at the end.")
        self._recording = open_as_one(Path(source), topic) if source else SyntheticDrive().recording()
        self.get_logger().info(f"Playing {source}" if source else HOW_TO_GET_A_DRIVE)

        self._player = Player(self, self._recording.fixed_pose)
        self._answers: dict[str, Any] = {}
        self._awaited = [self._listen(name, Image) for name in (ANSWERS if self._out else ["overlay"])]
        self._played = self._answered = 0
        self._closing = ExitStack()
        self._recorder: Recorder | None = None
        if self._out:
            self._awaited.append(self._listen("label_info", LabelInfo, LATCHED))
            recorder = Recorder(Path(self._out).expanduser(), source, 1 / self._recording.period_s)
            self._recorder = self._closing.enter_context(recorder)
        self._unrecorded: tuple[Shot, Messages, dict[str, Any], bool] | None = None
        self._story, self._alarm = self._play(), self.create_timer(POLL_S, self._resume)
        self.create_timer(PROGRESS_S, self._report_progress)

    def _listen(self, name: str, kind: type, qos: Any = 5) -> Any:
        return self.create_subscription(kind, f"{self._listened}/{name}", partial(self._on_answer, name), qos)

    def _on_answer(self, name: str, message: Any) -> None:
        self._answers[name] = message
        self._resume()

    def _resume(self) -> None:
        self._alarm.timer_period_ns = round(next(self._story) * 1e9) + 1
        self._alarm.reset()

    def _play(self) -> Iterator[float]:
        """The whole replay. Whenever it has to wait, it yields for how many seconds at most."""
        while True:
            last_ns, sent_s = None, 0.0
            for shot in self._recording.shots():
                self._played += 1
                try:
                    rgb = shot.rgb()
                except PictureError as error:
                    self.get_logger().error(f"{error}; skipping it")
                    yield 0
                    continue
                messages = list(self._player.messages(rgb, shot.rig(rgb.shape[1::-1]), shot.time_ns))
                if not self._answered:
                    yield from self._meet_listeners(messages)
                pause_s = self._recording.period_s if last_ns is None else (shot.time_ns - last_ns) / 1e9
                yield from _wait_until(sent_s + min(pause_s, LONGEST_PAUSE_S) / self._rate)
                last_ns, sent_s = shot.time_ns, time.monotonic()
                yield from self._ask(messages)
                self._unrecorded = shot, messages, dict(self._answers), not self._answered
                self._answered += 1
            self._record()
            if not self._answered:
                raise PictureError("there is no frame that can be read")
            yield from _wait_until(sent_s + min(self._recording.period_s, LONGEST_PAUSE_S) / self._rate)
            if self._recorder:
                self._recorder = None
                self._closing.close()
                self.get_logger().info(f"Wrote replay.mp4, replay_bag, replay_labels and replay.jsonl in {self._out}")
            if not self._loop:
                self.get_logger().info(f"Segmented {self._answered} of {self._played} frames")
                raise SystemExit(0 if self._answered == self._played else 1)

    def _meet_listeners(self, messages: Messages) -> Iterator[float]:
        poses = [message for publisher, message in messages if publisher is self._player.poses]
        for name, kind in ALSO_RECORDED.items():
            if self._recorder and (poses or kind is Image):
                self._listen(name, kind)
        while not (all(s.get_publisher_count() for s in self._awaited) and messages[-1][0].get_subscription_count()):
            yield POLL_S
        for pose in poses:
            self._player.poses.publish(pose)
        yield from _wait_until(time.monotonic() + self._delay_s)

    def _ask(self, messages: Messages) -> Iterator[float]:
        """Publish a frame and wait for its answers; again, if discovery lost one."""
        names, header, resend_s = ANSWERS if self._recorder else ["overlay"], messages[-1][1].header, 0.0
        for name in names:
            self._answers.pop(name, None)
        while not all(name in self._answers and self._answers[name].header == header for name in names):
            if time.monotonic() > resend_s:
                resend_s = time.monotonic() + RESEND_S
                for publisher, message in messages:
                    publisher.publish(message)
            self._record()  # the frame before, while the camera node works on this one
            yield RESEND_S
        while self._recorder and "label_info" not in self._answers:
            yield RESEND_S

    def _record(self) -> None:
        if self._recorder is None or self._unrecorded is None:
            return
        (shot, messages, answers, first), self._unrecorded = self._unrecorded, None
        for publisher, message in messages:
            latched = publisher.topic_name == "/tf_static"
            if first or not latched:
                self._recorder.bag.add(publisher.topic_name, message, shot.time_ns, latched)
        for name, message in answers.items():
            latched = name == "label_info"
            fresh = first if latched else Time.from_msg(message.header.stamp).nanoseconds == shot.time_ns
            if fresh and name != "overlay":
                topic = self.resolve_topic_name(f"{self._listened}/{name}")
                self._recorder.bag.add(topic, message, shot.time_ns, latched)
        classes = [each.class_name for each in answers["label_info"].class_map]
        self._recorder.add_frame(shot, classes, *(answers[name] for name in ANSWERS))

    def _report_progress(self) -> None:
        """In the log, since a launch gives its nodes no terminal."""
        if not self._answered or self._loop:
            return
        if count := self._recording.count:
            bar = "#" * (BAR_WIDTH * min(self._played, count) // count)
            self.get_logger().info(f"[{bar:-<{BAR_WIDTH}}] frame {self._played} of {count}")
        else:
            self.get_logger().info(f"Frame {self._played}")

    def destroy_node(self) -> None:
        """Ctrl-C keeps the results so far. An error, or an end before the first frame, leaves earlier ones alone."""
        error = sys.exception() or (None if self._answered else PictureError("nothing was played"))
        if error:
            self._closing.__exit__(type(error), error, None)
        else:
            with self._closing:
                self._record()
        super().destroy_node()


def _wait_until(due_s: float) -> Iterator[float]:
    while (left_s := due_s - time.monotonic()) > 0:
        yield left_s


def main() -> None:
    run_node(ReplayNode)
