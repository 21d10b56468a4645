"""A joint trajectory controller that accepts, rejects and replaces goals by the rules of ros2_control's."""

from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CubicHermiteSpline


@dataclass(frozen=True)
class Trajectory:
    """Times are absolute, and columns are in the arm's joint order."""

    times_s: np.ndarray
    positions: np.ndarray
    velocities: np.ndarray


def objection(trajectory: Trajectory, now_s: float) -> str:
    """Why the goal is rejected, if it is."""
    if not len(trajectory.times_s):
        return "it is empty"
    if (np.diff(trajectory.times_s) <= 0).any():
        return "its times do not increase"
    if trajectory.times_s[-1] < now_s:
        return "it ends in the past"
    if trajectory.velocities[-1].any():
        return "it does not end at rest"
    return "" if np.isfinite([trajectory.positions, trajectory.velocities]).all() else "it is not finite"


class Controller:
    def __init__(self, q: np.ndarray) -> None:
        self.rest_at(q)

    def rest_at(self, q: np.ndarray) -> None:
        self.end_s, self._spline = 0.0, CubicHermiteSpline([-1.0, 0.0], [q, q], np.zeros((2, len(q))))

    def hold(self, now_s: float) -> None:
        """As after an aborted goal."""
        self.rest_at(self.desired(np.array(now_s)))

    def follow(self, trajectory: Trajectory, now_s: float) -> None:
        """Replace the present goal. The way to its first future point starts from the present desired state."""
        future = trajectory.times_s > now_s + 1e-6
        if future.any():
            since_s = min(now_s, self.end_s)
            self._spline = CubicHermiteSpline(
                np.append(now_s, trajectory.times_s[future]),
                np.vstack([self._spline(since_s), trajectory.positions[future]]),
                np.vstack([self._spline(since_s, 1), trajectory.velocities[future]]),
            )
            self.end_s = float(trajectory.times_s[-1])

    def desired(self, times_s: np.ndarray) -> np.ndarray:
        return np.asarray(self._spline(np.minimum(times_s, self.end_s)))
