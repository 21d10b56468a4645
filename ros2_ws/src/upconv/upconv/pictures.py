"""Picture files as people have them, read as upright 8-bit RGB; and label images."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from upconv.errors import PictureError
from upconv.files import atomic

MAX_PIXELS = 64_000_000
PICTURE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PictureError(f"{path}: {width}×{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")


def read_picture(path: Path) -> np.ndarray:
    """H×W×3 uint8, as a viewer shows it: turned as its EXIF data says, and white where it is transparent."""
    with _opened(path) as image:
        image = ImageOps.exif_transpose(image)
        if image.mode == "F":
            raise PictureError(f"{path}: floating-point pixels have no known range; save it with 8 or 16 bits")
        if image.mode.startswith("I"):  # Pillow would clip 16-bit grey at 255
            image = Image.fromarray((np.asarray(image).clip(0, 65535) >> 8).astype(np.uint8))
        if image.has_transparency_data:
            image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
        return np.asarray(image.convert("RGB"))


def read_ids(path: Path) -> np.ndarray:
    """The H×W class ids of a grey or palette picture."""
    with _opened(path) as image:
        if len(image.getbands()) == 1:
            return np.asarray(image).astype(np.uint8) if image.mode == "1" else np.asarray(image)
        rgb = np.asarray(image.convert("RGB"))
    if (rgb != rgb[..., :1]).any():
        raise PictureError(f"{path}: holds colours, not class ids; save it as a grey or palette PNG")
    return rgb[..., 0]


def write_picture(path: Path, pixels: np.ndarray) -> None:
    """Save RGB or class ids in the format that the path's ending names."""
    with atomic(path) as partial:
        Image.fromarray(pixels).save(partial, compress_level=1, quality=90)


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path) as image:
            check_size(path, *image.size)
            yield image
    except Image.DecompressionBombError as error:
        raise PictureError(f"{path}: is over the limit of {MAX_PIXELS // 10**6} megapixels") from error
    except UnidentifiedImageError as error:
        raise PictureError(f"{path}: is not a picture in a known format") from error
    except (OSError, SyntaxError, ValueError) as error:  # Pillow's decoders raise all three for damaged files
        raise PictureError(f"{path}: cannot be read ({getattr(error, 'strerror', None) or error})") from error
