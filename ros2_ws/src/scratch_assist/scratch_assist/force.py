"""What the wrist sensor says about contact."""

import numpy as np

from scratch_assist import limits
from scratch_assist.arm import TOOL, Arm

_GRAVITY_M_S2 = np.array([0, 0, -9.81])
_TARE_RATE = 0.2


class WristForce:
    """The force that the world puts on the tool, in the tool's frame, less the tool's weight and the sensor's bias."""

    def __init__(self, arm: Arm) -> None:
        self._arm = arm
        self._bias_n: np.ndarray | None = None
        self._force_n = np.zeros(3)

    def update(self, reading_n: np.ndarray, q: np.ndarray, untouched: bool) -> None:
        """The bias is learnt from readings taken while the tool is known to be `untouched`."""
        weightless_n = reading_n - self._arm.tool_mass_kg * _GRAVITY_M_S2 @ self._arm.link_poses(q)[TOOL][:3, :3]
        if untouched:
            bias_n = weightless_n if self._bias_n is None else self._bias_n
            self._bias_n = bias_n + _TARE_RATE * (weightless_n - bias_n)
        if self._bias_n is not None:
            self._force_n = weightless_n - self._bias_n

    @property
    def tared(self) -> bool:
        return self._bias_n is not None

    @property
    def size_n(self) -> float:
        return float(np.linalg.norm(self._force_n))

    @property
    def press_n(self) -> float:
        return float(-self._force_n[2])

    def objection(self, near_skin: bool) -> str:
        """What is wrong with the present force, if anything."""
        if self.size_n >= limits.BACK_OFF_N:
            return f"the force reached {self.size_n:.1f} N"
        if not near_skin:
            return "the tool bumped into something" if self.size_n > limits.BUMP_N else ""
        snagged = np.linalg.norm(self._force_n[:2]) > limits.SNAG_SIDEWAYS_N or self.press_n < -limits.SNAG_PULL_N
        return "the tip snagged" if snagged else ""
