"""Pixels from ROS image messages, whether rclpy's or a bag reader's. Needs no ROS."""

import struct
from typing import Any

import cv2
import numpy as np

from upconv.errors import PictureError
from upconv.pictures import check_size, decompress
from upconv.rvl import decode_rvl

DEPTH_ENCODINGS = ("32FC1", "16UC1")

# OpenCV names a Bayer pattern by its second row, and ROS by its first.
_BAYER = {
    "rggb": cv2.COLOR_BayerBG2RGB,
    "bggr": cv2.COLOR_BayerRG2RGB,
    "gbrg": cv2.COLOR_BayerGR2RGB,
    "grbg": cv2.COLOR_BayerGB2RGB,
}
_COLOUR_FAMILIES: dict[str, tuple[int, int | None]] = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    **{f"bayer_{pattern}": (1, code) for pattern, code in _BAYER.items()},
}
# For each encoding: the type of a sample, the samples in a pixel, and OpenCV's conversion to RGB.
_ENCODINGS: dict[str, tuple[str, int, int | None]] = {
    **{f"{name}{8 * size}": (f"u{size}", *rest) for name, rest in _COLOUR_FAMILIES.items() for size in (1, 2)},
    **dict.fromkeys(("yuv422", "uyvy"), ("u1", 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuv422_yuy2", "yuyv"), ("u1", 2, cv2.COLOR_YUV2RGB_YUY2)),
    "8UC1": ("u1", 1, cv2.COLOR_GRAY2RGB),
    "8UC3": ("u1", 3, cv2.COLOR_BGR2RGB),  # an OpenCV picture that cv_bridge passed through
    "8UC4": ("u1", 4, cv2.COLOR_BGRA2RGB),
    "16UC1": ("u2", 1, None),
    "32FC1": ("f4", 1, None),
}
_COMPRESSED_DEPTH_HEADER = struct.Struct("<iff")


def pixel_layout(encoding: str) -> tuple[np.dtype, int]:
    """The type of a sample and the number of samples in a pixel."""
    if encoding not in _ENCODINGS:
        raise PictureError(f"the encoding '{encoding}' is unknown; send rgb8, bgr8, mono8, Bayer or YUV 4:2:2")
    sample, channels, _ = _ENCODINGS[encoding]
    return np.dtype(sample), channels


def encoding_of(message: Any) -> str:
    """The encoding of an Image, or the one that a CompressedImage says it had."""
    return message.format.partition(";")[0] if hasattr(message, "format") else message.encoding


def is_depth(message: Any) -> bool:
    return encoding_of(message) in DEPTH_ENCODINGS or "compressedDepth" in getattr(message, "format", "")


def decode_rgb(message: Any) -> np.ndarray:
    """H×W×3 uint8 RGB from an Image or a CompressedImage. It may share the message's memory."""
    encoding = encoding_of(message)
    if is_depth(message):
        raise PictureError(f"'{encoding}' is depth, not a picture")
    if hasattr(message, "format"):
        pixels = decompress(bytes(message.data))
        if pixels.dtype.kind != "u":
            raise PictureError("floating-point pixels are depth, not a picture")
        if pixels.shape[2] == 3 or not encoding.startswith("bayer_"):  # Bayer data is compressed as it is
            encoding = "rgb8" if pixels.shape[2] == 3 else "mono8"
        pixel_layout(encoding)
    else:
        pixels = _samples(message)
    if pixels.itemsize == 2:
        pixels = (pixels >> 8).astype(np.uint8)
    conversion = _ENCODINGS[encoding][2]
    try:
        return np.ascontiguousarray(pixels) if conversion is None else cv2.cvtColor(pixels, conversion)
    except cv2.error as error:
        raise PictureError(f"{encoding} cannot be {pixels.shape[1]}×{pixels.shape[0]} pixels") from error


def decode_depth(message: Any) -> np.ndarray:
    """H×W float32 metres along the optical axis, NaN where unknown, from an Image or a CompressedImage."""
    samples = _decompress_depth(message) if hasattr(message, "format") else _samples(message)
    if samples.shape[2] != 1 or samples.itemsize == 1:
        raise PictureError(f"'{encoding_of(message)}' is not depth; send 32FC1 metres or 16-bit millimetres")
    depth_m = samples[..., 0].astype(np.float32)
    if samples.dtype.kind == "u":
        depth_m /= 1000
    depth_m[~((depth_m > 0) & (depth_m < np.inf))] = np.nan
    return depth_m


def _samples(image: Any) -> np.ndarray:
    """A height × width × channels view of the data, without the rows' padding."""
    sample, channels = pixel_layout(image.encoding)
    check_size("the image", image.width, image.height)
    data, row_bytes = np.frombuffer(image.data, np.uint8), image.width * channels * sample.itemsize
    if not (image.height and 0 < row_bytes <= image.step and data.size >= image.height * image.step):
        size = f"{image.width}×{image.height}"
        raise PictureError(f"{data.size} bytes in rows of {image.step} do not make a {size} {image.encoding} image")
    rows = data[: image.height * image.step].reshape(image.height, image.step)[:, :row_bytes]
    return rows.view(sample.newbyteorder(">" if image.is_bigendian else "<")).reshape(image.height, image.width, -1)


def _decompress_depth(message: Any) -> np.ndarray:
    if "compressedDepth" not in message.format:
        return decompress(bytes(message.data))
    data = bytes(message.data[_COMPRESSED_DEPTH_HEADER.size :])
    samples = decode_rvl(data)[..., None] if "rvl" in message.format else decompress(data)
    if not message.format.startswith("32FC1"):
        return samples
    _, scale, offset = _COMPRESSED_DEPTH_HEADER.unpack_from(message.data)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(samples > 0, scale / (samples - np.float32(offset)), np.nan)
