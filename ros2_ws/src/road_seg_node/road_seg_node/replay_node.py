"""Plays a KITTI drive as a camera, at the recorded pace, but never before the last frame has been answered."""

import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from rclpy.time import Time
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from road_seg_node.synthetic import SyntheticDrive
from tf2_ros import StaticTransformBroadcaster
from upconv.errors import PictureError, UpconvError
from upconv.kitti_raw import read_drive
from upconv.video import VideoWriter
from upconv_ros.images import from_image, to_camera_info, to_image
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node
from upconv_ros.transforms import to_transform

CAMERA_FRAME, GROUND_FRAME = "camera_color_left", "base_footprint"
LONGEST_PAUSE_S = 0.5
HOW_TO_GET_A_DRIVE = (
    "Playing a synthetic drive. For a real one, unzip a 'synced+rectified' drive and its calibration from "
    "https://www.cvlibs.net/datasets/kitti/raw_data.php into one folder, and add drive:=FOLDER."
)


class ReplayNode(Node):
    def __init__(self) -> None:
        super().__init__("kitti_replay")
        folder = declare(self, "drive", "", "A KITTI raw drive; empty for a synthetic one.")
        out = declare(self, "out", "", "A folder for replay.mp4; empty for no video.")
        self._rate = declare(self, "rate", 1.0, "Speed, relative to the recording.", (0.01, 1000.0))
        self._delay_s = declare(self, "delay", 1.0, "Seconds for listeners to find the nodes first.", (0.0, 3600.0))
        self._loop = declare(self, "loop", False, "Start again at the end.")
        self._drive = read_drive(Path(folder)) if folder else SyntheticDrive()
        self._closing = ExitStack()
        self._video_path = Path(out).expanduser() / "replay.mp4" if out else None
        self._video = self._open_video(self._video_path) if self._video_path else None
        count = len(self._drive.times_ns)
        self.get_logger().info(f"Playing {count} frames of {folder}" if folder else HOW_TO_GET_A_DRIVE)

        pose = TransformStamped(child_frame_id=CAMERA_FRAME, transform=to_transform(self._drive.camera_to_ground))
        pose.header.frame_id = GROUND_FRAME
        self._broadcaster = StaticTransformBroadcaster(self)
        self._broadcaster.sendTransform(pose)
        self._infos = self.create_publisher(CameraInfo, "camera_info", 5)
        self._images = self.create_publisher(Image, "image", 5)
        self._answers = self.create_subscription(Image, "overlay", self._on_answer, 5)
        self._played = self._answered = 0
        self._due_s = 0.0
        self._awaited: Header | None = None
        self.create_timer(0.005, self._play_if_due)

    def _open_video(self, path: Path) -> VideoWriter:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
        except OSError as error:
            raise UpconvError(f"{path.parent}: cannot write there ({error.strerror})") from None
        return self._closing.enter_context(VideoWriter(path, 1 / self._drive.period_s))

    def _play_if_due(self) -> None:
        if not (self._answers.get_publisher_count() and self._images.get_subscription_count()):
            self._due_s = time.monotonic() + self._delay_s
        if self._awaited is not None or time.monotonic() < self._due_s:
            return
        times_ns = self._drive.times_ns
        if self._played >= len(times_ns) and not (self._loop and self._answered):
            self._finish()
        index = self._played % len(times_ns)
        self._played += 1
        pause_s = (times_ns[index + 1] - times_ns[index]) / 1e9 if index + 1 < len(times_ns) else self._drive.period_s
        self._due_s = time.monotonic() + min(pause_s, LONGEST_PAUSE_S) / self._rate
        try:
            rgb = self._drive.picture(index)
        except PictureError as error:
            self.get_logger().error(f"{error}; skipping it")
            return
        self._awaited = Header(stamp=Time(nanoseconds=times_ns[index]).to_msg(), frame_id=CAMERA_FRAME)
        self._infos.publish(to_camera_info(self._drive.camera, self._awaited))
        self._images.publish(to_image(rgb, "rgb8", self._awaited))

    def _on_answer(self, overlay: Image) -> None:
        """road_seg_node publishes the overlay last, so the frame's masks are out too."""
        if overlay.header == self._awaited:
            self._awaited = None
            self._answered += 1
            if self._video is not None and self._played <= len(self._drive.times_ns):
                self._video.write(from_image(overlay))

    def _finish(self) -> None:
        self._closing.close()
        video = f"; wrote {self._video_path}" if self._video_path and self._answered else ""
        self.get_logger().info(f"Segmented {self._answered} of {self._played} frames{video}")
        raise SystemExit(0 if self._answered == self._played else 1)

    def destroy_node(self) -> None:
        self._closing.close()  # Ctrl-C keeps the video so far
        super().destroy_node()


def main() -> None:
    run_node(ReplayNode)
