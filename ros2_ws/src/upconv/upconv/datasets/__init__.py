"""Labelled datasets in their published layouts. A reader is a function of the root folder and the split."""

from pathlib import Path

from upconv.datasets.base import Dataset, Frame
from upconv.datasets.cityscapes import cityscapes, cityscapes_coarse, kitti_semantics
from upconv.datasets.folder import folder
from upconv.datasets.houses import houses
from upconv.datasets.leeds_sports import lsp_extended
from upconv.datasets.pascal_part import pascal_part, pascal_part_4, pascal_person_part
from upconv.datasets.people import freiburg_sitting
from upconv.datasets.roads import camvid, kitti_road
from upconv.errors import DatasetError

__all__ = ["READERS", "Dataset", "Frame", "open_dataset"]

READERS = {
    reader.__name__: reader
    for reader in (
        *(camvid, cityscapes, cityscapes_coarse, folder, freiburg_sitting, houses),
        *(kitti_road, kitti_semantics, lsp_extended, pascal_part, pascal_part_4, pascal_person_part),
    )
}


def open_dataset(name: str, root: Path, split: str) -> Dataset:
    if name not in READERS:
        raise DatasetError(f"no dataset '{name}': choose from {', '.join(READERS)}")
    return READERS[name](root, split)
