"""Where the arm may not go: solid and unseen space, the head's vicinity, and other people's."""

import numpy as np
from scipy.spatial import KDTree

from scratch_assist import limits
from scratch_assist.arm import FIXED_LINKS, HOME, REACH_M, SHOULDER, TIP, TOOL, Arm
from scratch_assist.planning.space import Space, around, shell_m
from scratch_assist.seeing.seated import Seated

_TOOL_FROM_FACE_M = 0.03


def padding_m(link: str) -> float:
    return limits.TOOL_CLEARANCE_M if link in (TOOL, TIP) else limits.LINK_CLEARANCE_M


class Obstacles:
    """`for_scalp` lets the tool reach the top of the head, and keeps the links farther from the face."""

    def __init__(self, arm: Arm, space: Space, seated: Seated, for_scalp: bool = False) -> None:
        self._arm, self.space = arm, space
        links, radii_m = arm.sphere_links, arm.sphere_radii_m
        self._moving, self._tip = ~np.isin(links, FIXED_LINKS), links == TIP
        self._near_base = np.isin(links, (*FIXED_LINKS, SHOULDER))
        self._near_tool = np.isin(links, ("lbr_link_5", "lbr_link_6", "lbr_link_7", TOOL, TIP))
        self._room_m = radii_m + [padding_m(link) for link in links]

        head = seated.face if for_scalp else seated.clouds["head"]
        wary_m = np.full(len(links), limits.HEAD_CLEARANCE_M)
        if for_scalp:
            wary_m = np.where(np.isin(links, (TOOL, TIP)), _TOOL_FROM_FACE_M, limits.FACE_CLEARANCE_M)
        self._wary = [(KDTree(head[::5]), radii_m + wary_m)]
        solid = space.solid if for_scalp else space.solid | _halo(head, limits.HEAD_CLEARANCE_M)
        if len(seated.others):
            self._wary.append((KDTree(seated.others[::5]), radii_m + limits.BYSTANDER_CLEARANCE_M))
            solid = solid | _halo(seated.others, limits.BYSTANDER_CLEARANCE_M)
        shell = shell_m(solid)
        self.voxels_m = shell[np.linalg.norm(shell - arm.link_poses(HOME)[SHOULDER][:3, 3], axis=1) < REACH_M]
        """Centres of the VOXEL_M cubes that a planner must avoid, with each link padded by its `padding_m`."""

    def clear(self, q: np.ndarray) -> np.ndarray:
        """For each joint vector, whether the arm keeps its distance from all these and from itself."""
        return self.clear_at(self._arm.sphere_centres(q))

    def clear_at(self, centres: np.ndarray, tip_may_touch: bool = False) -> np.ndarray:
        """The same for each row of `centres`, which places all the arm's spheres."""
        radii_m = self._arm.sphere_radii_m
        base, tool = centres[:, self._near_base], centres[:, self._near_tool]
        squared = (-2 * base) @ tool.transpose(0, 2, 1).copy()  # |b - t|², multiplied out
        squared += np.einsum("nbi,nbi->nb", base, base)[..., None]
        squared += np.einsum("nti,nti->nt", tool, tool)[:, None]
        clear = (squared > (radii_m[self._near_base, None] + radii_m[self._near_tool]) ** 2).all(axis=(1, 2))
        checked = self._moving & ~(self._tip & tip_may_touch)
        clear[clear] = self.spheres_clear(centres[clear][:, checked], checked)
        return np.asarray(clear)

    def spheres_clear(self, centres: np.ndarray, spheres: np.ndarray) -> np.ndarray:
        """For each row of `centres`, which places those of the arm's spheres that the mask `spheres` picks."""
        clear = (self.space.distance_m(centres) > self._room_m[spheres]).all(axis=1)
        for tree, room_m in self._wary:
            most_m = room_m[spheres].max()
            near = ((centres > tree.mins - most_m) & (centres < tree.maxes + most_m)).all(axis=-1) & clear[:, None]
            apart_m = np.full(near.shape, np.inf)
            apart_m[near] = tree.query(centres[near], distance_upper_bound=most_m)[0]
            clear &= (apart_m > room_m[spheres]).all(axis=1)
        return np.asarray(clear)


def _halo(points: np.ndarray, clearance_m: float) -> np.ndarray:
    return around(points, clearance_m - limits.TOOL_CLEARANCE_M)
