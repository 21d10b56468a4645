"""What a replay leaves in its folder: a bag, a video, label images and centroids."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any, Self

import numpy as np
from sensor_msgs.msg import Image

from upconv.batch.results import RecordingResults, ResultPaths, json_line
from upconv.centroids import find_parts
from upconv.errors import UpconvError
from upconv.files import atomic_folder
from upconv.sources.recording import Shot
from upconv_ros.bag_writer import BagWriter
from upconv_ros.images import from_image


class Recorder:
    """Use it in a `with` block. The files appear when that ends without an error."""

    def __init__(self, out: Path, source: str, fps: float) -> None:
        bag, paths = out / "replay_bag", ResultPaths(out / "replay_labels", out / "replay.mp4", out / "replay.jsonl")
        for path in (bag, *paths.wanted()):
            if source and Path(source).resolve().is_relative_to(path.resolve()):
                raise UpconvError(f"{source}: would be replaced by the replay's results; give another out")
        self._source = source
        with ExitStack() as stack:
            bag_folder = stack.enter_context(atomic_folder(bag))
            self._results = stack.enter_context(RecordingResults(paths, fps))
            self.bag = stack.enter_context(BagWriter(bag_folder))
            self._open = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def add_frame(self, shot: Shot, classes: Sequence[str], labels: Image, confidence: Image, overlay: Image) -> None:
        ids, levels = (np.reshape(image.data, (image.height, image.width)) for image in (labels, confidence))
        parts = find_parts(ids, levels / np.float32(255), classes)
        self._results.write_labels(shot.number, ids)
        self._results.append(from_image(overlay), json_line(self._source, parts, shot.number, shot.time_ns))
