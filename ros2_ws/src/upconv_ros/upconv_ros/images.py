"""Arrays and camera models as messages, and back."""

import numpy as np
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from upconv.geometry import Camera
from upconv.ros_images import DEPTH_ENCODINGS, decode_depth, decode_rgb, pixel_layout


def to_image(array: np.ndarray, encoding: str, header: Header) -> Image:
    """Wrap pixels that already have the encoding's channels and units."""
    dtype, channels = pixel_layout(encoding)
    height, width = array.shape[:2]
    pixels = np.ascontiguousarray(array, dtype).reshape(height, width * channels)
    message = Image(header=header, height=height, width=width, encoding=encoding, step=pixels[0].nbytes)
    message.data.frombytes(pixels.data.cast("B"))
    return message


def from_image(message: Image) -> np.ndarray:
    """H×W float32 metres (NaN where unknown) for a depth encoding, and H×W×3 uint8 RGB for any other."""
    return decode_depth(message) if message.encoding in DEPTH_ENCODINGS else decode_rgb(message)


def to_point_cloud(points: np.ndarray, header: Header) -> PointCloud2:
    """An organised cloud from H×W×3 points, with NaN where there is none."""
    height, width = points.shape[:2]
    fields = [PointField(name=n, offset=4 * i, datatype=PointField.FLOAT32, count=1) for i, n in enumerate("xyz")]
    message = PointCloud2(header=header, height=height, width=width, fields=fields, point_step=12, row_step=12 * width)
    message.data.frombytes(np.ascontiguousarray(points, "<f4").data.cast("B"))
    return message


def to_camera_info(camera: Camera, header: Header) -> CameraInfo:
    model = "equidistant" if camera.fisheye else "rational_polynomial" if len(camera.distortion) > 5 else "plumb_bob"
    return CameraInfo(
        header=header,
        width=camera.width,
        height=camera.height,
        distortion_model=model,
        d=list(camera.distortion) or [0.0] * 5,
        k=camera.matrix.ravel(),
        r=np.eye(3).ravel(),
        p=(camera.matrix @ np.eye(3, 4)).ravel(),
    )
