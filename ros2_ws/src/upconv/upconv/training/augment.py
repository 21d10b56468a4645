"""Random changes to a training picture, each a few OpenCV calls so that one core can both vary and train."""

import math

import cv2
import numpy as np

_RGB_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])
_YIQ_TO_RGB = np.linalg.inv(_RGB_TO_YIQ)


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    return low * (high / low) ** rng.random()


def rotation(angle_deg: float) -> np.ndarray:
    cosine, sine = math.cos(math.radians(angle_deg)), math.sin(math.radians(angle_deg))
    return np.array([[cosine, -sine], [sine, cosine]])


def crop_transform(linear: np.ndarray, centre: np.ndarray, size: np.ndarray, crop_size: tuple[int, int]) -> np.ndarray:
    """The 2×3 map from picture to crop: `linear` about `centre`, slid so that the crop wastes no area on padding."""
    half_view = np.array(crop_size) / np.linalg.norm(linear, axis=0) / 2
    low, high = np.sort([half_view, size - half_view], axis=0)
    return np.column_stack([linear, np.array(crop_size) / 2 - linear @ np.clip(centre, low, high)])


def all_but_far(
    transform: np.ndarray, crop_size: tuple[int, int], rows: tuple[int, int], kept: float, rng: np.random.Generator
) -> np.ndarray:
    """A random mask over a crop. It spares the far end of a road that spans the picture's `rows`, and `kept` elsewhere.

    Seen from above, half of a road lies in its farthest tenth of rows. Unlabelling this mask weights the loss so.
    """
    per_column, per_row, offset = cv2.invertAffineTransform(transform)[1].astype(np.float32)
    columns, lines = (np.arange(side, dtype=np.float32) for side in crop_size)
    along = (per_column * columns + per_row * lines[:, None] + offset - int(rows[0])) / int(rows[1] - rows[0])
    return rng.random(along.shape, np.float32) > kept + (1 - kept) * np.exp(-np.square((along - 0.08) / 0.2))


def recolour(rgb: np.ndarray, hue_deg: float, saturation: float) -> np.ndarray:
    chroma = np.eye(3)
    chroma[1:, 1:] = rotation(hue_deg) * saturation
    return cv2.transform(rgb, _YIQ_TO_RGB @ chroma @ _RGB_TO_YIQ)


def relight(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Another white balance, exposure and gamma; now and then dim light or glare."""
    exposure, lift = log_uniform(rng, 0.65, 1.3), rng.uniform(-0.06, 0.08)
    if rng.random() < 0.06:
        exposure, lift = log_uniform(rng, 0.18, 0.5), 0
    levels = np.linspace(0, 1, 256)[:, None] ** log_uniform(rng, 0.7, 1.4) * exposure * rng.uniform(0.93, 1.07, 3)
    rgb = cv2.LUT(rgb, (255 * (levels + lift).clip(0, 1)).astype(np.uint8).reshape(256, 1, 3))
    return glare(rgb, rng.random(2), rng.uniform(0.3, 0.8)) if rng.random() < 0.06 else rgb


def glare(rgb: np.ndarray, centre: np.ndarray, strength: float) -> np.ndarray:
    """A white veil around `centre`, whose x and y run from 0 to 1."""
    across, down = np.exp(-(((np.linspace(0, 1, 16) - centre[:, None]) / 0.4) ** 2))
    veil = cv2.resize((255 * strength * np.outer(down, across)).astype(np.uint8), rgb.shape[1::-1])
    return cv2.add(rgb, cv2.cvtColor(veil, cv2.COLOR_GRAY2RGB))


def shade(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Bluish shadows, as trees and houses throw them across the ground."""
    height, width = rgb.shape[:2]
    broad, dappled = (
        cv2.resize(rng.standard_normal(cells, np.float32), (width, height), interpolation=cv2.INTER_CUBIC)
        for cells in ((4, 4), (height // 5, width // 20))
    )
    cover = ((broad + rng.uniform(0, 0.6) * dappled - rng.uniform(0, 0.8)) * rng.uniform(4, 20)).clip(0, 1)
    dark = cv2.multiply(rgb, (*rng.uniform(0.2, 0.6) * np.array([0.9, 1, rng.uniform(1, 1.3)]), 0))
    return cv2.blendLinear(dark, rgb, cover, 1 - cover)


def degrade(rgb: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Now and then, a poor camera's blur or noise."""
    if rng.random() < 0.15:
        rgb = cv2.GaussianBlur(rgb, (5, 5), sigmaX=rng.uniform(0.3, 1.5), sigmaY=rng.uniform(0.3, 1.5))
    elif rng.random() < 0.06:
        rgb = cv2.blur(rgb, rng.permutation([1, rng.choice([5, 7, 9])]).tolist())
    if rng.random() < 0.15:
        noise = np.frombuffer(rng.bytes(rgb.size), np.uint8).reshape(rgb.shape)
        strength = rng.uniform(0.02, 0.12)
        rgb = cv2.addWeighted(rgb, 1, noise, strength, -127.5 * strength)
    return rgb


def redress(rgb: np.ndarray, garment: np.ndarray, pattern: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Give the pixels under the `garment` mask another colour and a print cut from `pattern`, keeping their folds."""
    shading, printed = rng.uniform(0.4, 1.3), rng.uniform(0, 0.8) * (rng.random() < 0.5)
    cloth = cv2.addWeighted(rgb, shading, pattern, printed, 0, dtype=cv2.CV_16S)
    dye = rng.uniform(20, 220) + rng.normal(0, rng.uniform(0, 60), 3)
    shift = dye - cv2.mean(cloth, garment)[:3]
    return cv2.copyTo(cv2.add(cloth, (*shift, 0), dtype=cv2.CV_8U), garment, rgb)


def paste(rgb: np.ndarray, mask: np.ndarray, backdrop: np.ndarray) -> np.ndarray:
    """The masked pixels over another picture, with a soft edge so that the cut gives nothing away."""
    alpha = cv2.GaussianBlur(mask.astype(np.float32), (3, 3), 0.6)
    return cv2.blendLinear(rgb, backdrop, alpha, 1 - alpha)
