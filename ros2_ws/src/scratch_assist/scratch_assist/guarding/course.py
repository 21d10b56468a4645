"""One excursion of the arm as the guard sees it: what is commanded, and the way back home."""

from dataclasses import dataclass

import numpy as np

from scratch_assist import limits
from scratch_assist.arm import Arm
from scratch_assist.limits import HORIZON_KNOTS, KNOT_S
from scratch_assist.motion import Motion, along_tool, braked, line, paced, timed

_JOIN_RAD = 0.002
_RELEASE_SPEED_M_S = 0.05
"""Any faster, and the jolt when the spring reaches its stop reads as a snag."""


@dataclass(frozen=True)
class Segment:
    motion_id: int
    motion: Motion
    near_skin: bool
    gentle: bool = False


class Course:
    def __init__(self, arm: Arm, now_s: float, q: np.ndarray, gentle: bool = False) -> None:
        self.plan, self.gentle = Motion(now_s, q[None]), gentle
        self._arm = arm
        self._trail = [q]  # the knots from home to where the arm is, or to where it began its way down to the skin
        self._near_skin_until_s = -np.inf
        self._homeward = False

    def near_skin(self, time_s: float) -> bool:
        return time_s <= self._near_skin_until_s

    def objection(self, now_s: float, segment: Segment) -> str:
        """Why the arm must not follow this segment, if it must not."""
        knots, soon_s = segment.motion.knots, now_s + KNOT_S
        if len(knots) < 2 or not self._arm.within_limits(knots):
            return "leaves the joint limits"
        starts_late = segment.motion.start_s > soon_s + KNOT_S / 2  # the sender's clock may be a whole knot ahead
        if starts_late or abs(segment.motion.at(soon_s) - self.plan.at(soon_s)).max() > _JOIN_RAD:
            return "does not continue the last one"
        tip_step_m = np.linalg.norm(np.diff(self._arm.tip(knots)[0], axis=0), axis=1).max()
        limit_m_s = limits.NEAR_SPEED_M_S if self.near_skin(now_s) else limits.FREE_SPEED_M_S
        if tip_step_m > limit_m_s * KNOT_S or (abs(np.diff(knots, axis=0)) > self._arm.max_speed_rad_s * KNOT_S).any():
            return "is too fast"
        return ""

    def follow(self, now_s: float, segment: Segment) -> None:
        self._remember(now_s)
        self.plan = segment.motion.window(now_s, len(segment.motion.knots))
        if segment.near_skin:
            self._near_skin_until_s = np.inf

    def goal(self, now_s: float) -> Motion:
        """The next stretch of the plan, and a tail that brakes and lifts the tip clear."""
        goal = self._braked(now_s, HORIZON_KNOTS)
        return goal.then(self._lift(goal.knots[-1])) if self.near_skin(goal.end_s) else goal

    def brake(self, now_s: float, hard: bool = False) -> None:
        """Come to rest, beginning a knot from now so that the controller has the goal in time."""
        self._remember(now_s)
        self._near_skin_until_s = np.inf if self.near_skin(now_s) else -np.inf
        self.plan = self._braked(now_s, 1, hard)

    def abandon(self, last_goal: Motion) -> None:
        """The arm ends wherever that goal does."""
        self.plan = last_goal

    def turn_back(self, now_s: float, urgent: bool = False) -> None:
        """After braking: lift the tip, rejoin the trail and retrace it, nowhere faster than the arm came.

        An `urgent` lift is as quick as the speed limit allows, since a force is building up.
        """
        plan, trail = self.plan, np.array(self._trail)
        if now_s > plan.end_s:
            plan = Motion(now_s, plan.knots[-1:])
        if self.near_skin(now_s):
            plan = plan.then(self._lift(plan.knots[-1], urgent))
            self._near_skin_until_s = plan.end_s
        trail = trail[: np.linalg.norm(trail - plan.knots[-1], axis=1).argmin() + 1]
        plan = plan.then(timed(self._arm, line(plan.knots[-1], trail[-1]), limits.NEAR_SPEED_M_S))
        self.plan, self._trail = plan.then(paced(trail[::-1], KNOT_S)), list(trail)
        self._homeward = True

    def _remember(self, now_s: float) -> None:
        if not (self._homeward or self.near_skin(now_s)):
            self._trail.extend(self.plan.knots[1 : self.plan.index(now_s) + 1])

    def _braked(self, now_s: float, intervals: int, hard: bool = False) -> Motion:
        return braked(self.plan.window(now_s, intervals), 1 if hard or self.near_skin(now_s) else 3)

    def _lift(self, q: np.ndarray, urgent: bool = False) -> np.ndarray:
        """Straight back along the tool, to the level where the trail ends."""
        tip, direction = self._arm.tip(q)
        height_m = max(0.0, float((tip - self._arm.tip(self._trail[-1])[0]) @ direction))
        path = along_tool(self._arm, q, -height_m)
        compressed = np.linspace(0, height_m, len(path)) < limits.BAND_N[1] / limits.SPRING_N_PER_M
        speeds_m_s = np.where(compressed & (not urgent), _RELEASE_SPEED_M_S, limits.NEAR_SPEED_M_S)
        return timed(self._arm, path, speeds_m_s, urgent)
