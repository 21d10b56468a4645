"""A closer look at whatever the first one found, so that a distant person gets as many pixels as a near one.

The network sees it mirrored. The two looks then err in different ways, and their mean is better than either.
Someone who lies down is turned upright, as nearly everyone in the training pictures is.
"""

from dataclasses import replace
from functools import lru_cache

import cv2
import numpy as np

from upconv.inference.runtimes import Runtime
from upconv.inference.scaling import resize
from upconv.inference.segmentation import Segmentation, Window
from upconv.taxonomy import ids_within, mirrored

_LEAST_AREA_SHARE = 0.0025  # of the picture; a smaller fleck, once enlarged, is often taken for a limb
_SPECK_SHARE = 0.03  # of the largest thing found; smaller ones do not widen the window
_MARGIN_SHARE = 0.08  # of the longer side of what was found, all round it
_LEAST_SIDE_SHARE = 0.25  # of the picture's longer side
_MOST_STRETCH = 1.4  # a window that is more out of shape than this is padded
_LEAST_ZOOM = 1.3
_MOST_WEIGHT = 0.8
_PADDING_STEP_PX = 8
_ALONE_SHARE = 0.7  # of all that was found, for one body to decide which way is up
_LEAST_LEG_SHARE = 0.15  # of a body, for its legs to tell which way up it is


def look_again(
    first: Segmentation, first_size: tuple[int, int], rgb: np.ndarray, size: tuple[int, int], runtime: Runtime
) -> Segmentation:
    """`first` with a window over all but its background, class 0, where the network has looked at `size` pixels.

    `first` comes back as it is if that would show little more than its own `first_size` pixels did.
    """
    _, pieces, statistics, _ = cv2.connectedComponentsWithStats((first.coarse[0] < 0.5).view(np.uint8))
    areas, grid = statistics[1:, cv2.CC_STAT_AREA], np.array(pieces.shape[::-1])
    if areas.max(initial=0) < _LEAST_AREA_SHARE * pieces.size:
        return first
    boxes = statistics[1:, :4][areas >= _SPECK_SHARE * areas.max()]
    alone = areas.max() > _ALONE_SHARE * areas.sum()
    turns = _quarter_turns(first, pieces, 1 + areas.argmax()) if alone else 0
    cells = _window_cells(boxes, grid, first.size / grid, (size[0] / size[1]) ** (-1 if turns % 2 else 1))
    share = (cells[1] - cells[0]) / grid
    if not turns and (size / (share * first_size)).min() < _LEAST_ZOOM:
        return first
    (left, top), (right, bottom) = np.rint(cells * first.size / grid).astype(int)
    if left == right or top == bottom:
        return first
    closer = _look_mirrored(rgb[top:bottom, left:right], turns, size, runtime, first.classes)

    (left, top), (right, bottom) = cells
    if not turns:
        weight = min(1 / (1 + share.prod()), _MOST_WEIGHT)  # the closer it is, the more it counts
        for plane, earlier in zip(closer, first.coarse[:, top:bottom, left:right], strict=True):
            cv2.addWeighted(plane, weight, cv2.resize(earlier, plane.shape[::-1]), 1 - weight, 0, dst=plane)
    around = first.coarse.copy()  # emptied where the window covers it, so that no time goes on enlarging that twice
    covered = around[:, top + 1 : bottom - 1, left + 1 : right - 1]
    covered[0], covered[1:] = 1, 0
    return replace(first, coarse=around, window=Window(cells / grid, closer))


def _quarter_turns(first: Segmentation, pieces: np.ndarray, body: int) -> int:
    """Anticlockwise, to bring one body's head and torso above its legs."""
    # Sums, because a matrix product would wake BLAS's threads, which then spin on the network's cores.
    inside = pieces == body
    upper, legs = (cv2.moments(first.coarse[ids].sum(0) * inside) for ids in _halves(first.classes))
    if min(upper["m00"], legs["m00"]) < _LEAST_LEG_SHARE * np.count_nonzero(inside):
        return 0
    right, down = (legs[moment] / legs["m00"] - upper[moment] / upper["m00"] for moment in ("m10", "m01"))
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
    seen = _fitted(np.rot90(rgb, turns).shape[1::-1], size)
    view = cv2.flip(np.rot90(resize(rgb, (seen[1], seen[0]) if turns % 2 else seen), turns), 1)
    view = cv2.copyMakeBorder(view, 0, size[1] - seen[1], 0, size[0] - seen[0], cv2.BORDER_CONSTANT, value=(128,) * 3)
    planes = runtime(view[None])[0][0]
    columns, rows = np.maximum(np.array(planes.shape[:0:-1]) * seen // size, 1).tolist()
    unmirrored = np.empty((len(classes), rows, columns), np.float32)
    for plane, index in zip(unmirrored, _mirror_ids(classes), strict=True):
        cv2.flip(planes[index, :rows, :columns], 1, dst=plane)
    return np.ascontiguousarray(np.rot90(unmirrored, -turns, (1, 2)))


def _fitted(window: tuple[int, ...], size: tuple[int, int]) -> tuple[int, int]:
    scales = np.divide(size, window)
    steps = np.rint(np.minimum(scales, _MOST_STRETCH * scales.min()) * window / _PADDING_STEP_PX)
    width, height = (_PADDING_STEP_PX * steps.clip(min=1).astype(int)).tolist()
    return width, height


@lru_cache(8)
def _halves(classes: tuple[str, ...]) -> tuple[list[int], list[int]]:
    """The ids of the head and the torso, and those of the legs."""
    return ids_within("head", classes) + ids_within("torso", classes), ids_within("legs", classes)


@lru_cache(8)
def _mirror_ids(classes: tuple[str, ...]) -> list[int]:
    return [classes.index(mirrored(name) if mirrored(name) in classes else name) for name in classes]
