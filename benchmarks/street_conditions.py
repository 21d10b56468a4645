"""The road and scene models on other cameras: real frames reshaped, and a video from another country.

./run python benchmarks/street_conditions.py DATA PEERS [MODEL ...]
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from upconv import Segmenter
from upconv.datasets import open_dataset
from upconv.evaluation import Segment
from upconv.peers import IntelAdas
from upconv.tables import print_rows
from upconv.taxonomy import UNLABELLED
from upconv.video import Video

KITTI_HEIGHT_M, KITTI_HORIZON_ROW = 1.65, 173


def lowered(picture: np.ndarray, height_m: float) -> np.ndarray:
    """Flat ground as a lower camera sees it. What stands on the ground is flattened too, which a real one would not."""
    ground = picture[KITTI_HORIZON_ROW:]
    flattened = cv2.resize(ground, None, fx=1, fy=height_m / KITTI_HEIGHT_M, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.vstack([picture[:KITTI_HORIZON_ROW], flattened])


def cut(picture: np.ndarray, aspect: float) -> np.ndarray:
    width = round(aspect * len(picture))
    return np.ascontiguousarray(picture[:, (picture.shape[1] - width) // 2 :][:, :width])


CAMERAS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "as it is": lambda picture: picture,
    "0.8 m high": partial(lowered, height_m=0.8),
    "0.4 m high": partial(lowered, height_m=0.4),
    "16:9": partial(cut, aspect=16 / 9),
    "4:3": partial(cut, aspect=4 / 3),
    "9:16": partial(cut, aspect=9 / 16),
}


def main(data: Path, peers: Path, names: list[str]) -> None:
    models: dict[str, Segment] = {name: Segmenter.load(name) for name in names} | {"Intel ADAS": IntelAdas(peers, None)}
    dataset = open_dataset("kitti_road", data / "kitti_road", "val")
    frames = [dataset.read(frame) for frame in dataset.frames]
    video = [rgb for rgb, _ in Video(data / "cameras/highway.mp4")]
    rows = []
    for camera, reshape in CAMERAS.items():
        seen = [(reshape(rgb), reshape(ids)) for rgb, ids in frames]
        rows.append({"road IoU, %": camera} | {name: road_iou(model, seen) for name, model in models.items()})
    print_rows(rows)
    print_rows([{"highway.mp4": "flicker, % of road"} | {name: flicker(each, video) for name, each in models.items()}])


def road_iou(segment: Segment, frames: list[tuple[np.ndarray, np.ndarray]]) -> float:
    both = either = 0
    for rgb, ids in frames:
        found, true, known = segment(rgb).probability("road") > 0.5, ids > 0, ids != UNLABELLED
        both, either = both + (found & true & known).sum(), either + ((found | true) & known).sum()
    return 100 * both / either


def flicker(segment: Segment, video: list[np.ndarray]) -> float:
    """Pixels that turn to or from road for one frame only, in percent of the road's area."""
    road = np.array([segment(rgb).probability("road") > 0.5 for rgb in video])
    changes = road[1:] != road[:-1]
    return float(100 * (changes[1:] & changes[:-1]).sum() / road[1:-1].sum())


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:] or ["road", "scene"])
