"""How long each spot has been scratched lately. The person may not feel that their skin has had enough."""

import numpy as np

from scratch_assist.seeing.skin import HALF_STROKE_M, Spot
from scratch_assist.strokes import STROKING_S

_WINDOW_S = 600.0
_SAME_SPOT_M = 2 * HALF_STROKE_M


class Dose:
    def __init__(self, most_s: float) -> None:
        self._most_s = most_s
        self._given: list[tuple[float, np.ndarray, float]] = []

    def add(self, now_s: float, spot: Spot, seconds: float) -> None:
        self._given = [*(entry for entry in self._given if now_s - entry[0] < _WINDOW_S), (now_s, spot.point, seconds)]

    def allows(self, now_s: float, spot: Spot) -> bool:
        """Whether one more whole scratch there stays within the cap."""
        had_s = sum(
            seconds
            for time_s, point, seconds in self._given
            if now_s - time_s < _WINDOW_S and np.linalg.norm(point - spot.point) < _SAME_SPOT_M
        )
        return had_s + STROKING_S <= self._most_s
