"""How often a body part's inner point lies on the true part, and how often one person is reported as several.

./run python benchmarks/body_parts.py FREIBURG_FOLDER [SPLIT]
"""

import sys
from pathlib import Path

from part_seg_node.parts import find_parts
from upconv import Segmenter
from upconv.datasets import open_dataset


def main(root: str, split: str = "val") -> None:
    dataset, segmenter = open_dataset("freiburg_sitting", Path(root), split), Segmenter.load("parts", threads=1)
    inner = centroid = count = several = 0
    for frame in dataset.frames:
        rgb, truth = dataset.read(frame)
        result = segmenter(rgb)
        parts = find_parts(result.labels, result.confidence, result.classes)
        several += any(part.person for part in parts)
        for part in parts:
            true_part = truth == dataset.labels.index(part.name)
            count += 1
            inner += true_part[part.inner_px[::-1]]
            centroid += true_part[round(part.centroid_px[1]), round(part.centroid_px[0])]
    print(f"{count} parts: {inner / count:.1%} of inner points and {centroid / count:.1%} of centroids are on the part")
    print(f"{several} of {len(dataset.frames)} pictures of one person gave more than one")


if __name__ == "__main__":
    main(*sys.argv[1:])
