"""The one palette, and labels painted over their picture."""

import colorsys
import zlib
from collections.abc import Sequence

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
}


def colour(name: str) -> tuple[int, int, int]:
    """A class's RGB colour. A name outside the palette always gets the same hue."""
    red, green, blue = colorsys.hsv_to_rgb(zlib.crc32(name.encode()) / 2**32, 0.8, 255)
    return _COLOURS.get(name, (int(red), int(green), int(blue)))


def overlay(rgb: np.ndarray, labels: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """A copy of the picture with each class tinted. Background and unlabelled pixels stay as they are."""
    palette = np.zeros((256, 1, 3), np.uint8)
    tinted = np.zeros(256, np.uint8)
    for index, name in enumerate(classes):
        palette[index], tinted[index] = colour(name), name != BACKGROUND
    blend = cv2.addWeighted(rgb, 1 - OPACITY, cv2.applyColorMap(labels, palette), OPACITY, 0)
    return cv2.copyTo(blend, cv2.LUT(labels, tinted), rgb.copy())
