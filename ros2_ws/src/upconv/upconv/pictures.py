"""Picture files as people have them, read as upright 8-bit RGB; and label images."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from upconv.errors import PictureError
from upconv.files import atomic

MAX_PIXELS = 64_000_000
PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
_JPEG = [cv2.IMWRITE_JPEG_QUALITY, 90]
# Class ids pack smaller and quicker without a filter. Older versions of OpenCV offer no choice.
_IDS = [cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_NONE] if hasattr(cv2, "IMWRITE_PNG_FILTER") else []

warnings.filterwarnings("ignore", module=r"PIL\.")  # about odd EXIF data, and sizes that check_size refuses


def check_size(name: object, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PictureError(f"{name}: {width}×{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")


def read_picture(path: Path) -> np.ndarray:
    """H×W×3 uint8, as a viewer shows it: turned as its EXIF data says, and white where it is transparent."""
    with _opened(path, path) as image:
        ImageOps.exif_transpose(image, in_place=True)
        if image.mode == "F":
            raise PictureError(f"{path}: floating-point pixels have no known range; save it with 8 or 16 bits")
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey at 255
            image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def read_size(path: Path) -> tuple[int, int]:
    """The width and height of the upright picture, from its header."""
    with _opened(path, path) as image:
        turned = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return (image.height, image.width) if turned else image.size


def read_ids(path: Path) -> np.ndarray:
    """The H×W class ids of a grey or palette picture."""
    with _opened(path, path) as image:
        if len(image.getbands()) == 1:
            return np.asarray(image).astype(np.uint8) if image.mode == "1" else np.asarray(image)
        rgb = np.asarray(image.convert("RGB"))
    if (rgb != rgb[..., :1]).any():
        raise PictureError(f"{path}: holds colours, not class ids; save it as a grey or palette PNG")
    return rgb[..., 0]


def decompress(data: bytes) -> np.ndarray:
    """The samples of a JPEG or PNG in memory: H×W×3 RGB, or H×W×1 with the bits that they were stored in."""
    with _opened(io.BytesIO(data), "the compressed data") as image:
        if image.mode.startswith("I"):
            return np.asarray(image, np.uint16)[..., None]
        return np.atleast_3d(np.asarray(image if image.mode in ("RGB", "L", "F") else image.convert("RGB")))


def write_picture(path: Path, pixels: np.ndarray) -> None:
    """Save RGB or class ids in the format that the path's ending names."""
    if pixels.ndim == 3:
        pixels = cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR if pixels.shape[2] == 3 else cv2.COLOR_RGBA2BGRA)
    settings = {".jpg": _JPEG, ".jpeg": _JPEG, ".png": _IDS if pixels.ndim == 2 else []}
    encoded, data = cv2.imencode(path.suffix, pixels, settings.get(path.suffix.lower(), []))
    if not encoded:
        raise PictureError(f"{path}: {pixels.shape[1]}×{pixels.shape[0]} does not fit this format")
    with atomic(path) as partial:
        partial.write_bytes(data.data)


@contextmanager
def _opened(file: Path | io.BytesIO, name: object) -> Iterator[Image.Image]:
    try:
        with Image.open(file) as image:
            check_size(name, *image.size)
            yield image
    except Image.DecompressionBombError as error:
        raise PictureError(f"{name}: is over the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except UnidentifiedImageError as error:
        raise PictureError(f"{name}: is not a picture in a known format") from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow's decoders raise all three for damaged files
        raise PictureError(f"{name}: cannot be read ({getattr(error, 'strerror', None) or error})") from error
