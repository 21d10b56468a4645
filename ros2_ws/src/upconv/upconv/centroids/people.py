"""Telling people apart in a label image that knows only parts."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from upconv.centroids.counting import MOST, Circle, find_people
from upconv.taxonomy import BACKGROUND, SIDES, ids_within

GRID_SIDE = 128
GAP_SHARE = 0.12
"""Pieces join across twice this share of a body's size (the root of its area), such as behind a robot's arm."""
GAP_COST = 10.0
"""Of a step outside the bodies, in steps within one."""
STRANGER_COST = 40.0
"""Of a step between two parts that no joint connects."""
MAJORITY = 0.8
"""A connected piece of one part goes wholly to a person who has this share of it."""
_LIMBS = (("torso", "upper_arm", "lower_arm", "hand"), ("torso", "upper_leg", "lower_leg", "foot"))


def class_mask(labels: np.ndarray, ids: Sequence[int]) -> np.ndarray:
    """uint8: 1 where the label is one of the ids."""
    table = np.zeros(256, np.uint8)
    table[list(ids)] = 1
    return cv2.LUT(labels, table)


def separate_people(labels: np.ndarray, classes: Sequence[str]) -> np.ndarray:
    """Give each pixel of a body its person's number, from 1; other pixels get 0.

    Pieces that lie close together are a clump. In a clump of several people, each pixel goes to the one who is
    nearest along the bodies, from joint to joint.
    """
    body = class_mask(labels, [index for index, name in enumerate(classes) if name != BACKGROUND])
    head, torso = (class_mask(labels, [i for i, each in enumerate(classes) if each == n]) for n in ("head", "torso"))
    height, width = labels.shape
    step = math.ceil(max(height, width) / GRID_SIDE)
    coarse_body = cv2.dilate(body, np.ones((step, step), np.uint8), anchor=(0, 0))[::step, ::step]

    def enlarged(cells: np.ndarray) -> np.ndarray:
        return cv2.resize(cells, None, fx=step, fy=step, interpolation=cv2.INTER_NEAREST)[:height, :width]

    people, count = np.zeros(labels.shape, np.uint8), 0
    for clump in _clumps(np.ascontiguousarray(coarse_body)):
        if count >= MOST:
            break
        inside = enlarged(clump) & body
        found = find_people(inside, inside & head, inside & torso)
        if len(found) > 1:
            cells = _nearest_along(clump > 0, (labels * inside)[::step, ::step], found, step, tuple(classes))
            people += (_by_majority(enlarged(cells) * inside, labels) + count) * inside
        else:
            people += inside * np.uint8(count + 1)
        count += max(len(found), 1)
    return people


def _clumps(body: np.ndarray) -> list[np.ndarray]:
    """The pieces, grown by a share of the largest one's size; those that then touch are one. Largest first."""
    if not body.any():
        return []
    areas = cv2.connectedComponentsWithStats(body)[2][1:, cv2.CC_STAT_AREA]
    near = cv2.distanceTransform(1 - body, cv2.DIST_L2, 3) <= GAP_SHARE * math.sqrt(areas.max())
    _, clumps, statistics, _ = cv2.connectedComponentsWithStats(near.view(np.uint8))
    by_size = 1 + np.argsort(-statistics[1:, cv2.CC_STAT_AREA], kind="stable")[:MOST]
    return [(clumps == number).view(np.uint8) for number in by_size]


def _nearest_along(
    clump: np.ndarray, labels: np.ndarray, people: list[Circle], step: int, classes: tuple[str, ...]
) -> np.ndarray:
    """For each cell of the clump, the number of the person with the cheapest path to it."""
    from scipy.sparse import coo_array  # slow to load, and needed only where people touch
    from scipy.sparse.csgraph import dijkstra

    cells, own = np.argwhere(clump), labels[clump]
    index = np.full(clump.shape, -1, np.int32)
    index[clump] = np.arange(len(cells))
    neighbours = [(index[:, :-1], index[:, 1:], 1.0), (index[:-1], index[1:], 1.0)]
    neighbours += [(index[:-1, :-1], index[1:, 1:], math.sqrt(2)), (index[:-1, 1:], index[1:, :-1], math.sqrt(2))]
    edges = []
    for first, second, length in neighbours:
        inside = (first >= 0) & (second >= 0)
        edges.append((first[inside], second[inside], np.full(inside.sum(), length)))
    starts, ends, lengths = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((lengths * _step_costs(classes)[own[starts], own[ends]], (starts, ends)), (len(cells),) * 2)
    owners = np.zeros(len(cells), np.uint8)
    for number, person in enumerate(people, 1):
        owners[np.argmin(np.hypot(*(cells - person.centre / step).T))] = number
    _, _, sources = dijkstra(graph, False, np.flatnonzero(owners), return_predecessors=True, min_only=True)
    numbers = np.zeros(clump.shape, np.uint8)
    numbers[clump] = owners[sources]
    return numbers


@lru_cache(maxsize=4)
def _step_costs(classes: tuple[str, ...]) -> np.ndarray:
    """From a cell of one class to a cell of another. Id 0 stands for any cell outside the bodies."""
    joints = [("head", "torso")]
    for side, limb in itertools.product(SIDES, _LIMBS):
        joints += itertools.pairwise(part if part == "torso" else f"{side}_{part}" for part in limb)
    costs = np.full((len(classes), len(classes)), STRANGER_COST)
    for joint in joints:
        first, second = ([i for i, name in enumerate(classes) if ids_within(name, [part])] for part in joint)
        costs[np.ix_(first, second)] = costs[np.ix_(second, first)] = 1
    np.fill_diagonal(costs, 1)
    costs[0] = costs[:, 0] = GAP_COST
    return costs


def _by_majority(people: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Give back the slivers that the coarse grid, or a shortcut through a neighbour, cut from a part."""
    numbers = int(people.max()) + 1
    for index in np.flatnonzero(np.bincount(labels[people > 0])):
        mask = (labels == index) & (people > 0)
        left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
        box = np.s_[top : top + height, left : left + width]
        count, pieces = cv2.connectedComponents(mask[box].view(np.uint8))
        pieces, owners = pieces[mask[box]], people[box][mask[box]]
        votes = np.bincount(pieces * numbers + owners, minlength=count * numbers).reshape(count, numbers)
        clear = votes.max(1) >= MAJORITY * votes.sum(1)
        people[box][mask[box]] = np.where(clear[pieces], votes.argmax(1)[pieces], owners)
    return people
