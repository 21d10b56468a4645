"""Rooms and their noise, for 16 kHz sound."""

import numpy as np
import soxr
from scipy import fft

from speech_node.features import RATE_HZ


def rms(samples: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(samples)))) + 1e-9


def spoken_span(samples: np.ndarray) -> tuple[int, int]:
    """First and last sample of the 10 ms frames that are within 25 dB of the loudest and clear of the noise."""
    powers = np.square(samples[: len(samples) // 160 * 160]).reshape(-1, 160).mean(axis=1)
    floor = min(8 * np.percentile(powers, 10), powers.max() / 10)
    loud = np.flatnonzero(powers >= max(powers.max() / 316, floor))
    return int(loud[0]) * 160, int(loud[-1] + 1) * 160


def shift(samples: np.ndarray, factor: float) -> np.ndarray:
    """Raise pitch, formants and pace together, as for a smaller speaker."""
    return soxr.resample(samples, RATE_HZ * factor, RATE_HZ)


def reverberate(samples: np.ndarray, decay_s: float, direct_db: float, rng: np.random.Generator) -> np.ndarray:
    """Add a room's tail that falls 60 dB in `decay_s` and holds `direct_db` less energy than the direct sound."""
    time_s = np.arange(int(decay_s * RATE_HZ)) / RATE_HZ
    response = rng.standard_normal(len(time_s)) * 1000 ** (-time_s / decay_s) * (time_s > 0.003)
    response *= 10 ** (-direct_db / 20) / np.linalg.norm(response)
    response[0] = 1
    count = fft.next_fast_len(len(samples) + len(response), real=True)  # scipy.signal is slow to import
    spectrum = fft.rfft(samples, count) * fft.rfft(response.astype(np.float32), count)
    return np.asarray(fft.irfft(spectrum, count)[: len(samples)])


def hiss(count: int, rng: np.random.Generator) -> np.ndarray:
    """Steady noise, anywhere from white to brown."""
    spectrum = np.fft.rfft(rng.standard_normal(count))
    noise = np.fft.irfft(spectrum / (np.fft.rfftfreq(count, 1 / RATE_HZ) + 30) ** rng.uniform(0, 1), count)
    return (noise / rms(noise)).astype(np.float32)
