"""The method of Oliveira et al., for comparison: go to the part's mean pixel, with one attempt at the arm's pose.

All else is as usual: the speech, the segmentation, the clearances, landing by force, and the guard.
"""

import numpy as np

from scratch_assist.errors import Code, GaveUp
from scratch_assist.planning.approach import STANDOFF_M, Approach, inverse_kinematics, work_is_clear
from scratch_assist.planning.obstacles import Obstacles
from scratch_assist.planning.routes import Route, route_to
from scratch_assist.ports import Story
from scratch_assist.scratch import Scratch
from scratch_assist.seeing.seated import Seated
from scratch_assist.seeing.sight import Sight
from scratch_assist.seeing.skin import Spot, surveyed
from scratch_assist.seeing.spots import long_axis
from scratch_assist.words import spoken
from upconv.taxonomy import PARTS


class PaperScratch(Scratch):
    def choose_spots(self, sight: Sight, seated: Seated) -> list[Spot]:
        part = self.order.part
        if part in seated.clouds:
            row, column = np.rint(np.argwhere(sight.frame.labels == PARTS.index(part)).mean(axis=0)).astype(int)
            if spots := surveyed(sight, sight.points[row, column][None], long_axis(sight, seated, part), leeway_m=0):
                return spots
        raise GaveUp(Code.NOT_SEEN, f"I see no surface at the middle of your {spoken(part)}")

    def choose_route(self, obstacles: Obstacles, spots: list[Spot], start: np.ndarray) -> Story[Route | None]:
        """The tool stands on the normal, in the solution that is nearest to where the arm is."""
        (spot,) = spots
        poses = inverse_kinematics(self._arm, spot.point + STANDOFF_M * spot.normal, -spot.normal)
        q = min(poses, key=lambda q: float(np.linalg.norm(q - start)), default=None)
        if q is None or not work_is_clear(self._arm, obstacles, spot, q):
            return None
        return (yield from route_to(self._arm, self._ports, obstacles, Approach(spot, start[None], q)))
