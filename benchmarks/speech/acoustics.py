"""Real recordings split by speaker, and generated rooms and noises."""

import zlib
from pathlib import Path

import numpy as np
import soundfile
import soxr
from scipy.signal import fftconvolve

from speech_node.features import RATE_HZ


def recordings(data: Path, folder: str, held_out: bool) -> list[np.ndarray]:
    """Half of the speakers of DATA/speech/FOLDER: those for training and tuning, or those held out for the report."""
    paths = sorted((data / "speech" / folder).iterdir())
    speakers = [path.stem.replace("-", "_").split("_")[0] for path in paths]
    chosen = [path for path, name in zip(paths, speakers, strict=True) if zlib.crc32(name.encode()) % 2 == held_out]
    return [soxr.resample(*soundfile.read(path, dtype="float32"), RATE_HZ) for path in chosen]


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
    return fftconvolve(samples, response.astype(np.float32))[: len(samples)]


def excerpt(samples: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    return samples.take(np.arange(count) + rng.integers(len(samples)), mode="wrap") / rms(samples)


def babble(readers: list[np.ndarray], count: int, talkers: int, rng: np.random.Generator) -> np.ndarray:
    mixed = np.sum([excerpt(readers[i], count, rng) for i in rng.choice(len(readers), talkers, replace=False)], axis=0)
    return mixed / rms(mixed)


def hiss(count: int, rng: np.random.Generator) -> np.ndarray:
    """Steady noise, anywhere from white to brown."""
    spectrum = np.fft.rfft(rng.standard_normal(count))
    noise = np.fft.irfft(spectrum / (np.fft.rfftfreq(count, 1 / RATE_HZ) + 30) ** rng.uniform(0, 1), count)
    return (noise / rms(noise)).astype(np.float32)


def motor(count: int, rng: np.random.Generator) -> np.ndarray:
    """A geared motor that starts, changes speed and rests: harmonics, a whine and bearing noise."""
    knots = np.cumsum(rng.uniform(0.1, 2.0, count // 1600 + 2)) * RATE_HZ
    speed = np.interp(np.arange(count), knots, rng.uniform(0.3, 1, len(knots)) * (rng.random(len(knots)) > 0.25))
    pitch = speed if rng.random() < 0.6 else 1 + rng.uniform(0, 0.1) * speed
    turns = np.cumsum(pitch * np.exp(rng.uniform(np.log(50), np.log(700)))) / RATE_HZ
    orders = np.append(np.arange(1, rng.integers(2, 12)), rng.integers(8, 30))
    cycle = (
        rng.random(len(orders))
        / orders ** rng.uniform(0, 1)
        @ np.sin(orders[:, None] * np.linspace(0, 2 * np.pi, 4096))
    )
    whine = cycle[(turns % 1 * 4095).astype(int)] / rms(cycle)
    noise = (whine + rng.uniform(0.02, 1) * hiss(count, rng)) * (speed + 0.02)
    return (noise / rms(noise)).astype(np.float32)


def beeps_and_knocks(count: int, rng: np.random.Generator) -> np.ndarray:
    """Tones, clicks and clatter, with quiet between."""
    noise = 0.003 * hiss(count, rng)
    for start in rng.integers(count, size=count // 10000 + 1):
        time_s = np.arange(int(rng.uniform(0.05, 0.6) * RATE_HZ)) / RATE_HZ
        tones = np.sin(2 * np.pi * np.exp(rng.uniform(5.3, 8.5, (rng.integers(1, 4), 1))) * time_s).sum(axis=0)
        fading = np.exp(-time_s / rng.uniform(0.003, 0.1))
        burst = hiss(len(time_s), rng)
        event = [tones, tones * fading, burst * fading, burst * np.hanning(len(burst))][rng.integers(4)]
        noise[start : start + len(event)] += (rng.uniform(0.05, 1) * event)[: count - start]
    return noise / rms(noise)
