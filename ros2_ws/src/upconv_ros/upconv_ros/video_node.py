"""A video file, a capture device or a stream, published as a camera."""

import re
import time
from pathlib import Path

import cv2
import yaml
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Header

from upconv.errors import PictureError
from upconv.geometry import CalibrationError, Camera
from upconv.pictures import check_size
from upconv_ros.images import to_image
from upconv_ros.parameters import declare
from upconv_ros.spin import run_node

STREAM_TIMEOUT_MS = 5000
END_PAUSE_S = 1.0


class VideoNode(Node):
    def __init__(self) -> None:
        super().__init__("video_source")
        self._source = declare(self, "source", "", "A video file, a device such as /dev/video0, or a stream's URL.")
        calibration = declare(self, "calibration", "", "A ROS camera calibration file; empty for none.")
        self._frame_id = declare(self, "frame_id", "camera_optical_frame", "The frame of the images.")
        self._info = read_calibration(Path(calibration).expanduser()) if calibration else None
        self._infos = self.create_publisher(CameraInfo, "camera_info", 1) if calibration else None
        self._images = self.create_publisher(Image, "image", 1)
        self._capture: cv2.VideoCapture | None = None
        self._timer = self.create_timer(0.1, self._open_when_heard)

    def _open_when_heard(self) -> None:
        if not self._images.get_subscription_count():
            return
        is_stream = bool(re.match(r"\w+://", self._source))
        self._name = re.sub(r"(?<=://)[^/]*@|\?.*", "", self._source)  # keeps passwords out of the log
        source = self._source if is_stream else str(Path(self._source).expanduser().absolute())
        if Path(source).is_char_device():
            self._capture = cv2.VideoCapture(source, cv2.CAP_V4L2)
        else:
            timeouts = [cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, STREAM_TIMEOUT_MS, cv2.CAP_PROP_READ_TIMEOUT_MSEC]
            self._capture = cv2.VideoCapture(source, cv2.CAP_FFMPEG, [*timeouts, STREAM_TIMEOUT_MS])
        if not self._capture.isOpened():
            raise PictureError(f"{self._name}: cannot be opened as a video")
        size = (int(self._capture.get(side)) for side in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT))
        check_size(Path(self._name), *size)
        # A live source sets its own pace, and must be drained or it lags.
        self._recorded = self._capture.get(cv2.CAP_PROP_FRAME_COUNT) > 0 or Path(source).is_file()
        self._timer.cancel()
        self.create_timer(1 / max(self._capture.get(cv2.CAP_PROP_FPS), 1) if self._recorded else 0.001, self._publish)

    def _publish(self) -> None:
        assert self._capture is not None
        got, bgr = self._capture.read()
        if not got and not self._recorded:
            raise PictureError(f"{self._name}: has stopped sending")
        if not got:
            time.sleep(END_PAUSE_S)  # the launch ends with this node, so let the last frame be segmented
            raise SystemExit(0)
        header = Header(stamp=self.get_clock().now().to_msg(), frame_id=self._frame_id)
        if self._info is not None and self._infos is not None:
            self._info.header = header
            self._infos.publish(self._info)
        self._images.publish(to_image(bgr, "bgr8", header))


def read_calibration(path: Path) -> CameraInfo:
    """Read the YAML file that ROS's camera_calibration writes."""
    matrices = {
        "k": "camera_matrix",
        "d": "distortion_coefficients",
        "r": "rectification_matrix",
        "p": "projection_matrix",
    }
    try:
        file = yaml.safe_load(path.read_bytes())
        numbers = {field: list(map(float, file[key]["data"])) for field, key in matrices.items()}
        model = file.get("distortion_model", "plumb_bob")
        info = CameraInfo(
            width=int(file["image_width"]), height=int(file["image_height"]), distortion_model=model, **numbers
        )
        Camera.from_info(info)
    except OSError as error:
        raise CalibrationError(f"{path}: {error.strerror}") from None
    except (yaml.YAMLError, KeyError, TypeError, ValueError, AssertionError, CalibrationError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        raise CalibrationError(f"{path}: is not a ROS camera calibration ({cause})") from None
    return info


def main() -> None:
    run_node(VideoNode)
