"""Which pixels are the person in the chair, and which are anyone else."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from scratch_assist.errors import Code, GaveUp
from scratch_assist.seeing.sight import Sight
from upconv.taxonomy import PARTS

_MIN_CONFIDENCE = 0.6
_MIN_AREA_PX = 80
_CELL_M, _PLAN_CELLS = 0.025, 120
"""A floor plan of 3 m by 3 m, centred on the world's origin."""
_TRUNK_M = 0.35
"""How far from its mark the seated person's trunk can be."""
_WIDEST_M, _BEHIND_M, _TALLEST_M = 0.5, 0.35, 1.6
"""From the seated person's trunk, and from the floor. Whatever goes farther and touches the chair is someone else."""
_SCALP_M = 0.055
"""Everything on the head that is lower than this, from its top, counts as face."""


@dataclass(frozen=True)
class Seated:
    """`regions` are image masks and `clouds` their points, for each part that is seen. `others` are bystanders'."""

    regions: dict[str, np.ndarray]
    clouds: dict[str, np.ndarray]
    others: np.ndarray
    crossed: bool = False
    """The legs are crossed, and their sides come from their shape."""

    @classmethod
    def of(cls, sight: Sight, regions: dict[str, np.ndarray], others: np.ndarray) -> "Seated":
        clouds = {name: sight.points[region & sight.measured] for name, region in regions.items()}
        clouds = {name: cloud for name, cloud in clouds.items() if len(cloud) >= _MIN_AREA_PX}
        return cls({name: regions[name] for name in clouds}, clouds, others)

    @property
    def crown_m(self) -> float:
        return float(np.quantile(self.clouds["head"][:, 2], 0.995))

    @property
    def face(self) -> np.ndarray:
        head = self.clouds["head"]
        return np.asarray(head[head[:, 2] < self.crown_m - _SCALP_M])


def find_seated(sight: Sight) -> Seated:
    labels = np.where(sight.frame.confidence >= _MIN_CONFIDENCE, sight.frame.labels, 0)
    islands = _islands(sight)
    trunk = (labels == PARTS.index("torso")) & (np.hypot(*np.moveaxis(sight.points[..., :2], -1, 0)) < _TRUNK_M)
    if np.count_nonzero(trunk & (islands > 0)) < _MIN_AREA_PX:
        raise GaveUp(Code.NOT_SEEN, "I see nobody in the chair")
    theirs = islands == np.bincount(islands[trunk & (islands > 0)]).argmax()
    areas = {name: _areas((labels == i) & theirs, sight.measured) for i, name in enumerate(PARTS) if i}
    for landmark in ("head", "torso"):
        if not areas[landmark]:
            raise GaveUp(Code.NOT_SEEN, f"I cannot see your {landmark}")

    body = sight.points[theirs & sight.measured & (labels > 0)]
    offsets_m = body - np.median(sight.points[trunk & theirs], axis=0)
    beyond = (abs(offsets_m[:, 1]) > _WIDEST_M) | (offsets_m[:, 0] < -_BEHIND_M) | (body[:, 2] > _TALLEST_M)
    if len(areas["head"]) > 1 or np.count_nonzero(beyond) > 4 * _MIN_AREA_PX:
        raise GaveUp(Code.CROWDED, "I see someone else very close to you")
    regions = {name: found[0] for name, found in areas.items() if found}
    people = np.bincount(islands[(labels > 0) & ~theirs], minlength=islands.max() + 1) >= _MIN_AREA_PX
    others = people[islands] & (islands > 0) & sight.measured
    return Seated.of(sight, regions, sight.points[others])


def _islands(sight: Sight) -> np.ndarray:
    """For each pixel, a number for the group of things that it stands on or beside, seen from above; 0 for none."""
    cells = np.rint(sight.points[..., :2] / _CELL_M).astype(int) + _PLAN_CELLS // 2
    on_plan = ((cells >= 0) & (cells < _PLAN_CELLS)).all(axis=-1) & (sight.points[..., 2] > 0.03)
    index = np.where(on_plan, cells[..., 0] * _PLAN_CELLS + cells[..., 1], 0)
    counts = np.bincount(index[on_plan & sight.measured & (sight.points[..., 2] > 0.25)], minlength=_PLAN_CELLS**2)
    occupied = (counts >= 3).reshape(_PLAN_CELLS, _PLAN_CELLS)
    plan = ndimage.label(ndimage.binary_dilation(occupied), np.ones((3, 3)))[0]
    nearest = ndimage.distance_transform_edt(plan == 0, return_distances=False, return_indices=True)
    return np.asarray(plan[tuple(nearest)].ravel()[index] * on_plan)


def _areas(mask: np.ndarray, measured: np.ndarray) -> list[np.ndarray]:
    """The masks of the connected areas, largest first, without specks."""
    _, components = cv2.connectedComponents(mask.view(np.uint8))
    sizes_px = np.bincount(components[mask & measured], minlength=1)
    return [components == i for i in np.argsort(-sizes_px) if sizes_px[i] >= max(_MIN_AREA_PX, sizes_px.max() / 5)]
