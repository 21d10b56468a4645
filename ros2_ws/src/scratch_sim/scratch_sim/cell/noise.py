"""What real sensors add to the simulator's exact readings."""

from functools import cache

import cv2
import numpy as np

_DEPTH_SIGMA_M_AT_1_M = 0.0015
_HOLE_SHARE = 0.01
FORCE_SIGMA_N = 0.02
FORCE_BIAS_N = 0.3
JOINT_SIGMA_RAD = 2e-6


def noisy_depth(depth_m: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As from a stereo camera: an error that grows with the square of the distance, and small holes."""
    height, width = depth_m.shape
    holes = cv2.resize(
        (rng.random((height // 3, width // 3)) < _HOLE_SHARE).view(np.uint8),
        (width, height),
        interpolation=cv2.INTER_NEAREST,
    )
    known_m = np.where(np.isfinite(depth_m) & (holes == 0), depth_m, np.nan)
    errors = _normal_draws(4 * depth_m.size)[rng.integers(3 * depth_m.size) :][: depth_m.size].reshape(height, width)
    return np.asarray(known_m + _DEPTH_SIGMA_M_AT_1_M * known_m**2 * errors)


@cache
def _normal_draws(count: int) -> np.ndarray:
    """Each picture takes a run of these from a random start, which costs far less than drawing anew."""
    return np.random.default_rng(0).standard_normal(count, np.float32)
