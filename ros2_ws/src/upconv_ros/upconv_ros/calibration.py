"""A camera's calibration from a file."""

import json
from pathlib import Path
from typing import Any

import yaml
from sensor_msgs.msg import CameraInfo
from std_msgs.msg import Header

from upconv.geometry import CalibrationError, Camera
from upconv_ros.images import to_camera_info

_MALFORMED = (yaml.YAMLError, KeyError, TypeError, ValueError, AttributeError, AssertionError, OverflowError)
_MATRICES = {
    "k": ("camera_matrix", 9),
    "d": ("distortion_coefficients", None),
    "r": ("rectification_matrix", 9),
    "p": ("projection_matrix", 12),
}


def read_calibration(path: Path) -> CameraInfo:
    """Read the YAML that ROS's camera_calibration writes or, from a .json file, a lens profile of Gyroflow."""
    is_profile = path.suffix.lower() == ".json"
    try:
        content = path.read_bytes()
        if not isinstance(file := json.loads(content) if is_profile else yaml.safe_load(content), dict):
            raise ValueError("it holds no keys")
        info = _from_gyroflow(file) if is_profile else _from_ros(file)
        Camera.from_info(info)
    except OSError as error:
        raise CalibrationError(f"{path}: {error.strerror}") from None
    except (*_MALFORMED, CalibrationError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else " ".join(str(error).split())
        kind = "Gyroflow lens profile" if is_profile else "ROS camera calibration"
        raise CalibrationError(f"{path}: is not a {kind} ({cause})") from None
    return info


def _from_ros(file: Any) -> CameraInfo:
    numbers = {field: list(map(float, file[key]["data"])) for field, (key, _) in _MATRICES.items()}
    for field, (key, count) in _MATRICES.items():
        if count and len(numbers[field]) != count:
            raise ValueError(f"{key} needs {count} numbers, not {len(numbers[field])}")
    width, height, model = int(file["image_width"]), int(file["image_height"]), file.get("distortion_model")
    return CameraInfo(width=width, height=height, distortion_model=model or "plumb_bob", **numbers)


def _from_gyroflow(file: Any) -> CameraInfo:
    if file.get("distortion_model") not in (None, "opencv_fisheye") or file.get("digital_lens"):
        raise ValueError("only the plain OpenCV fisheye model is supported, which SuperView and HyperView are not")
    lens, size = file["fisheye_params"], file["calib_dimension"]
    (fx, _, cx), (_, fy, cy), _ = (map(float, row) for row in lens["camera_matrix"])
    distortion = tuple(map(float, lens["distortion_coeffs"]))
    return to_camera_info(Camera(int(size["w"]), int(size["h"]), fx, fy, cx, cy, distortion, fisheye=True), Header())
