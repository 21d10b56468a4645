"""Where each part of each person is in the picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import find_objects

from part_seg_node.people import separate_people
from upconv.taxonomy import BACKGROUND

MAX_SIDE = 640
"""A larger picture is measured on every n-th pixel."""
MIN_PERSON_SHARE = 0.002
MIN_PART_SHARE = 0.0001
"""Smaller people and parts, as shares of the picture, are taken for stray labels."""
MAX_PEOPLE = 32
CORE_SHARE = 0.8
"""The inner point is nearest to the centroid among pixels with this share of the best distance inside × confidence."""


@dataclass(frozen=True)
class Part:
    name: str
    person: int
    confidence: float
    area_px: int
    centroid_px: tuple[float, float]
    inner_px: tuple[int, int]
    inner_radius_px: float
    """Every pixel this close to `inner_px` has the part's label."""


def find_parts(labels: np.ndarray, confidence: np.ndarray, classes: Sequence[str]) -> list[Part]:
    """Every part of every person. Person 0 covers most pixels."""
    step = math.ceil(max(labels.shape) / MAX_SIDE)
    labels, confidence = np.ascontiguousarray(labels[::step, ::step]), confidence[::step, ::step]
    body = cv2.LUT(labels, _table([name != BACKGROUND for name in classes])).view(bool)
    head = cv2.LUT(labels, _table([name == "head" for name in classes])).view(bool)
    people = separate_people(body, head)
    areas = np.bincount(people[body], minlength=1)
    by_size = [n for n in np.argsort(-areas, kind="stable")[:MAX_PEOPLE] if areas[n] >= MIN_PERSON_SHARE * labels.size]
    parts = []
    for person, number in enumerate(by_size):
        own = (labels + 1) * (people == number)
        for index, box in enumerate(find_objects(own)):
            if box is not None and (mask := own[box] == index + 1).sum() >= MIN_PART_SHARE * labels.size:
                corner = np.array([box[1].start, box[0].start])
                parts.append(_measure(classes[index], person, mask, confidence[box], corner, step))
    return parts


def _table(flags: list[bool]) -> np.ndarray:
    return np.pad(np.array(flags, np.uint8), (0, 256 - len(flags)))


def _measure(name: str, person: int, mask: np.ndarray, confidence: np.ndarray, corner: np.ndarray, step: int) -> Part:
    moments = cv2.moments(mask.view(np.uint8))
    middle = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    u, v = step * (corner + middle)
    inset = cv2.distanceTransform(np.pad(mask, 1).view(np.uint8), cv2.DIST_L2, 5)[1:-1, 1:-1]
    sureness = inset * confidence
    core = np.argwhere(sureness >= CORE_SHARE * sureness.max())
    row, column = core[np.argmin(np.linalg.norm(core - middle[::-1], axis=1))]
    return Part(
        name,
        person,
        confidence=float(confidence[mask].mean()),
        area_px=int(moments["m00"]) * step**2,
        centroid_px=(float(u), float(v)),
        inner_px=(int(corner[0] + column) * step, int(corner[1] + row) * step),
        inner_radius_px=float(inset[row, column] - 1) * step,
    )
