"""Stroking along the limb while the force is held at its aim."""

from collections import deque

import numpy as np

from scratch_assist import limits
from scratch_assist.arm import Arm
from scratch_assist.guarding.guard import GuardReport
from scratch_assist.limits import KNOT_S, RENEW_KNOTS
from scratch_assist.seeing.skin import HALF_STROKE_M, Spot

STROKE_S = 1.5
"""There and back."""
_SETTLE_S = 0.4
_EASE_S = 0.3
STROKING_S = _SETTLE_S + 3 * STROKE_S
_MAX_DEPTH_M = 0.035
"""Past the point of first touch."""
_FIRST_GAIN = 1.8
"""Friction and slope make the whole force larger than the spring's. This much is assumed until a stroke is felt."""
_MEMORY_S = _SETTLE_S + STROKE_S + 0.2
"""Lasts until the whole first stroke has been felt, or the tip would meet a knuckle at its end with too much force."""
_LEAST_PRESS_N = 1.2
"""Pointing down, the tip's own weight holds it at its stop. Under less than this it would skip over the skin."""
_TIP_WEIGHT_N, _LEAST_SPRING_N = 1.0, 0.3
"""On the scalp no force is to spare, so the least press is that weight's share along the tool, and this margin."""


class Strokes:
    """Begins at `q_touch`, where the tip has just met the skin."""

    def __init__(self, arm: Arm, q_touch: np.ndarray, spot: Spot, gentle: bool) -> None:
        self._arm, self._q_touch, self._spot = arm, q_touch, spot
        self._touch, self._inwards = arm.tip(q_touch)
        self.time_s = self._depth_m = 0.0
        unskipping_n = _LEAST_SPRING_N - _TIP_WEIGHT_N * self._inwards[2]
        self._least_n = min(unskipping_n, _LEAST_PRESS_N) if gentle else _LEAST_PRESS_N
        self._gains = deque([_FIRST_GAIN], maxlen=round(_MEMORY_S / (RENEW_KNOTS * KNOT_S)))

    @property
    def done(self) -> bool:
        return self.time_s >= STROKING_S

    def next_knots(self, aim_n: float, guard: GuardReport) -> np.ndarray:
        """The joint angles, the force's size and its share along the tool are measured together.

        Between them they locate the skin, so the delay of the knots already queued is harmless. The spring is set
        so that the force peaks at the aim on the harder half of the stroke.
        """
        moved_m, press_n = self._arm.tip(guard.q)[0] - self._touch, guard.press_n
        depth_m, along_m = np.linalg.lstsq(np.column_stack([self._inwards, self._spot.along]), moved_m, rcond=None)[0]
        depth_m -= self._spot.sag_m(along_m)
        self._gains.append(guard.force_n / press_n if press_n > 0.4 * aim_n else 1.0)
        wanted_n = max(aim_n / max(self._gains), min(self._least_n, aim_n))
        wanted_m = min(depth_m + (wanted_n - press_n) / limits.SPRING_N_PER_M, _MAX_DEPTH_M)
        ahead_s = np.arange(1, RENEW_KNOTS + 1) * KNOT_S
        rate_m_s = np.clip((wanted_m - self._depth_m) / 0.2, -0.04, 0.95 * limits.LANDING_SPEED_M_S)
        depths_m, stroking_s = self._depth_m + rate_m_s * ahead_s, np.maximum(self.time_s + ahead_s - _SETTLE_S, 0)
        sweeps_m = HALF_STROKE_M * np.sin(2 * np.pi * stroking_s / STROKE_S) * np.minimum(stroking_s / _EASE_S, 1)
        self.time_s, self._depth_m = self.time_s + ahead_s[-1], depths_m[-1]
        inwards_m = (depths_m + self._spot.sag_m(sweeps_m))[:, None] * self._inwards
        return self._arm.shifted(self._q_touch, inwards_m + sweeps_m[:, None] * self._spot.along)
