"""Generated textures: small tiling RGB pictures of cloth, skin, hair, floors and walls."""

import colorsys

import cv2
import numpy as np

_SIZE_PX = 128
_SKIN_TONES = np.array([[62, 40, 30], [120, 78, 52], [186, 132, 96], [226, 178, 148], [246, 212, 194]])
_HAIR_COLOURS = np.array([[18, 16, 16], [48, 32, 22], [104, 68, 38], [190, 158, 100], [130, 62, 32], [186, 186, 186]])


def colour(rng: np.random.Generator, saturation: float = 0.85, darkest: float = 0.08) -> np.ndarray:
    return 255 * np.array(
        colorsys.hsv_to_rgb(rng.random(), saturation * rng.random() ** 1.5, rng.uniform(darkest, 0.95))
    )


def patterned(rng: np.random.Generator, base: np.ndarray, chance: float) -> np.ndarray:
    """Plain or, by `chance`, striped, checked or blotched in a second colour."""
    period = 2 ** rng.integers(3, 7)
    rows, columns = np.indices((_SIZE_PX, _SIZE_PX)) % period < period * rng.uniform(0.1, 0.5)
    patterns = [rows, columns, (1.0 * rows + columns) / 2, _noise(rng, 12) > 0.4]
    pattern = patterns[rng.integers(len(patterns))] * (rng.random() < chance) * rng.uniform(0.3, 1)
    return mottled(rng, base + pattern[..., None] * (colour(rng) - base), rng.uniform(0.02, 0.1))


def skin_tone(rng: np.random.Generator) -> np.ndarray:
    position = rng.uniform(0, len(_SKIN_TONES) - 1)
    return np.array([np.interp(position, range(len(_SKIN_TONES)), channel) for channel in _SKIN_TONES.T])


def hair_colour(rng: np.random.Generator) -> np.ndarray:
    return np.asarray(rng.choice(_HAIR_COLOURS) * rng.uniform(0.8, 1.2))


def mottled(rng: np.random.Generator, base: np.ndarray, strength: float) -> np.ndarray:
    """A colour or picture with uneven brightness, like folds and grain."""
    shade = 1 + strength * (_noise(rng, 8) + _noise(rng, 48) / 2)
    return np.asarray(np.clip(base * shade[..., None], 0, 255), dtype=np.uint8)


def _noise(rng: np.random.Generator, cells: int) -> np.ndarray:
    tiled = cv2.resize(
        np.tile(rng.normal(size=(cells, cells)), (3, 3)), (3 * _SIZE_PX,) * 2, interpolation=cv2.INTER_CUBIC
    )
    return tiled[_SIZE_PX : 2 * _SIZE_PX, _SIZE_PX : 2 * _SIZE_PX]
