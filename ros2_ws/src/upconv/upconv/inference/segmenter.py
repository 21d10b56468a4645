"""Pictures in, classes for each pixel out."""

import math
from pathlib import Path
from typing import Self

import numpy as np

from upconv.errors import ModelError, PictureError
from upconv.inference.model_file import METADATA_KEY, ModelInfo, find_model
from upconv.inference.runtimes import Runtime, open_runtime
from upconv.inference.scaling import resize
from upconv.inference.second_look import look_again
from upconv.inference.segmentation import Segmentation


class Segmenter:
    def __init__(self, runtime: Runtime, info: ModelInfo) -> None:
        self._runtime = runtime
        self.info = info

    @classmethod
    def load(cls, name_or_path: str | Path, threads: int | None = None, device: str = "cpu") -> Self:
        """Open "parts", "road", "scene", an exported model or a checkpoint, on "cpu" (every core) or "cuda"."""
        if threads is not None and threads < 1:
            raise ModelError(f"threads must be at least 1, not {threads}")
        path = find_model(name_or_path)
        runtime = open_runtime(path, threads, device)
        return cls(runtime, ModelInfo.from_json(runtime.metadata(METADATA_KEY), path))

    @property
    def classes(self) -> tuple[str, ...]:
        """Names, by id."""
        return self.info.classes

    def __call__(self, rgb: np.ndarray) -> Segmentation:
        """Segment an H×W×3 uint8 RGB picture of any size. The first pictures take longer."""
        rgb = np.asarray(rgb)
        if rgb.dtype != np.uint8 or rgb.ndim != 3 or rgb.shape[2] != 3 or not rgb.size:
            raise PictureError(f"a picture must be H×W×3 uint8 RGB, not {rgb.dtype} of shape {rgb.shape}")
        height, width = rgb.shape[:2]
        size = self.info.size_for(width, height)
        coarse, *depth = self._runtime(resize(rgb, size)[None])
        if np.isnan(coarse[0, 0].max()):
            raise ModelError("the model's weights are damaged: it gives no probabilities")
        metres_per_pixel = depth[0][0, 0] * math.sqrt(math.prod(size) / (width * height)) if depth else None
        first = Segmentation(self.classes, coarse[0], (width, height), metres_per_pixel)
        if self.info.second_look:
            return look_again(first, size, rgb, self.info.second_look, self._runtime)
        return first
