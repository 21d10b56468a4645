"""How often a body part's inner point lies on the true part, and how well people are told apart.

./run python benchmarks/body_parts.py FREIBURG_FOLDER [SPLIT]
"""

import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from upconv import Segmenter
from upconv.centroids import parts_in
from upconv.datasets import open_dataset

Sample = tuple[np.ndarray, np.ndarray]
"""A picture and its true labels."""
HEAD = 1
LEAN_DEGREES = {"bodies": 0, "heads": 25}


def score_points(segmenter: Segmenter, samples: list[Sample], names: tuple[str, ...]) -> None:
    counts: Counter[str] = Counter()
    for rgb, truth in samples:
        parts = parts_in(segmenter(rgb))
        hits = [part for part in parts if truth[part.inner_px[::-1]] == names.index(part.name)]
        centroids = [truth[round(p.centroid_px[1]), round(p.centroid_px[0])] == names.index(p.name) for p in parts]
        counts.update(reported=len(parts), inner=len(hits), centroid=sum(centroids))
        counts.update(true=len(np.unique(truth)) - 1, found=len({part.name for part in hits}))
        counts.update(several=any(part.person for part in parts))
    inner, centroid = (counts[key] / counts["reported"] for key in ("inner", "centroid"))
    print(f"{counts['reported']} parts: {inner:.1%} of inner points and {centroid:.1%} of centroids are on the part")
    print(f"{counts['found'] / counts['true']:.1%} of the {counts['true']} true parts get an inner point on them")
    print(f"{counts['several']} of {len(samples)} pictures of one person gave more than one")


def touching(left: Sample, right: Sample, what: str) -> Sample:
    """Both people in one picture, pushed together until their bodies or heads overlap; and whose each pixel is."""
    height, width = left[1].shape
    size, placed = (width * 3 // 2, height), []
    for (rgb, truth), side in ((left, -1), (right, 1)):
        head = np.argwhere(truth == HEAD).mean(0)[::-1]
        move = cv2.getRotationMatrix2D(head.tolist(), side * LEAN_DEGREES[what], 1)
        move[:, 2] += (width / 2, height / 5) - head
        picture = cv2.warpAffine(rgb, move, size, borderMode=cv2.BORDER_REPLICATE)
        placed.append((picture, cv2.warpAffine(truth, move, size, flags=cv2.INTER_NEAREST)))
    first, second = (truth == HEAD if what == "heads" else truth > 0 for _, truth in placed)
    shift = next(s for s in range(width * 2 // 3, 0, -1) if (first & np.roll(second, s, 1)).sum() > 0.02 * first.sum())
    (picture, behind), (other, in_front) = placed[0], (np.roll(each, shift, 1) for each in placed[1])
    return np.where(in_front[..., None] > 0, other, picture), np.where(in_front > 0, 2, behind > 0)


def score_pairs(segmenter: Segmenter, samples: list[Sample], what: str) -> None:
    two, own, points = 0, 0, 0
    for left, right in zip(samples, reversed(samples), strict=True):
        rgb, owners = touching(left, right, what)
        parts = parts_in(segmenter(rgb))
        if len({part.person for part in parts}) == 2:
            pairs = Counter((part.person, owners[part.inner_px[::-1]]) for part in parts)
            own += max(pairs[0, 1] + pairs[1, 2], pairs[0, 2] + pairs[1, 1])
            two, points = two + 1, points + len(parts)
    print(f"{what} touching: {two} of {len(samples)} pairs gave two sets, with {own / points:.1%} on the right person")


def main(root: str, split: str = "val") -> None:
    dataset, segmenter = open_dataset("freiburg_sitting", Path(root), split), Segmenter.load("parts", threads=1)
    samples = [dataset.read(frame) for frame in dataset.frames]
    score_points(segmenter, samples, dataset.labels)
    for what in LEAN_DEGREES:
        score_pairs(segmenter, samples, what)


if __name__ == "__main__":
    main(*sys.argv[1:])
