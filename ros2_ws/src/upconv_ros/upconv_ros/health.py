"""How a camera node is doing, on /diagnostics and, when its input is silent, in the log."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from upconv_ros.frame import Frame
from upconv_ros.intake import Intake
from upconv_ros.parameters import declare
from upconv_ros.stamps import clock_s, stamp_s


class Health:
    def __init__(self, node: Node, intake: Intake) -> None:
        self._node, self._intake, self._images = node, intake, intake.inputs["image"]
        self._silence_s = declare(node, "silence_s", 10.0, "Warn after this long without an image.", (0.1, 3600.0))
        self._publisher = node.create_publisher(DiagnosticArray, "/diagnostics", 1)
        self._heard_s = 0.0
        self._warned = False
        self._age_s = float("nan")
        self._done = self._dropped = 0
        self._before = time.monotonic(), 0, 0, 0

    def count(self, frame: Frame) -> None:
        self._done += 1
        self._age_s = clock_s(self._node) - stamp_s(frame)

    def report(self, working: bool) -> None:
        """Call this about once a second. Frames that come while the node is not `working` are not drops."""
        counts = time.monotonic(), self._images.sent, self._done, self._intake.broken
        elapsed_s, sent, done, broken = (now - before for now, before in zip(counts, self._before, strict=True))
        self._before = counts
        self._dropped += int(sent - done) if working else 0
        level, message = DiagnosticStatus.OK, "working" if working else "idle: inactive, or nobody listens"
        if silence := self._silence(heard=sent > 0):
            level, message = DiagnosticStatus.ERROR, silence
        elif broken:
            level, message = DiagnosticStatus.WARN, "broken frames"
        values = {
            "input_hz": f"{sent / elapsed_s:.1f}",
            "rate_hz": f"{done / elapsed_s:.1f}",
            "age_s": f"{self._age_s:.3f}",
            "dropped": str(max(self._dropped, 0)),
            "broken": str(self._intake.broken),
        }
        status = DiagnosticStatus(level=level, name=self._node.get_name(), message=message)
        status.hardware_id = self._images.topic
        status.values = [KeyValue(key=key, value=value) for key, value in values.items()]
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)

    def _silence(self, heard: bool) -> str:
        """Silence is measured in ROS time, so that a slow or paused simulation raises no alarm."""
        now_s = clock_s(self._node)
        if heard or not 0 < self._heard_s <= now_s:
            self._heard_s, self._warned = now_s, False
        if now_s - self._heard_s < self._silence_s:
            return ""
        message = f"no image on {self._images.topic}: {self._images.explain_silence()}"
        if not self._warned:
            self._warned = True
            self._node.get_logger().warning(message)
        return message
