"""Where each part of each person is in a picture; for a model of other things, where each class is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from upconv.centroids.people import class_mask, separate_people
from upconv.inference.segmentation import Segmentation
from upconv.taxonomy import BACKGROUND

MAX_SIDE = 400
"""A larger picture is measured on every n-th pixel."""
MIN_PERSON_SHARE = 0.002
MIN_PART_SHARE = 0.0001
"""Smaller people and parts, as shares of the picture, are taken for stray labels."""
MIN_CONFIDENCE = 0.6
"""A body part is reported only if the model is this sure of its inner point."""
CORE_SHARE = 0.65
"""The inner point is nearest to the centroid among pixels with this share of the best distance inside × confidence⁴."""


@dataclass(frozen=True)
class Part:
    name: str
    person: int | None
    """None from a model that is not of body parts."""
    confidence: float
    area_px: int
    centroid_px: tuple[float, float]
    inner_px: tuple[int, int]
    inner_radius_px: float
    """Every pixel this close to `inner_px` has the part's label."""


def knows_people(classes: Sequence[str]) -> bool:
    return "head" in classes or "torso" in classes


def parts_in(result: Segmentation, labels: np.ndarray | None = None) -> list[Part]:
    """`find_parts` for a model's result, or for its labels with some blanked out."""
    labels, step = result.labels if labels is None else labels, _step(result.size)
    sampled = replace(result, size=labels[::step, ::step].shape[::-1]) if step > 1 else result
    return find_parts(labels, sampled.confidence, result.classes)


def find_parts(labels: np.ndarray, confidence: np.ndarray, classes: Sequence[str]) -> list[Part]:
    """Every part of every person, or else every class. Person 0 covers most pixels.

    The confidence is for every pixel, or only for those that are measured.
    """
    step = _step(labels.shape)
    confidence = confidence[::step, ::step] if confidence.shape == labels.shape else confidence
    labels = np.ascontiguousarray(labels[::step, ::step])
    size, ids = labels.size, [index for index, name in enumerate(classes) if name != BACKGROUND]
    if (box := _box(class_mask(labels, ids))) is None:
        return []
    labels, confidence, corner = np.ascontiguousarray(labels[box]), confidence[box], (box[1].start, box[0].start)
    parts = []
    for person, own in _each_person(labels, classes, size) if knows_people(classes) else [(None, labels)]:
        areas = cv2.calcHist([own], [0], None, [256], [0, 256]).ravel()
        for index in ids:
            if areas[index] >= MIN_PART_SHARE * size and (box := _box(mask := (own == index).view(np.uint8))):
                shift = np.add(corner, (box[1].start, box[0].start))
                if part := _measure(classes[index], person, mask[box], confidence[box], shift, step):
                    parts.append(part)
    return parts


def dots(parts: Sequence[Part]) -> list[tuple[str, tuple[float, float]]]:
    """What an overlay marks: the centroids of people's parts."""
    return [(part.name, part.centroid_px) for part in parts if part.person is not None]


def _step(sides: Sequence[int]) -> int:
    return math.ceil(max(sides) / MAX_SIDE)


def _box(mask: np.ndarray) -> tuple[slice, slice] | None:
    left, top, width, height = cv2.boundingRect(mask)
    return np.s_[top : top + height, left : left + width] if width else None


def _each_person(labels: np.ndarray, classes: Sequence[str], size: int) -> list[tuple[int | None, np.ndarray]]:
    """Each person's number, and the labels with 255 for all that is not theirs."""
    people = separate_people(labels, classes)
    areas = cv2.calcHist([people], [0], None, [255], [1, 256]).ravel()
    by_size = 1 + np.argsort(-areas, kind="stable")[: (areas >= MIN_PERSON_SHARE * size).sum()]
    return [(person, labels | (people != number) * np.uint8(255)) for person, number in enumerate(by_size.tolist())]


def _measure(
    name: str, person: int | None, mask: np.ndarray, confidence: np.ndarray, corner: np.ndarray, step: int
) -> Part | None:
    moments = cv2.moments(mask)
    middle = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    inset = cv2.distanceTransform(cv2.copyMakeBorder(mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT), cv2.DIST_L2, 3)[1:-1, 1:-1]
    sureness = inset * np.square(np.square(confidence))
    core = cv2.findNonZero((sureness >= CORE_SHARE * sureness.max()).view(np.uint8)).reshape(-1, 2)
    column, row = core[np.argmin(np.hypot(*(core - middle).T))].tolist()
    if person is not None and confidence[row, column] < MIN_CONFIDENCE:
        return None
    u, v = (step * (corner + middle)).tolist()
    return Part(
        name,
        person,
        confidence=cv2.mean(confidence, mask)[0],
        area_px=int(moments["m00"]) * step**2,
        centroid_px=(u, v),
        inner_px=(int(corner[0] + column) * step, int(corner[1] + row) * step),
        inner_radius_px=max(float(inset[row, column] - 1), 0) * step,
    )
