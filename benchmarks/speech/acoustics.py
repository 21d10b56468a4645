"""Real recordings split by speaker, and generated noises."""

import zlib
from pathlib import Path

import numpy as np
import soundfile
import soxr

from scratch_sim.cell.acoustics import hiss, rms
from speech_node.features import RATE_HZ


def recordings(data: Path, folder: str, held_out: bool) -> list[np.ndarray]:
    """Half of the speakers of DATA/speech/FOLDER: those for training and tuning, or those held out for the report."""
    paths = sorted((data / "speech" / folder).iterdir())
    speakers = [path.stem.replace("-", "_").split("_")[0] for path in paths]
    chosen = [path for path, name in zip(paths, speakers, strict=True) if zlib.crc32(name.encode()) % 2 == held_out]
    return [soxr.resample(*soundfile.read(path, dtype="float32"), RATE_HZ) for path in chosen]


def excerpt(samples: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    return samples.take(np.arange(count) + rng.integers(len(samples)), mode="wrap") / rms(samples)


def babble(readers: list[np.ndarray], count: int, talkers: int, rng: np.random.Generator) -> np.ndarray:
    mixed = np.sum([excerpt(readers[i], count, rng) for i in rng.choice(len(readers), talkers, replace=False)], axis=0)
    return mixed / rms(mixed)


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
