"""The most probable class at each pixel, from probabilities on a coarse grid that are enlarged bilinearly.

A *patch* is the pixels between the centres of four neighbouring cells, its corners. A class that wins at all four
corners wins throughout, so only the few patches on a boundary are interpolated, for the classes that may win there.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

_PIXELS_AT_ONCE = 2**16  # keeps the arrays in the processor's cache
_FEWEST_PATCHES_AT_ONCE = 64


def labels(coarse: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """H×W uint8 ids from classes×h×w float32 probabilities, for a picture of this width and height."""
    winners = _coarse_winners(coarse)
    down, across = _axes(coarse, size)
    ids = winners[:-1, :-1].repeat(across.counts, 1).repeat(down.counts, 0)
    for pixels, best in _boundary_winners(coarse, winners, size):
        ids.ravel()[pixels] = _id_of(best)
    return ids


def confidence(coarse: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """H×W float32: the probability of each pixel's most probable class."""
    probability = cv2.resize(coarse.max(0), size)
    for pixels, best in _boundary_winners(coarse, _coarse_winners(coarse), size):
        probability.ravel()[pixels] = (best & ~255).view(np.float32)
    return probability


@dataclass(frozen=True)
class _Axis:
    """Where the patches lie along one side. There is one more than there are cells, as each border has half of one."""

    counts: np.ndarray
    """The number of pixels in each patch."""
    pixels: np.ndarray
    """Most pixels × patches. A patch with fewer repeats its last."""
    shares: np.ndarray
    """For each of those, the weight of the patch's second cell."""
    cells: np.ndarray
    """2 × patches: the cells at its ends."""


@lru_cache(16)
def _axis(cells: int, pixels: int) -> _Axis:
    position = (np.arange(pixels) + 0.5) * cells / pixels + 0.5
    counts = np.bincount(position.astype(int), minlength=cells + 1)
    ends = counts.cumsum()
    table = np.minimum(ends - counts + np.arange(counts.max())[:, None], ends - 1)
    neighbours = np.clip(np.arange(cells + 1) + np.array([[-1], [0]]), 0, cells - 1)
    return _Axis(counts, table, (position % 1).astype(np.float32)[table], neighbours)


def _axes(coarse: np.ndarray, size: tuple[int, int]) -> tuple[_Axis, _Axis]:
    return _axis(coarse.shape[1], size[1]), _axis(coarse.shape[2], size[0])


def _tagged(probability: np.ndarray, ids: np.ndarray, in_place: bool = False) -> np.ndarray:
    """Positive floats sort as their bits do. With its class in the last byte, the largest also says whose it is."""
    bits = probability.view(np.int32)
    tagged = np.bitwise_or(bits, 255, out=bits if in_place else None)
    tagged -= ids  # so that the lowest id wins a tie
    return tagged


def _id_of(tagged: np.ndarray) -> np.ndarray:
    return ~tagged.astype(np.uint8)


def _coarse_winners(coarse: np.ndarray) -> np.ndarray:
    """The id that wins in each cell, with the border cells repeated."""
    ranks = np.arange(255, 255 - len(coarse), -1, dtype=np.uint8)[:, None, None]
    winners = ~((coarse == coarse.max(0)).view(np.uint8) * ranks).max(0)
    return cv2.copyMakeBorder(winners, 1, 1, 1, 1, cv2.BORDER_REPLICATE)


def _boundary_winners(
    coarse: np.ndarray, winners: np.ndarray, size: tuple[int, int]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For some boundary patches at a time: their pixels' flat indices, and each one's tagged best probability."""
    down, across = _axes(coarse, size)
    first = winners[:-1, :-1]
    mixed = (first != winners[1:, :-1]) | (first != winners[:-1, 1:]) | (first != winners[1:, 1:])
    mixed[down.counts == 0] = mixed[:, across.counts == 0] = False
    patches = np.flatnonzero(mixed)
    step = max(_PIXELS_AT_ONCE // (len(down.pixels) * len(across.pixels)), _FEWEST_PATCHES_AT_ONCE)
    for start in range(0, len(patches), step):
        rows, columns = np.divmod(patches[start : start + step], mixed.shape[1])
        cells = down.cells.take(rows, 1)[:, None] * coarse.shape[2] + across.cells.take(columns, 1)
        corners = coarse.reshape(len(coarse), -1).take(cells, 1)
        order, contenders = _contenders(corners)
        rows, columns = rows[order], columns[order]
        best = _best(corners, order, contenders, down.shares.take(rows, 1), across.shares.take(columns, 1))
        yield down.pixels.take(rows, 1)[:, None] * size[0] + across.pixels.take(columns, 1), best


def _contenders(corners: np.ndarray) -> tuple[np.ndarray, list[np.ndarray]]:
    """From classes×2×2×patches: the patches, those with most contenders first, and then each one's first, second…"""
    corners = corners.reshape(len(corners), 4, -1)
    # The winner has at least an even share, and at least what some class has all over the patch.
    contends = corners.max(1) >= np.maximum(corners.min(1).max(0), 0.99 / len(corners))
    counts = contends.sum(0, dtype=np.uint8)
    order = np.argsort(~counts, kind="stable")
    counts = counts[order]
    ids = (np.flatnonzero(contends.T[order]) % len(corners)).astype(np.int32)
    firsts = counts.cumsum(dtype=int) - counts
    return order, [ids[firsts[counts > rank] + rank] for rank in range(counts[0])]


def _best(
    corners: np.ndarray, order: np.ndarray, contenders: list[np.ndarray], down: np.ndarray, across: np.ndarray
) -> np.ndarray:
    """Rows×columns×patches. Patches come last because NumPy is quick only along a long last axis."""
    best = np.zeros((len(down), len(across), len(order)), np.int32)
    each_corner = np.arange(4).reshape(2, 2, 1) * len(order)
    for ids in contenders:
        count = len(ids)
        left, right = corners.take(ids * corners[0].size + order[:count] + each_corner).transpose(1, 0, 2)[:, :, None]
        top, bottom = left + (right - left) * across[:, :count]
        probability = (bottom - top) * down[:, None, :count]
        probability += top
        np.maximum(best[..., :count], _tagged(probability, ids, in_place=True), out=best[..., :count])
    return best
