"""How many people a clump of body parts holds: one for each head, and one for each torso that is under no head."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

OVERLAP = 0.3
"""Two heads that touch are told apart until their circles overlap by this share of their width."""
SMALLEST = 0.5
"""A circle with less than this share of the largest one's radius is taken for a stray label."""
SMALLEST_TOUCHING = 0.65
"""Likewise within one piece, where it may be a neck or a ponytail."""
ROUNDNESS = 0.5
"""A whole head's circle covers at least this share of it."""
SHOULDER_REACH = 3.5
"""How far to the side of a head its own torso can lie, in radii of the head."""
MOST = 32


@dataclass(frozen=True, eq=False)
class Circle:
    centre: np.ndarray
    """Row and column."""
    radius: float

    def gap_to(self, other: "Circle") -> float:
        """1 for circles that just touch, and 0 for ones with the same centre."""
        return math.dist(self.centre, other.centre) / (self.radius + other.radius)

    def window(self, radii: float) -> tuple[slice, slice]:
        reach = round(radii * self.radius)
        rows, columns = (slice(max(middle - reach, 0), middle + reach + 1) for middle in self.centre)
        return rows, columns


def find_people(body: np.ndarray, head: np.ndarray, torso: np.ndarray) -> list[Circle]:
    """A circle in the head or torso of each person. The masks are uint8."""
    trunk = body & ~head
    heads: list[Circle] = []
    for circle in _largest(_circles(_mended(head), several=True)):
        # A neck, or a face below a bar across it, lies between a head and its body.
        if not any(circle.gap_to(other) < 1.25 and _in_line(circle, other, trunk) for other in heads):
            heads.append(circle)
    if not heads or cv2.connectedComponents(torso)[0] <= 2:
        return heads
    people, lines = list(heads), [(each.centre, _towards_body(each, trunk), each.radius) for each in heads]
    for circle in _largest(_circles(torso, several=False)):
        if all(_aside(circle.centre - start, down) > SHOULDER_REACH * radius for start, down, radius in lines):
            people.append(circle)
            lines.append((circle.centre, *lines[0][1:]))
    return people


def _pieces(mask: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
    """The outline of each of the largest pieces, and each of its box's pixels' distance from outside it."""
    outlines = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    pieces = []
    for outline in sorted(outlines, key=cv2.contourArea, reverse=True)[:MOST]:
        left, top, width, height = cv2.boundingRect(outline)
        filled = np.zeros((height + 2, width + 2), np.uint8)
        cv2.drawContours(filled, [outline], 0, 1, cv2.FILLED, offset=(1 - left, 1 - top))
        pieces.append((outline, cv2.distanceTransform(filled, cv2.DIST_L2, 5)[1:-1, 1:-1]))
    return pieces


def _mended(head: np.ndarray) -> np.ndarray:
    """The mask, with slivers that lie close together joined: they are a head behind something thin."""
    pieces = _pieces(head)
    slivers = [(line, inset) for line, inset in pieces if math.pi * inset.max() ** 2 < ROUNDNESS * (inset > 0).sum()]
    mended = head.copy() if slivers and len(pieces) > 1 else head
    for sliver, _ in slivers:
        for outline, _ in pieces:
            if outline is not sliver:
                hull = cv2.convexHull(np.concatenate([sliver, outline]))
                if cv2.contourArea(hull) < 1.9 * (cv2.contourArea(sliver) + cv2.contourArea(outline)):
                    cv2.fillConvexPoly(mended, hull, 1)
    return mended


def _circles(mask: np.ndarray, several: bool) -> list[Circle]:
    """The largest circle inside each piece and, if `several`, further ones that fit beside it."""
    circles = []
    for outline, inset in _pieces(mask):
        corner = np.array(cv2.boundingRect(outline)[1::-1])
        places = np.argwhere(inset >= (SMALLEST_TOUCHING if several else 1) * inset.max())
        radii = inset[places[:, 0], places[:, 1]]
        for _ in range(MOST if several else 1):
            best = np.argmax(radii)
            circles.append(Circle(corner + places[best], float(radii[best])))
            free = np.hypot(*(places - places[best]).T) >= (1 - OVERLAP) * (radii + radii[best])
            places, radii = places[free], radii[free]
            if not free.any():
                break
    return circles


def _largest(circles: list[Circle]) -> list[Circle]:
    circles = sorted(circles, key=lambda circle: -circle.radius)[:MOST]
    return [circle for circle in circles if circle.radius >= SMALLEST * circles[0].radius]


def _towards_body(head: Circle, trunk: np.ndarray) -> np.ndarray:
    """The unit vector to the middle of the body nearby; straight down if there is none."""
    rows, columns = head.window(4)
    moments = cv2.moments(trunk[rows, columns])
    if not moments["m00"]:
        return np.array([1.0, 0.0])
    offset = np.array([moments["m01"], moments["m10"]]) / moments["m00"] + (rows.start, columns.start) - head.centre
    return offset / max(np.hypot(*offset), 1e-9)


def _aside(offset: np.ndarray, direction: np.ndarray) -> float:
    return abs(offset[0] * direction[1] - offset[1] * direction[0])


def _in_line(first: Circle, second: Circle, trunk: np.ndarray) -> bool:
    offset = first.centre - second.centre
    return _aside(offset, _towards_body(second, trunk)) < 0.6 * np.hypot(*offset)
