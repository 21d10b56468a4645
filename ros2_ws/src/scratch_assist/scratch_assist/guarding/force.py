"""What the wrist sensor says about contact."""

from collections import deque

import numpy as np
from scipy.spatial.transform import Rotation

from scratch_assist import limits
from scratch_assist.arm import TOOL, Arm
from scratch_assist.settings import Hardware

_GRAVITY_M_S2 = np.array([0, 0, -9.81])
_MEAN_S = 0.01
_DRIFT_RATE = 0.1
_LANDED_N = 1.1
"""Below this the press may jump by itself, as the skin takes the tip's weight."""
_MOST_DRIFT_N = 1.0
"""A larger reading at rest may be a touch, so only a person who has looked may tare it away."""


class WristForce:
    """The force that the world puts on the tool, in the tool's frame, less the tool's weight and the sensor's bias."""

    def __init__(self, arm: Arm, hardware: Hardware) -> None:
        self._arm, self._weight_n = arm, (hardware.tool_mass_kg or arm.tool_mass_kg) * _GRAVITY_M_S2
        self._sensor_to_tool = Rotation.from_euler("z", hardware.sensor_yaw_deg, degrees=True).as_matrix()
        self._recent: deque[tuple[float, np.ndarray]] = deque(maxlen=50)
        self._presses_n: deque[tuple[float, float]] = deque([(0.0, 0.0)], maxlen=200)
        self._weightless_n = self._zero_n = self._bias_n = np.zeros(3)

    def update(self, stamp_s: float, reading_n: np.ndarray, q: np.ndarray, resting: bool) -> None:
        """Drift is learnt from readings taken while the arm is `resting` at home."""
        self._recent.append((stamp_s, reading_n))
        while not 0 <= stamp_s - self._recent[0][0] < _MEAN_S:
            self._recent.popleft()
        mean_n = sum(reading for _, reading in self._recent) / len(self._recent)
        self._weightless_n = self._sensor_to_tool @ mean_n - self._weight_n @ self._arm.link_poses(q)[TOOL][:3, :3]
        self._presses_n.append((stamp_s, self.press_n))
        while not 0 <= stamp_s - self._presses_n[0][0] < limits.JERK_S + 1e-3:
            self._presses_n.popleft()
        if resting and self._within_drift:
            self._bias_n = self._bias_n + _DRIFT_RATE * self._force_n

    def tare(self) -> None:
        self._zero_n = self._bias_n = self._weightless_n

    @property
    def unloaded(self) -> bool:
        return self._within_drift and self.size_n < _MOST_DRIFT_N / 4

    @property
    def size_n(self) -> float:
        return float(np.linalg.norm(self._force_n))

    @property
    def press_n(self) -> float:
        return float(-self._force_n[2])

    def objection(self, near_skin: bool, gentle: bool) -> str:
        """What is wrong with the present force, if anything."""
        if self.size_n >= limits.BACK_OFF_N * (limits.SCALP_SHARE if gentle else 1):
            return f"the force reached {self.size_n:.1f} N"
        if not near_skin:
            return "the tool bumped into something" if self.size_n > limits.BUMP_N else ""
        if self._jerked:
            return "something pushed suddenly against the tool"
        snagged = np.linalg.norm(self._force_n[:2]) > limits.SNAG_SIDEWAYS_N or self.press_n < -limits.SNAG_PULL_N
        return "the tip snagged" if snagged else ""

    @property
    def _force_n(self) -> np.ndarray:
        return np.asarray(self._weightless_n - self._bias_n)

    @property
    def _jerked(self) -> bool:
        """The rise must have begun by the middle of its time, or it is only a knock as the tip crosses a ridge."""
        first_n, middle_n, last_n = (self._presses_n[i][1] for i in (0, len(self._presses_n) // 2, -1))
        return first_n > _LANDED_N and middle_n > first_n + limits.JERK_N / 4 and last_n > first_n + limits.JERK_N

    @property
    def _within_drift(self) -> bool:
        return bool(np.linalg.norm(self._weightless_n - self._zero_n) < _MOST_DRIFT_N)
