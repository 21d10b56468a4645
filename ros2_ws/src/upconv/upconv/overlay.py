"""The one palette, and labels painted over their picture, with a legend and centroids if wanted."""

import colorsys
import math
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache

import cv2
import numpy as np

from upconv.taxonomy import BACKGROUND

OPACITY = 0.55

# A person's left is warm and their right is cool, so that swapped sides show at a glance.
_COLOURS = {
    "head": (250, 250, 250),
    "torso": (150, 90, 220),
    "left_upper_arm": (230, 40, 40),
    "left_lower_arm": (255, 150, 20),
    "left_hand": (255, 235, 60),
    "left_upper_leg": (255, 90, 170),
    "left_lower_leg": (175, 85, 25),
    "left_foot": (255, 195, 160),
    "right_upper_arm": (30, 80, 240),
    "right_lower_arm": (30, 215, 245),
    "right_hand": (170, 255, 225),
    "right_upper_leg": (40, 200, 70),
    "right_lower_leg": (0, 125, 130),
    "right_foot": (150, 180, 255),
    "road": (40, 200, 70),
    "ego_lane": (30, 130, 255),
    # In a street, people are red and pink, and vehicles blue.
    "sidewalk": (245, 130, 235),
    "building": (150, 110, 80),
    "wall": (200, 170, 130),
    "fence": (125, 70, 130),
    "pole": (225, 225, 225),
    "traffic_light": (255, 150, 20),
    "traffic_sign": (255, 235, 60),
    "vegetation": (10, 95, 30),
    "terrain": (185, 225, 110),
    "sky": (150, 215, 255),
    "person": (235, 25, 45),
    "rider": (255, 130, 130),
    "car": (25, 60, 240),
    "truck": (10, 20, 130),
    "bus": (0, 150, 190),
    "train": (0, 235, 215),
    "motorcycle": (150, 90, 255),
    "bicycle": (140, 10, 40),
}
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def colour(name: str) -> tuple[int, int, int]:
    """A class's RGB colour. A name outside the palette always gets the same hue."""
    red, green, blue = colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.8, 255)
    return _COLOURS.get(name, (int(red), int(green), int(blue)))


def overlay(rgb: np.ndarray, labels: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """A copy of the picture with each class tinted. Background and unlabelled pixels stay as they are."""
    palette, tinted = _palette(tuple(classes))
    mask, painted = cv2.LUT(labels, tinted), rgb.copy()
    left, top, width, height = cv2.boundingRect(mask)
    if width:
        box = np.s_[top : top + height, left : left + width]
        blend = cv2.addWeighted(rgb[box], 1 - OPACITY, cv2.applyColorMap(labels[box], palette), OPACITY, 0)
        cv2.copyTo(blend, mask[box], painted[box])
    return painted


def annotated(
    rgb: np.ndarray,
    labels: np.ndarray,
    classes: Sequence[str],
    dots: Iterable[tuple[str, tuple[float, float]]] = (),
    longest_px: float = math.inf,
) -> np.ndarray:
    """The overlay, with a dot for each class name and pixel, and a legend of the classes that are in the picture.

    It is halved until no side is over `longest_px`.
    """
    while max(labels.shape) > longest_px:
        labels, dots = labels[::2, ::2], [(name, (u / 2, v / 2)) for name, (u, v) in dots]
        rgb = cv2.resize(rgb, labels.shape[::-1])
    picture = overlay(rgb, np.ascontiguousarray(labels), classes)
    height, width = labels.shape
    radius = max(height // 120, 3)
    for name, (u, v) in dots:
        cv2.circle(picture, (round(u), round(v)), radius + 2, (0, 0, 0), cv2.FILLED, cv2.LINE_AA)
        cv2.circle(picture, (round(u), round(v)), radius, colour(name), cv2.FILLED, cv2.LINE_AA)
    step = max(height // 180, 1)
    areas = np.bincount(labels[::step, ::step].ravel(), minlength=len(classes))
    line, top = max(min(height, width) // 32, 14), 0
    for name, area in zip(classes, areas, strict=False):
        if area and name != BACKGROUND:
            entry = _legend_entry(name, line, max(classes, key=len))[: max(height - top, 0), :width]
            picture[top : top + line, : entry.shape[1]] = entry
            top += line
    return picture


@lru_cache(maxsize=8)
def _palette(classes: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """For each id, its colour, and whether it is tinted."""
    palette, tinted = np.zeros((256, 1, 3), np.uint8), np.zeros(256, np.uint8)
    for index, name in enumerate(classes):
        palette[index], tinted[index] = colour(name), name != BACKGROUND
    return palette, tinted


@lru_cache(maxsize=256)
def _legend_entry(name: str, line: int, longest: str) -> np.ndarray:
    scale = line / 38
    entry = np.full((line, line + cv2.getTextSize(longest, _FONT, scale, 1)[0][0] + 10, 3), 30, np.uint8)
    entry[2:-2, 3 : line - 1] = colour(name)
    cv2.putText(entry, name, (line + 3, line * 3 // 4), _FONT, scale, (255, 255, 255), 1, cv2.LINE_AA)
    return entry
