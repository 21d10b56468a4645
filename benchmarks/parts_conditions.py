"""The parts model outside its datasets: on rendered people, and on real pictures made harder.

./run python benchmarks/parts_conditions.py DATA PEERS PLOT.png [MODEL]

The first run renders DATA/rendered_survey.
"""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import cv2
import matplotlib.pyplot as plt
import numpy as np

from scratch_sim.studio.survey import DISTANCES_M, render_survey
from upconv import Segmenter
from upconv.centroids import parts_in
from upconv.datasets import Dataset, open_dataset
from upconv.evaluation import Segment
from upconv.evaluation.pixels import PixelCounts
from upconv.peers import BodyPix
from upconv.tables import print_rows
from upconv.taxonomy import UNLABELLED
from upconv.training.augment import glare

Labelled = tuple[np.ndarray, np.ndarray]
Change = Callable[[np.ndarray, np.ndarray], Labelled]


def unchanged(rgb: np.ndarray, ids: np.ndarray) -> Labelled:
    return rgb, ids


def shaken(rgb: np.ndarray, ids: np.ndarray) -> Labelled:
    return cv2.blur(rgb, (rgb.shape[1] // 50, 1)), ids


def dazzled(rgb: np.ndarray, ids: np.ndarray) -> Labelled:
    return glare(rgb, np.array([0.5, 0.35]), 0.7), ids


def dimmed(rgb: np.ndarray, ids: np.ndarray) -> Labelled:
    noise = np.random.default_rng(0).normal(0, 3, rgb.shape)
    return (0.15 * rgb + noise).clip(0, 255).astype(np.uint8), ids


def half_hidden(rgb: np.ndarray, ids: np.ndarray) -> Labelled:
    """A grey board across the middle third of the person."""
    rows = np.flatnonzero(((ids > 0) & (ids != UNLABELLED)).any(1))
    rgb, ids, board = rgb.copy(), ids.copy(), np.array_split(rows, 3)[1]
    rgb[board], ids[board] = 110, 0
    return rgb, ids


CHANGES = {"as it is": unchanged, "blur": shaken, "glare": dazzled, "dim": dimmed, "a third hidden": half_hidden}


def main(data: Path, peers: Path, plot: Path, model: str = "parts") -> None:
    survey = data / "rendered_survey"
    conditions = render_survey(survey)
    models = {"upconv": Segmenter.load(model), "BodyPix": BodyPix(peers, None)}
    rendered = {name: open_dataset("folder", survey, name) for name in conditions}
    empty = {
        "empty wheelchair": rendered.pop("empty_wheelchair"),
        "rooms": open_dataset("houses", data / "houses", "val"),
    }
    at_distances = [scores(models, rendered.pop(f"at_{metres}_m")) for metres in DISTANCES_M]
    sitting = open_dataset("freiburg_sitting", data / "freiburg_sitting", "val")
    print_rows({"rendered": name} | scores(models, dataset) for name, dataset in rendered.items())
    print_rows({"real, Freiburg": name} | scores(models, sitting, change) for name, change in CHANGES.items())
    print_rows({"nobody": name} | false_people(models, dataset) for name, dataset in empty.items())
    print_rows({"metres": metres} | row for metres, row in zip(DISTANCES_M, at_distances, strict=True))

    _, axes = plt.subplots(figsize=(6, 3.2), layout="constrained")
    for name in models:
        axes.plot(DISTANCES_M, [row[f"{name} IoU"] for row in at_distances], "o-", label=name)
    axes.set(
        xlabel="Distance (m)", ylabel="Mean IoU of the parts (%)", ylim=(0, 100), title="Rendered people, standing"
    )
    axes.grid(alpha=0.3)
    axes.legend()
    plt.savefig(plot, dpi=110)


def scores(models: dict[str, Any], dataset: Dataset, change: Change = unchanged) -> dict[str, float | None]:
    counts = {name: PixelCounts(dataset.labels) for name in models}
    for rgb, ids in frames(dataset, change):
        for name, segment in models.items():
            counts[name].add(segment(rgb), ids)
    figures = {name: counted.scores(background_in_means=False) for name, counted in counts.items()}
    ious = {f"{name} IoU": figure["mean_iou"] for name, figure in figures.items()}
    return ious | {key: figures["upconv"][key] for key in ("side_accuracy", "calibration_error")}


def false_people(models: dict[str, Segment], dataset: Dataset) -> dict[str, int]:
    """In how many pictures a body part would be reported."""
    found = [[bool(parts_in(segment(rgb))) for segment in models.values()] for rgb, _ in frames(dataset)]
    return {"pictures": len(found)} | dict(zip(models, np.sum(found, axis=0).tolist(), strict=True))


def frames(dataset: Dataset, change: Change = unchanged) -> Iterator[Labelled]:
    """At 640 pixels wide, as from a robot's camera."""
    for frame in dataset.frames:
        rgb, ids = dataset.read(frame)
        size = 640, round(640 * rgb.shape[0] / rgb.shape[1])
        nearest = cv2.resize(ids, size, interpolation=cv2.INTER_NEAREST_EXACT)
        yield change(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), nearest)


if __name__ == "__main__":
    data, peers, plot = map(Path, sys.argv[1:4])
    main(data, peers, plot, *sys.argv[4:])
