"""From a camera's topics to frames."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from std_msgs.msg import Header

from upconv.errors import PictureError
from upconv.geometry import is_rectified
from upconv.ros_images import decode_rgb
from upconv_ros.calibration import read_calibration
from upconv_ros.frame import Frame
from upconv_ros.inputs import Input
from upconv_ros.pairing import PATIENCE_S, Pairing
from upconv_ros.parameters import declare, declare_choice
from upconv_ros.stamps import stamp_s

COMPLAINT_INTERVAL_S = 30.0


class Intake:
    """Subscribes to a camera, calls `on_arrival` after each message, and gives out the newest frame on request."""

    def __init__(self, node: Node, on_arrival: Callable[[], None]) -> None:
        self._node, self._on_arrival = node, on_arrival
        self._pairing = Pairing(
            declare(node, "max_offset_s", 0.015, "How far an image's stamp may be from its depth's.", (0.0, 1.0))
        )
        calibration = declare(node, "calibration", "", "A calibration file to use in place of camera_info.")
        geometry = declare_choice(
            node, "geometry", ("auto", "raw", "rectified"), "Whether images are rectified; auto goes by the topic."
        )
        self._from_file = {"camera_info": read_calibration(Path(calibration).expanduser())} if calibration else {}
        self._infos: dict[str, CameraInfo] = dict(self._from_file)
        self._complained_s: dict[str, float] = {}
        self._first_image_s: float | None = None
        self.broken = 0
        pictures = (Image, CompressedImage)
        self.inputs = {
            name: Input(node, name, kinds, partial(self._store, name))
            for name, kinds in {
                "camera_info": (CameraInfo,),
                "right/camera_info": (CameraInfo,),
                "depth": pictures,
                "right/image": pictures,
                "image": pictures,
            }.items()
        }
        self._rectified = is_rectified(self.inputs["image"].topic) if geometry == "auto" else geometry == "rectified"

    def take(self, wants_camera: bool, wants_depth: bool) -> Frame | None:
        """The newest frame that is complete, or that is not worth waiting for any longer."""
        now_s = time.monotonic()
        just_begun = self._first_image_s is None or now_s - self._first_image_s < PATIENCE_S
        if wants_camera and just_begun and self._awaits_calibration():
            return None
        source = self._depth_source()
        stereo, partner_name = source == "right/image", source or "depth"
        expected = wants_depth and self.inputs[partner_name].has_publisher
        if (pair := self._pairing.take(now_s, expected)) is None:
            return None
        image, partner = pair
        if expected and partner is None:
            self.complain(partner_name, f"nothing has the stamp {stamp_s(image):.3f}; going on without depth")
        try:
            rgb = decode_rgb(image)
        except PictureError as error:
            self.broken += 1
            self.complain("image", f"dropped a frame: {error}")
            return None
        info = self._infos.get("camera_info")
        frame_ids = (each.header.frame_id for each in (image, info) if each is not None)
        header = Header(stamp=image.header.stamp, frame_id=next(filter(None, frame_ids), ""))
        right_info = self._infos.get("right/camera_info") if stereo else None
        if stereo and right_info is None:
            self.complain("right/camera_info", "no calibration has arrived; going on without depth")
            partner = None
        return Frame(header, rgb, info, right_info, self._rectified, partner, bool(source), self.complain)

    def complain(self, name: str, problem: str) -> None:
        """Warn about an input, but not again for a while."""
        if time.monotonic() - self._complained_s.get(name, -COMPLAINT_INTERVAL_S) >= COMPLAINT_INTERVAL_S:
            self._complained_s[name] = time.monotonic()
            self._node.get_logger().warning(f"{self.inputs[name].topic if name in self.inputs else name}: {problem}")

    def _depth_source(self) -> str | None:
        """The right camera's image stands in for depth that nobody has offered."""
        names = ("depth", "right/image")
        return next((name for name in names if self.inputs[name].sent or self.inputs[name].has_publisher), None)

    def _awaits_calibration(self) -> bool:
        names = ("camera_info", "right/camera_info")
        return any(name not in self._infos and self.inputs[name].has_publisher for name in names)

    def _store(self, name: str, message: Any) -> None:
        if name == "image":
            self._first_image_s = self._first_image_s or time.monotonic()
            self._pairing.add_image(message)
        elif name.endswith("camera_info"):
            self._infos[name] = self._from_file.get(name, message)
        elif name == self._depth_source():
            self._pairing.add_partner(message)
        self._on_arrival()
