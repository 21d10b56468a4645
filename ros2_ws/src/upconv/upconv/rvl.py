"""RVL, the fast lossless depth code of `compressedDepth` topics (Wilson, 2017).

After the width and the height come numbers of variable length, three bits to a nibble. They give, over and over,
a count of zeros, a count of other pixels, and for each of those its difference from the last.
"""

import struct

import numpy as np

from upconv.errors import PictureError
from upconv.pictures import check_size

_SIZE = struct.Struct("<II")
_LONGEST_NUMBER = 10
"""In nibbles."""


def decode_rvl(data: bytes) -> np.ndarray:
    """H×W uint16."""
    if len(data) < _SIZE.size + 4:
        raise PictureError("the RVL data is cut off")
    width, height = _SIZE.unpack_from(data)
    check_size("the RVL data", width, height)
    numbers = _numbers(np.frombuffer(data, "<u4", (len(data) - _SIZE.size) // 4, _SIZE.size))

    counts_at, place, filled, listed = [], 0, 0, numbers.data
    while filled < width * height and place + 1 < len(listed):
        counts_at += [place, place + 1]
        filled += listed[place] + listed[place + 1]
        place += 2 + listed[place + 1]
    if not 0 < filled == width * height or place > len(listed):
        raise PictureError(f"the RVL data does not make a {width}×{height} image")

    folded = np.delete(numbers[:place], counts_at)
    known = np.tile([False, True], len(counts_at) // 2).repeat(numbers[counts_at])
    pixels = np.zeros(width * height, np.uint16)
    pixels[known] = np.cumsum((folded >> 1) ^ -(folded & 1), dtype=np.uint16)  # the lowest bit is the sign
    return pixels.reshape(height, width)


def _numbers(words: np.ndarray) -> np.ndarray:
    """A word's highest nibble comes first, a number's lowest bits do, and a nibble's top bit says that more follow."""
    octets = words.astype(">u4").view(np.uint8)
    nibbles = np.stack([octets >> 4, octets & 15], axis=1).ravel()
    ends = np.flatnonzero(nibbles < 8)
    lengths = np.diff(ends, prepend=-1)
    numbers, longer = nibbles[ends].astype(np.int32), np.flatnonzero(lengths > 1)
    for back in range(1, _LONGEST_NUMBER):
        numbers[longer] = numbers[longer] << 3 | nibbles[ends[longer] - back] & 7
        longer = longer[lengths[longer] > back + 1]
    return numbers
