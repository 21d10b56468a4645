"""What `upconv segment` and the replay write for a recording: label images, an overlay video and JSON lines."""

import json
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from upconv.centroids import Part
from upconv.files import atomic, atomic_folder
from upconv.pictures import write_picture
from upconv.video import VideoWriter

FORMAT_VERSION = 1


@dataclass(frozen=True)
class ResultPaths:
    labels: Path
    overlay: Path | None
    """None where it is not wanted; likewise the next."""
    centroids: Path | None

    def wanted(self) -> list[Path]:
        return [path for path in (self.labels, self.overlay, self.centroids) if path]


def json_line(source: object, parts: Sequence[Part], frame: int = 0, time_ns: int | None = None) -> str:
    entries = [
        {
            "name": part.name,
            "person": part.person,
            "confidence": round(part.confidence, 3),
            "area_px": part.area_px,
            "centroid_px": [round(value, 2) for value in part.centroid_px],
            "inner_px": part.inner_px,
        }
        for part in parts
    ]
    time_s = None if time_ns is None else round(time_ns / 1e9, 6)
    line = {"format_version": FORMAT_VERSION, "source": str(source), "frame": frame, "time_s": time_s, "parts": entries}
    return json.dumps(line) + "\n"


class RecordingResults:
    """Use it in a `with` block. The files appear when that ends without an error."""

    def __init__(self, paths: ResultPaths, fps: float) -> None:
        with ExitStack() as stack:
            # They close in reverse, so a video that cannot be finished stops the others too.
            self._labels = stack.enter_context(atomic_folder(paths.labels, replacing="[0-9]" * 6 + ".png"))
            self._labels.mkdir()
            lines_path = paths.centroids and stack.enter_context(atomic(paths.centroids))
            self._video = paths.overlay and stack.enter_context(VideoWriter(paths.overlay, fps, quick=True))
            self._lines = lines_path and stack.enter_context(lines_path.open("w", buffering=1, encoding="utf-8"))
            self._open = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def write_labels(self, number: int, labels: np.ndarray) -> None:
        """Any thread may call this, in any order."""
        write_picture(self._labels / f"{number:06d}.png", labels)

    def append(self, overlay: np.ndarray | None, line: str) -> None:
        if self._video and overlay is not None:
            self._video.write(overlay)
        if self._lines:
            self._lines.write(line)
