"""Voxels in OctoMap's binary format, which MoveIt reads but has no Python writer for."""

import numpy as np

_DEPTH = 16
_OCCUPIED, _BRANCH = 0b10, 0b11


def encode(centres_m: np.ndarray, voxel_m: float) -> bytes:
    """Two bytes for each inner node, depth first: two bits for each of its children. Needs at least one voxel."""
    keys = np.floor(centres_m / voxel_m).astype(np.int64) + 2 ** (_DEPTH - 1)
    bits = np.arange(_DEPTH)
    spread = (((np.arange(keys.min(), keys.max() + 1)[:, None] >> bits) & 1) << 3 * bits).sum(axis=1)
    nodes = np.unique((spread[keys - keys.min()] << np.arange(3)).sum(axis=1))  # x, y and z's bits, interleaved
    places, words = [], []
    for height in range(1, _DEPTH + 1):
        children = (_OCCUPIED if height == 1 else _BRANCH) << 2 * (nodes & 7)
        nodes, first = np.unique(nodes >> 3, return_index=True)
        words.append(np.add.reduceat(children, first))
        places.append((nodes << 3 * height) * _DEPTH + _DEPTH - height)  # a parent comes before its first child
    return np.concatenate(words)[np.argsort(np.concatenate(places))].astype("<u2").tobytes()
