"""Telling people apart in a label image that knows only parts."""

import math

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

GRID_SIDE = 160
GAP_SHARE = 0.12
"""Pieces join across twice this share of a body's size (the root of its area), such as behind a robot's arm."""
HEAD_GAP_SHARE = 0.4
"""Likewise for the pieces of a head."""
HEAD_ELONGATION = 1.6
HEAD_SHARE = 0.25
"""A head with less than this share of the area of the largest one nearby is taken for a stray label."""
GAP_COST = 10.0


def separate_people(body: np.ndarray, head: np.ndarray) -> np.ndarray:
    """Give each pixel of the `body` mask its person's number, from 1; other pixels get 0.

    Pieces that lie close together are one person, unless they hold several heads. Then each pixel goes to the head
    that is nearest along the bodies.
    """
    height, width = body.shape
    step = math.ceil(max(height, width) / GRID_SIDE)
    coarse_body, coarse_head = (_any_in_block(mask, step) for mask in (body, head))
    people = np.zeros(coarse_body.shape, np.int32)
    for group in _groups(coarse_body, GAP_SHARE):
        heads = _heads(coarse_head & group)
        numbers = _nearest_along(group, coarse_body, heads) if len(heads) > 1 else 1
        people[group] = people.max() + numbers
    return people.repeat(step, 0).repeat(step, 1)[:height, :width] * body


def _any_in_block(mask: np.ndarray, step: int) -> np.ndarray:
    return cv2.dilate(mask.view(np.uint8), np.ones((step, step), np.uint8), anchor=(0, 0))[::step, ::step] > 0


def _groups(mask: np.ndarray, gap_share: float) -> list[np.ndarray]:
    """The mask's pieces, grown by a share of the largest one's size; those that then touch are one."""
    if not mask.any():
        return []
    areas = cv2.connectedComponentsWithStats(mask.view(np.uint8))[2][1:, cv2.CC_STAT_AREA]
    distance = cv2.distanceTransform((~mask).view(np.uint8), cv2.DIST_L2, 3)
    count, groups = cv2.connectedComponents((distance <= gap_share * math.sqrt(areas.max())).view(np.uint8))
    return [groups == number for number in range(1, count)]


def _heads(mask: np.ndarray) -> list[np.ndarray]:
    """Pieces close together are one partly hidden head if together they have a head's shape."""
    heads: list[np.ndarray] = []
    for group in _groups(mask, HEAD_GAP_SHARE):
        sides = np.add(cv2.minAreaRect(cv2.findNonZero((group & mask).view(np.uint8)))[1], 1)
        heads += [group & mask] if sides.max() < HEAD_ELONGATION * sides.min() else _groups(group & mask, 0)
    least = HEAD_SHARE * max((head.sum() for head in heads), default=0)
    return [head for head in heads if head.sum() >= least]


def _nearest_along(group: np.ndarray, body: np.ndarray, heads: list[np.ndarray]) -> np.ndarray:
    """For each cell of the group, the number of the head with the cheapest path; leaving the body costs more."""
    count = int(group.sum())
    index = np.full(group.shape, -1, np.int32)
    index[group] = np.arange(count)
    cost = np.where(body[group], 1.0, GAP_COST)
    neighbours = [(index[:, :-1], index[:, 1:], 1.0), (index[:-1], index[1:], 1.0)]
    neighbours += [(index[:-1, :-1], index[1:, 1:], math.sqrt(2)), (index[:-1, 1:], index[1:, :-1], math.sqrt(2))]
    graph = coo_array((count, count)).tocsr()
    for first, second, length in neighbours:
        inside = (first >= 0) & (second >= 0)
        ends = first[inside], second[inside]
        graph += coo_array((length * (cost[ends[0]] + cost[ends[1]]), ends), (count, count))
    owner = sum(number * head[group] for number, head in enumerate(heads, 1))
    _, _, sources = dijkstra(graph, False, np.flatnonzero(owner), return_predecessors=True, min_only=True)
    return np.asarray(owner)[sources]
