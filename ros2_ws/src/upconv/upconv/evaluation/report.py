"""One self-contained HTML page: the scores, the confusion matrix and the worst frames."""

import base64
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from upconv.evaluation.layout import score_tables
from upconv.evaluation.pixels import PixelCounts
from upconv.files import write_text
from upconv.overlay import colour, overlay
from upconv.tables import as_text
from upconv.taxonomy import BACKGROUND, UNLABELLED

WORST_FRAMES = 8
RIGHT, MISSED, FALSE = (0, 255, 0), (255, 0, 0), (0, 0, 255)
_LONGEST_SIDE = 720


@dataclass(frozen=True)
class _Frame:
    name: str
    wrong_percent: float
    pictures: dict[str, str]
    """JPEGs in base 64, by caption."""


class Report:
    def __init__(self) -> None:
        self.counts: PixelCounts | None = None
        self._worst: list[_Frame] = []

    def consider(
        self, name: str, rgb: np.ndarray, truth: np.ndarray, predicted: np.ndarray, labels: Sequence[str]
    ) -> None:
        """Keep the frame if it is among the worst: most wrong, of the pixels that are or are called an object."""
        masks = outcomes(truth, predicted, labels)
        right, missed, false = (int(np.count_nonzero(mask)) for mask in masks)
        wrong_percent = 100 * (missed + false) / max(right + missed + false, 1)
        if len(self._worst) == WORST_FRAMES and wrong_percent <= self._worst[-1].wrong_percent:
            return
        errors = rgb.copy()
        for mask, tint in zip(masks, (RIGHT, MISSED, FALSE), strict=True):
            errors[mask] = rgb[mask] // 2 + np.array(tint, np.uint8) // 2
        views = {"errors": errors, "truth": overlay(rgb, truth, labels), "prediction": overlay(rgb, predicted, labels)}
        frame = _Frame(name, wrong_percent, {caption: _jpeg(view) for caption, view in views.items()})
        self._worst = sorted([*self._worst, frame], key=lambda frame: -frame.wrong_percent)[:WORST_FRAMES]

    def write(self, path: Path, model: str, scores: Mapping[str, Any]) -> None:
        import jinja2

        environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
        environment.filters |= {"text": as_text, "colour": colour}
        page = environment.from_string((files(__package__) / "report.html.j2").read_text("utf-8")).render(
            model=model, scores=scores, tables=score_tables(scores), worst=self._worst, **self._confusion()
        )
        write_text(path, page)

    def _confusion(self) -> dict[str, Any]:
        if not self.counts:
            return {}
        counts, labels = self.counts.confusion, self.counts.labels
        columns = [*labels, "other"] if counts[:, -1].any() else labels
        rows = {
            name: 100 * row[: len(columns)] / row.sum() for name, row in zip(labels, counts, strict=True) if row.any()
        }
        return {"columns": columns, "confusion": rows, "painted": [name for name in labels if name != BACKGROUND]}


def outcomes(truth: np.ndarray, predicted: np.ndarray, labels: Sequence[str]) -> tuple[np.ndarray, ...]:
    """Masks of the objects' pixels that are right, those that are missed, and background taken for an object."""
    background = truth == labels.index(BACKGROUND) if BACKGROUND in labels else np.zeros(truth.shape, bool)
    objects, agrees = (truth != UNLABELLED) & ~background, predicted == truth
    return objects & agrees, objects & ~agrees, background & ~agrees


def _jpeg(rgb: np.ndarray) -> str:
    scale = min(_LONGEST_SIDE / max(rgb.shape), 1)
    size = [max(round(side * scale), 1) for side in rgb.shape[1::-1]]
    bgr = cv2.cvtColor(cv2.resize(rgb, size, interpolation=cv2.INTER_AREA), cv2.COLOR_RGB2BGR)
    return base64.b64encode(cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, 85])[1]).decode()
