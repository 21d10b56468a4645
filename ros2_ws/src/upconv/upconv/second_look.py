"""A closer look at whatever the first one found, so that a distant person gets as many pixels as a near one.

The network sees it mirrored. The two looks then err in different ways, and their mean is better than either.
"""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from upconv.runtimes import Runtime
from upconv.scaling import resize
from upconv.segmentation import Segmentation, Window
from upconv.taxonomy import mirrored

_SPECK_SHARE = 0.03  # of the largest thing found; smaller ones do not widen the window
_MARGIN_SHARE = 0.12  # of the longer side of what was found, all round it
_LEAST_SIDE_SHARE = 0.25  # of the picture's longer side
_MOST_STRETCH = 1.4  # a window that is more out of shape than this is padded
_MOST_WEIGHT = 0.8
_PADDING_STEP_PX = 8


def look_again(first: Segmentation, rgb: np.ndarray, size: tuple[int, int], runtime: Runtime) -> Segmentation:
    """`first` with a window over all but its background, class 0, where the network has looked at `size` pixels."""
    grid = np.array(first.coarse.shape[:0:-1])
    if (cells := _window_cells(first.coarse[0] < 0.5, first.size / grid, size[0] / size[1])) is None:
        return first
    (left, top), (right, bottom) = np.rint(cells * first.size / grid).astype(int)
    if left == right or top == bottom:
        return first
    seen = _fitted((right - left, bottom - top), size)
    view = cv2.flip(resize(rgb[top:bottom, left:right], seen), 1)
    view = cv2.copyMakeBorder(view, 0, size[1] - seen[1], 0, size[0] - seen[0], cv2.BORDER_CONSTANT, value=(128,) * 3)
    closer = runtime(view[None])[0][0]
    columns, rows = np.maximum(np.array(closer.shape[:0:-1]) * seen // size, 1).tolist()
    closer = closer[_mirror_ids(first.classes), :rows, columns - 1 :: -1]

    (left, top), (right, bottom) = cells
    weight = min(1 / (1 + np.prod((cells[1] - cells[0]) / grid)), _MOST_WEIGHT)  # each look counts by its pixels
    for plane, earlier in zip(closer, first.coarse[:, top:bottom, left:right], strict=True):
        plane[:] = cv2.addWeighted(plane, weight, cv2.resize(earlier, (columns, rows)), 1 - weight, 0)
    around = first.coarse.copy()  # emptied where the window covers it, so that no time goes on enlarging that twice
    covered = around[:, top + 1 : bottom - 1, left + 1 : right - 1]
    covered[0], covered[1:] = 1, 0
    return replace(first, coarse=around, window=Window(cells / grid, np.ascontiguousarray(closer)))


def _window_cells(found: np.ndarray, cell_px: np.ndarray, aspect: float) -> np.ndarray | None:
    """[[left, top], [right, bottom]] round the cells found, as near to this width over height as the grid allows."""
    pieces = cv2.connectedComponentsWithStats(found.view(np.uint8))[2][1:]
    if not len(pieces):
        return None
    pieces = pieces[pieces[:, cv2.CC_STAT_AREA] >= _SPECK_SHARE * pieces[:, cv2.CC_STAT_AREA].max()]
    low, high, grid = pieces[:, :2].min(0), (pieces[:, :2] + pieces[:, 2:4]).max(0), np.array(found.shape[::-1])
    found_px = (high - low) * cell_px
    width, height = found_px + 2 * _MARGIN_SHARE * found_px.max()
    height = max(height, width / aspect, _LEAST_SIDE_SHARE * (grid * cell_px).max())
    extent = np.minimum(np.ceil(np.array([height * aspect, height]) / cell_px), grid).astype(int)
    corner = np.clip((low + high - extent) // 2, 0, grid - extent)
    return np.array([corner, corner + extent])


def _fitted(window: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
    scales = np.divide(size, window)
    steps = np.rint(np.minimum(scales, _MOST_STRETCH * scales.min()) * window / _PADDING_STEP_PX)
    width, height = (_PADDING_STEP_PX * steps.clip(min=1).astype(int)).tolist()
    return width, height


@lru_cache(8)
def _mirror_ids(classes: tuple[str, ...]) -> list[int]:
    return [classes.index(mirrored(name) if mirrored(name) in classes else name) for name in classes]
