"""Matching the two pictures of a rectified stereo pair."""

import cv2
import numpy as np

_BLOCK = 5
_HALF_SIZE_DISPARITIES = 80
_LEAST_TEXTURE = 0.5  # mean change in grey level from one pixel to the next


def match(left_grey: np.ndarray, right_grey: np.ndarray, disparities: int) -> np.ndarray:
    """H×W float32 disparity in pixels. NaN where nothing matches, as in the first `disparities` columns."""
    matcher = cv2.StereoSGBM_create(
        numDisparities=disparities,
        blockSize=_BLOCK,
        P1=8 * _BLOCK**2,
        P2=32 * _BLOCK**2,
        disp12MaxDiff=1,
        uniquenessRatio=10,
        speckleWindowSize=100,
        speckleRange=2,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )
    sixteenths = matcher.compute(left_grey, right_grey)
    return np.where(sixteenths > 0, sixteenths.astype(np.float32) / 16, np.float32("nan"))


def reliable_disparity(left_rgb: np.ndarray, right_rgb: np.ndarray) -> np.ndarray:
    """As `match`, found at half size, and NaN also where it is tiny or was only guessed across a blank area."""
    height, width = left_rgb.shape[:2]
    if width // 2 <= _HALF_SIZE_DISPARITIES + _BLOCK:
        return np.full((height, width), np.nan, np.float32)
    left, right = (
        cv2.resize(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), (width // 2, height // 2), interpolation=cv2.INTER_AREA)
        for rgb in (left_rgb, right_rgb)
    )
    disparity = match(left, right, _HALF_SIZE_DISPARITIES)
    texture = cv2.blur(np.abs(cv2.Sobel(left, cv2.CV_32F, 1, 0, scale=1 / 8)), (_BLOCK, _BLOCK))
    disparity[(texture < _LEAST_TEXTURE) | (disparity < 1)] = np.nan
    return cv2.resize(disparity, (width, height), interpolation=cv2.INTER_NEAREST_EXACT) * (width / left.shape[1])
