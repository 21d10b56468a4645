"""One image with what belongs to it. Everything but the picture is worked out only when an output asks for it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np
from std_msgs.msg import Header

from upconv.errors import PictureError, UpconvError
from upconv.geometry import CalibrationError, Camera
from upconv.ros_images import decode_depth, decode_rgb
from upconv_ros.stereo import Stereo, View


@dataclass(frozen=True, eq=False)
class Frame:
    header: Header
    rgb: np.ndarray
    info: Any
    """The newest CameraInfo, or None; likewise the next."""
    right_info: Any
    rectified: bool
    partner: Any
    """The depth image with this stamp, or the right camera's image if there is `right_info`, or None."""
    measures_depth: bool
    """Whether the camera gives depth or a stereo pair at all, if not for this frame."""
    complain: Callable[[str, str], None]
    """Takes the name of an input and what is wrong with it."""

    @property
    def size(self) -> tuple[int, int]:
        return self.rgb.shape[1], self.rgb.shape[0]

    @cached_property
    def camera(self) -> Camera | None:
        try:
            if self.info is None:
                raise CalibrationError("no calibration has arrived")
            return Camera.from_info(self.info, self.rectified).resized(*self.size)
        except CalibrationError as error:
            self.complain("camera_info", f"{error}, so there are only 2-D outputs")
            return None

    @cached_property
    def depth_m(self) -> np.ndarray | None:
        """Depth for each pixel of the picture, NaN where unknown; None without depth or without calibration."""
        if self.partner is None or self.camera is None:
            return None
        try:
            return self._stereo_depth() if self.right_info is not None else self._measured_depth()
        except UpconvError as error:
            self.complain("depth" if self.right_info is None else "right/image", f"{error}; going on without depth")
            return None

    def _measured_depth(self) -> np.ndarray:
        own, other = (header.frame_id.lstrip("/") for header in (self.header, self.partner.header))
        if own and other and own != other:
            raise PictureError(f"its frame is '{other}', not '{own}'; use the depth that is registered to the image")
        depth_m = decode_depth(self.partner)
        (height, width), size = depth_m.shape, self.size
        if abs(width * size[1] / (height * size[0]) - 1) > 0.02:
            raise PictureError(f"{width}×{height} cannot be the same view as the {size[0]}×{size[1]} image")
        return depth_m if (width, height) == size else cv2.resize(depth_m, size, interpolation=cv2.INTER_NEAREST_EXACT)

    def _stereo_depth(self) -> np.ndarray:
        views = (View.from_info(info, self.rectified, self.size) for info in (self.info, self.right_info))
        return Stereo.of(*views).depth_m(self.rgb, decode_rgb(self.partner))
