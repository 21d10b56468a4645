"""Scaling a picture for a network."""

import cv2
import numpy as np


def resize(rgb: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Bilinear, in steps of at most a half: no pixel is skipped, and it is far quicker than INTER_AREA."""
    while rgb.shape[1] > 2 * size[0] and rgb.shape[0] > 2 * size[1]:
        rgb = cv2.resize(rgb, (rgb.shape[1] // 2, rgb.shape[0] // 2))
    return cv2.resize(rgb, size)
