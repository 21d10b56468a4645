"""A closer look at whatever the first one found, so that a distant person gets as many pixels as a near one.

The network sees it mirrored. The two looks then err in different ways, and their mean is better than either.
Someone who lies down is turned upright, as nearly everyone in the training pictures is.
"""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from upconv.runtimes import Runtime
from upconv.scaling import resize
from upconv.segmentation import Segmentation, Window
from upconv.taxonomy import ids_within, mirrored

_SPECK_SHARE = 0.03  # of the largest thing found; smaller ones do not widen the window
_MARGIN_SHARE = 0.08  # of the longer side of what was found, all round it
_LEAST_SIDE_SHARE = 0.25  # of the picture's longer side
_MOST_STRETCH = 1.4  # a window that is more out of shape than this is padded
_MOST_WEIGHT = 0.8
_PADDING_STEP_PX = 8
_LEAST_LEG_SHARE = 0.15  # of a body, for its legs to tell which way up it is


def look_again(first: Segmentation, rgb: np.ndarray, size: tuple[int, int], runtime: Runtime) -> Segmentation:
    """`first` with a window over all but its background, class 0, where the network has looked at `size` pixels."""
    count, pieces, statistics, _ = cv2.connectedComponentsWithStats((first.coarse[0] < 0.5).view(np.uint8))
    if count == 1:
        return first
    areas, grid = statistics[1:, cv2.CC_STAT_AREA], np.array(pieces.shape[::-1])
    boxes = statistics[1:, :4][areas >= _SPECK_SHARE * areas.max()]
    turns = _quarter_turns(first, pieces, 1 + areas.argmax()) if areas.max() > 0.7 * areas.sum() else 0
    cells = _window_cells(boxes, grid, first.size / grid, (size[0] / size[1]) ** (-1 if turns % 2 else 1))
    (left, top), (right, bottom) = np.rint(cells * first.size / grid).astype(int)
    if left == right or top == bottom:
        return first
    closer = _look_mirrored(rgb[top:bottom, left:right], turns, size, runtime, first.classes)

    (left, top), (right, bottom) = cells
    if not turns:
        weight = min(1 / (1 + np.prod((cells[1] - cells[0]) / grid)), _MOST_WEIGHT)  # each look counts by its pixels
        for plane, earlier in zip(closer, first.coarse[:, top:bottom, left:right], strict=True):
            cv2.addWeighted(plane, weight, cv2.resize(earlier, plane.shape[::-1]), 1 - weight, 0, dst=plane)
    around = first.coarse.copy()  # emptied where the window covers it, so that no time goes on enlarging that twice
    covered = around[:, top + 1 : bottom - 1, left + 1 : right - 1]
    covered[0], covered[1:] = 1, 0
    return replace(first, coarse=around, window=Window(cells / grid, closer))


def _quarter_turns(first: Segmentation, pieces: np.ndarray, body: int) -> int:
    """Anticlockwise, to bring one body's head and torso above its legs."""
    cells = np.flatnonzero(pieces == body)
    upper, legs = _halves(first.classes) @ first.coarse.reshape(len(first.classes), -1).take(cells, 1)
    if min(upper.mean(), legs.mean()) < _LEAST_LEG_SHARE:
        return 0
    down, right = np.array(np.divmod(cells, pieces.shape[1])) @ (legs / legs.sum() - upper / upper.sum())
    return int(np.argmax([1.5 * down, -right, -down, right]))


def _window_cells(boxes: np.ndarray, grid: np.ndarray, cell_px: np.ndarray, aspect: float) -> np.ndarray:
    """[[left, top], [right, bottom]] round the boxes, as near to this width over height as the grid allows."""
    low, high = boxes[:, :2].min(0), (boxes[:, :2] + boxes[:, 2:]).max(0)
    found_px = (high - low) * cell_px
    width, height = found_px + 2 * _MARGIN_SHARE * found_px.max()
    height = max(height, width / aspect, _LEAST_SIDE_SHARE * (grid * cell_px).max())
    extent = np.minimum(np.ceil(np.array([height * aspect, height]) / cell_px), grid).astype(int)
    corner = np.clip((low + high - extent) // 2, 0, grid - extent)
    return np.array([corner, corner + extent])


def _look_mirrored(
    rgb: np.ndarray, turns: int, size: tuple[int, int], runtime: Runtime, classes: tuple[str, ...]
) -> np.ndarray:
    """Classes×h×w probabilities that cover the picture, turned and mirrored back."""
    order = -1 if turns % 2 else 1
    seen = _fitted(rgb.shape[1::-1][::order], size)
    view = cv2.flip(np.rot90(resize(rgb, seen[::order]), turns), 1)
    view = cv2.copyMakeBorder(view, 0, size[1] - seen[1], 0, size[0] - seen[0], cv2.BORDER_CONSTANT, value=(128,) * 3)
    planes = runtime(view[None])[0][0]
    columns, rows = np.maximum(np.array(planes.shape[:0:-1]) * seen // size, 1).tolist()
    return np.ascontiguousarray(np.rot90(planes[_mirror_ids(classes), :rows, columns - 1 :: -1], -turns, (1, 2)))


def _fitted(window: tuple[int, ...], size: tuple[int, int]) -> tuple[int, int]:
    scales = np.divide(size, window)
    steps = np.rint(np.minimum(scales, _MOST_STRETCH * scales.min()) * window / _PADDING_STEP_PX)
    width, height = (_PADDING_STEP_PX * steps.clip(min=1).astype(int)).tolist()
    return width, height


@lru_cache(8)
def _halves(classes: tuple[str, ...]) -> np.ndarray:
    """2×classes: 1 for the head and the torso, and 1 for the legs."""
    halves = np.zeros((2, len(classes)), np.float32)
    halves[0, ids_within("head", classes) + ids_within("torso", classes)] = halves[1, ids_within("legs", classes)] = 1
    return halves


@lru_cache(8)
def _mirror_ids(classes: tuple[str, ...]) -> list[int]:
    return [classes.index(mirrored(name) if mirrored(name) in classes else name) for name in classes]
