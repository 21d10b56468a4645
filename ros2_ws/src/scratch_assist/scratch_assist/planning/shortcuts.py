"""Paths with few corners. The arm stops at each corner, and a sampling planner's path has many."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import numpy as np

from scratch_assist.arm import Arm

Blocked = Callable[[np.ndarray, np.ndarray], bool]
"""Whether the straight leg between two joint vectors meets anything."""

_CORNERS, _CORNER_SPREAD_RAD = 100, 0.35


def simple_path(
    arm: Arm, start: np.ndarray, goal: np.ndarray, blocked: Blocked, rng: np.random.Generator
) -> np.ndarray | None:
    """The direct line, or else the line with one corner on which the tip's way is shortest, if one is free."""
    free = (path for path in _simple_paths(arm, start, goal, rng) if not any(blocked(*leg) for leg in pairwise(path)))
    return next(free, None)


def without_needless_corners(path: np.ndarray, blocked: Blocked) -> np.ndarray:
    """Empty if the path is, or if it is blocked after all."""
    kept = [0][: len(path)]
    while kept and (here := kept[-1]) < len(path) - 1:
        farthest = next((i for i in range(len(path) - 1, here, -1) if not blocked(path[here], path[i])), None)
        if farthest is None:
            return path[:0]
        kept.append(farthest)
    return np.asarray(path[kept])


def _simple_paths(arm: Arm, start: np.ndarray, goal: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
    yield np.array([start, goal])
    corners = start + rng.uniform(0.3, 0.9, (_CORNERS, 1)) * (goal - start)
    corners[:, :-1] += rng.normal(0, _CORNER_SPREAD_RAD, (_CORNERS, len(start) - 1))
    corners = corners.clip(arm.lower_rad + 0.01, arm.upper_rad - 0.01)
    tips = arm.tip(np.vstack([np.linspace(start, corners, 4), np.linspace(corners, goal, 4)]))[0]
    for corner in corners[np.argsort(np.linalg.norm(np.diff(tips, axis=0), axis=-1).sum(axis=0))]:
        yield np.array([start, corner, goal])
