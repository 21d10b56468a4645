"""A video file, a capture device or a stream, published as a camera at its own pace."""

import os
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from upconv.sources.live import Live, is_live
from upconv.video import Video
from upconv_ros.calibration import read_calibration
from upconv_ros.images import to_image
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node

END_PAUSE_S = 1.0


class VideoNode(Node):
    def __init__(self) -> None:
        super().__init__("video_source")
        source = declare(self, "source", "", "A video file, a device such as /dev/video0, or a stream's URL.")
        calibration = declare(self, "calibration", "", "A calibration file; empty for none.")
        self._frame_id = declare(self, "frame_id", "camera_optical_frame", "The frame of the images.")
        self._info = read_calibration(Path(calibration).expanduser()) if calibration else None
        self._infos = self.create_publisher(CameraInfo, "camera_info", 1) if calibration else None
        self._images = self.create_publisher(Image, "image", 1)
        self._timer = self.create_timer(0.1, partial(self._open_when_heard, os.path.expanduser(source)))

    def _open_when_heard(self, source: str) -> None:
        if not self._images.get_subscription_count():
            return
        self._timer.cancel()
        if is_live(source):
            live = Live(source)
            self.create_timer(live.period_s or 0.001, partial(self._publish, iter(live)))
        else:
            video = Video(Path(source))
            self.create_timer(1 / video.fps, partial(self._publish, (rgb for rgb, _ in video)))

    def _publish(self, frames: Iterator[np.ndarray]) -> None:
        if (rgb := next(frames, None)) is None:
            time.sleep(END_PAUSE_S)  # the launch ends with this node, so let the last frame be segmented
            raise SystemExit(0)
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self._frame_id)
        if self._info is not None and self._infos is not None:
            self._info.header = header
            self._infos.publish(self._info)
        self._images.publish(to_image(rgb, "rgb8", header))


def main() -> None:
    run_node(VideoNode)
