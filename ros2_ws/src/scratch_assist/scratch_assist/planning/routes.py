"""Finding a checked route to one of the spots, with the planner's help."""

from dataclasses import dataclass
from itertools import islice

import numpy as np

from scratch_assist.arm import Arm
from scratch_assist.errors import Code, GaveUp
from scratch_assist.limits import KNOT_S
from scratch_assist.planning.approach import Approach, approaches, sight_line, transit
from scratch_assist.planning.obstacles import Obstacles
from scratch_assist.ports import Ports, Story
from scratch_assist.seeing.skin import Spot

_TRIES = 25
_QUICK_ROUTE_S = 8.0
"""A slower route is kept only if the next tries find nothing better."""
_PLANNER_PATIENCE_S = 10.0


@dataclass(frozen=True)
class Route:
    """`knots` lead from where the arm is to the approach's standoff."""

    approach: Approach
    knots: np.ndarray


def find_route(
    arm: Arm, ports: Ports, obstacles: Obstacles, spots: list[Spot], start: np.ndarray, from_above: bool
) -> Story[Route | None]:
    found = []
    for approach in islice(approaches(arm, obstacles, spots, start, from_above), _TRIES):
        if route := (yield from route_to(arm, ports, obstacles, approach)):
            found.append(route)
            if min(len(route.knots) for route in found) * KNOT_S < _quick_s(approach) + 2 * (len(found) - 1):
                break
    return min(found, key=lambda route: len(route.knots), default=None)


def _quick_s(approach: Approach) -> float:
    return _QUICK_ROUTE_S + 2 * (len(approach.lead_in) - 1)


def route_to(arm: Arm, ports: Ports, obstacles: Obstacles, approach: Approach) -> Story[Route | None]:
    voxels_m = np.vstack([obstacles.voxels_m, sight_line(arm, approach)])
    answer, asked_s = ports.plan(approach.lead_in[-1], approach.q_standoff, voxels_m), ports.now_s()
    while (waypoints := answer()) is None:
        if ports.now_s() - asked_s > _PLANNER_PATIENCE_S:
            raise GaveUp(Code.INPUT_LOST, "the planner does not answer")
        yield
    knots = transit(arm, obstacles, approach, waypoints)
    return None if knots is None else Route(approach, knots)
