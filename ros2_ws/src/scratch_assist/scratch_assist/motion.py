"""Joint paths and their timing."""

from dataclasses import dataclass

import numpy as np

from scratch_assist.arm import Arm
from scratch_assist.limits import KNOT_S

_ACCELERATION_RAD_S2 = 2.0
_URGENT_ACCELERATION_RAD_S2 = 6.0
_SHARE_OF_JOINT_SPEED = 0.5
_LINK_SPEED_M_S = 0.5
_SPEED_MARGIN = 0.97
_STEP_RAD = 0.005
"""No point of the arm moves more than 8 mm in a step this long."""


@dataclass(frozen=True)
class Motion:
    """Joint vectors KNOT_S apart. The arm stays at the last one."""

    start_s: float
    knots: np.ndarray

    @property
    def end_s(self) -> float:
        return self.start_s + (len(self.knots) - 1) * KNOT_S

    def index(self, time_s: float) -> int:
        """Of the last knot that is due by then."""
        return int(np.clip(np.floor((time_s - self.start_s) / KNOT_S + 1e-3), 0, len(self.knots) - 1))

    def at(self, time_s: float) -> np.ndarray:
        return np.asarray(self.knots[self.index(time_s)])

    def window(self, time_s: float, intervals: int) -> "Motion":
        first = self.index(time_s)
        return Motion(self.start_s + first * KNOT_S, self.knots[first : first + intervals + 1])

    def velocities(self) -> np.ndarray:
        """At each knot; zero at the last, as a trajectory controller demands."""
        padded = np.vstack([2 * self.knots[0] - self.knots[:2][-1], self.knots])
        return np.vstack([(padded[2:] - padded[:-2]) / (2 * KNOT_S), np.zeros_like(self.knots[0])])

    def then(self, knots: np.ndarray) -> "Motion":
        return Motion(self.start_s, np.vstack([self.knots, knots]))


def line(start: np.ndarray, end: np.ndarray, step_rad: float = _STEP_RAD) -> np.ndarray:
    """A dense straight path in joint space, both ends included."""
    return np.linspace(start, end, 3 + int(np.linalg.norm(end - start) / step_rad))


def along_tool(arm: Arm, q: np.ndarray, distance_m: float) -> np.ndarray:
    """A dense path from `q` on which the tool advances along its own axis; a negative distance lifts it."""
    return arm.shifted(q, np.linspace(0, distance_m, 3 + int(abs(distance_m) / 0.004))[:, None] * arm.tip(q)[1])


def timed(arm: Arm, path: np.ndarray, tip_speed_m_s: float | np.ndarray, urgent: bool = False) -> np.ndarray:
    """The knots after the first that follow a dense path from rest to rest, under a speed limit for each point."""
    limit_m_s = np.broadcast_to(tip_speed_m_s, len(path)) * _SPEED_MARGIN
    shortest_s = np.max(
        [
            _steps(arm.tip(path)[0]) / np.minimum(limit_m_s[:-1], limit_m_s[1:]),
            _steps(arm.sphere_centres(path)).max(axis=1) / _LINK_SPEED_M_S,
            (abs(np.diff(path, axis=0)) / arm.max_speed_rad_s).max(axis=1) / _SHARE_OF_JOINT_SPEED,
        ],
        axis=0,
    )
    return paced(path, shortest_s, urgent)


def paced(path: np.ndarray, shortest_s: float | np.ndarray, urgent: bool = False) -> np.ndarray:
    """The knots after the first that follow a path from rest to rest, taking at least `shortest_s` for each step."""
    steps = _steps(path)
    moves = steps > 1e-9
    path, steps, shortest_s = path[np.append(True, moves)], steps[moves], np.broadcast_to(shortest_s, len(moves))[moves]
    if len(steps) < 2:
        return path[-1:]
    distance = np.append(0, np.cumsum(steps))
    fastest = steps / shortest_s
    squared = np.concatenate([[0], np.minimum(fastest[:-1], fastest[1:]), [0]]) ** 2
    acceleration = _URGENT_ACCELERATION_RAD_S2 if urgent else _ACCELERATION_RAD_S2
    gain = 2 * acceleration * distance  # v² may change by no more than this between two points
    squared = np.minimum.accumulate(squared - gain) + gain
    squared = np.minimum.accumulate((squared + gain)[::-1])[::-1] - gain
    speed = np.sqrt(np.maximum(squared, 0))
    durations_s = 2 * steps / (speed[:-1] + speed[1:])
    arrivals_s = np.append(0, np.cumsum(durations_s))

    times_s = np.minimum(np.arange(1, np.ceil(arrivals_s[-1] / KNOT_S) + 1) * KNOT_S, arrivals_s[-1])
    step = np.searchsorted(arrivals_s, times_s) - 1
    into_s = times_s - arrivals_s[step]
    covered = (speed[step] + np.diff(speed)[step] * into_s / durations_s[step] / 2) * into_s
    return np.asarray(path[step] + np.diff(path, axis=0)[step] * (covered / steps[step])[:, None])


def braked(motion: Motion, knots: int) -> Motion:
    """`motion`, and then an even slowing from its last speed to rest over that many knots."""
    last_step = motion.knots[-1] - motion.knots[-2:][0]
    return motion.then(motion.knots[-1] + np.cumsum(1 - (np.arange(knots) + 0.5) / knots)[:, None] * last_step)


def _steps(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.norm(np.diff(points, axis=0), axis=-1))
