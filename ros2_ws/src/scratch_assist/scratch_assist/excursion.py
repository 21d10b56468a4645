"""One trip of the arm: feeding the guard with motion while watching the scene."""

from collections.abc import Callable

import numpy as np
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import REACH_M, SHOULDER, Arm
from scratch_assist.errors import Cause, Code, GaveUp, lost
from scratch_assist.guarding.course import Segment
from scratch_assist.guarding.guard import GuardReport, Halt, State
from scratch_assist.limits import HORIZON_KNOTS, KNOT_S, RENEW_KNOTS
from scratch_assist.motion import Motion
from scratch_assist.planning.routes import Route
from scratch_assist.ports import Ports, Story
from scratch_assist.seeing.sight import Frame, Sight, changes

FRAME_STALE_S = PLANNER_STALE_S = 1.0
GUARD_STALE_S = 0.3
_WATCHED_M = 0.2
"""A change this near to the spot means that the person has moved."""
_IN_THE_WAY_M = 0.05
_ENOUGH_PX = 30
_SOMEONE_SHARE = 0.005
"""Within the arm's reach, a change that fills this share of the picture may be someone stepping in."""


def fresh_guard(ports: Ports) -> GuardReport:
    if ports.guard is None or abs(ports.now_s() - ports.guard.time_s) > GUARD_STALE_S:
        raise GaveUp.of(lost("the guard"))
    return ports.guard


def fresh_frame(ports: Ports) -> Frame:
    if ports.frame is None or abs(ports.now_s() - ports.frame.time_s) > FRAME_STALE_S:
        raise GaveUp.of(lost("the camera"))
    return ports.frame


def fresh_planner(ports: Ports) -> None:
    if abs(ports.now_s() - ports.planner_heard_s) > PLANNER_STALE_S:
        raise GaveUp.of(lost("the planner"))


class Excursion:
    """Queued knots are never changed, only added to."""

    def __init__(self, arm: Arm, ports: Ports, sight: Sight, route: Route, gentle: bool) -> None:
        self.near_skin = False
        self._arm, self._ports, self._sight, self._spot = arm, ports, sight, route.approach.spot
        self._route, self._gentle = route.knots[:: 2 * RENEW_KNOTS], gentle
        self._watched_s = sight.frame.time_s
        self._id = round(ports.now_s() / KNOT_S) % 2**32
        self._queue = Motion(ports.now_s(), np.tile(fresh_guard(ports).q, (2 * RENEW_KNOTS, 1)))

    @property
    def last_queued(self) -> np.ndarray:
        return np.asarray(self._queue.knots[-1])

    def play(self, knots: np.ndarray, until: Callable[[], bool] = lambda: False) -> Story[None]:
        """Queue the knots as they fall due. Returns when the last is queued or `until` holds, ahead of the arm."""
        for first in range(0, len(knots), RENEW_KNOTS):
            self._check()
            while self._queue.end_s - self._ports.now_s() > (HORIZON_KNOTS - RENEW_KNOTS + 0.5) * KNOT_S:
                yield
                self._check()
            if until():
                return
            self._queue = self._queue.window(self._ports.now_s(), 2 * HORIZON_KNOTS).then(
                knots[first : first + RENEW_KNOTS]
            )
            self._ports.move(Segment(self._id, self._queue, self.near_skin, self._gentle))

    def withdraw(self, cause: Cause) -> Story[None]:
        """Have the guard back out, and wait until the arm is home. It holds if something gets in its way."""
        self._ports.halt(Halt.FAULT if cause.code.is_fault else Halt.STOP, cause)
        asked_s = self._ports.now_s()
        while (guard := fresh_guard(self._ports)).state in (State.MOVING, State.WITHDRAWING) or guard.time_s <= asked_s:
            off_skin = np.linalg.norm(self._arm.tip(guard.q)[0] - self._spot.point) > 0.08
            if off_skin and (frame := self._new_frame()):
                behind = self._route[: np.linalg.norm(self._route - guard.q, axis=1).argmin() + 1]
                if self._in_the_way(changes(self._arm, self._sight, frame)[0], behind, gap_m=limits.TOOL_CLEARANCE_M):
                    self._ports.halt(Halt.HOLD, Cause(Code.IN_THE_WAY, "something is in the arm's way home"))
            yield
        if guard.latched:
            raise GaveUp.of(guard.cause)

    def _check(self) -> None:
        guard = fresh_guard(self._ports)
        if guard.motion_id == self._id and guard.state is not State.MOVING:
            raise GaveUp.of(guard.cause or Cause(Code.NOT_READY, "the guard ended the motion"))
        fresh_frame(self._ports)
        fresh_planner(self._ports)
        if frame := self._new_frame():
            appeared, gone = changes(self._arm, self._sight, frame)
            if np.sum(np.linalg.norm(np.vstack([appeared, gone]) - self._spot.point, axis=1) < _WATCHED_M) > _ENOUGH_PX:
                raise GaveUp(Code.PERSON_MOVED, "you moved")
            if self._in_the_way(appeared, self._route, _IN_THE_WAY_M):
                raise GaveUp(Code.IN_THE_WAY, "something came into the arm's way")
            from_arm_m = np.linalg.norm(appeared - self._arm.link_poses(frame.q)[SHOULDER][:3, 3], axis=1)
            if np.sum(from_arm_m < REACH_M) > _SOMEONE_SHARE * frame.depth_m.size:
                raise GaveUp(Code.IN_THE_WAY, "someone moved near the arm")

    def _new_frame(self) -> Frame | None:
        frame = self._ports.frame
        if frame is None or frame.time_s <= self._watched_s:
            return None
        self._watched_s = frame.time_s
        return frame

    def _in_the_way(self, points: np.ndarray, poses: np.ndarray, gap_m: float) -> bool:
        if len(points) <= _ENOUGH_PX:
            return False
        counts = KDTree(points).query_ball_point(
            self._arm.sphere_centres(poses), self._arm.sphere_radii_m + gap_m, return_length=True
        )
        return bool(counts.max() > _ENOUGH_PX / 3)
