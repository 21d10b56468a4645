"""The simulated microphone: a quiet room in which recordings are played."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from scratch_sim.noise import ROOM_SIGMA

RATE_HZ = 16_000
BLOCK_S = 0.1


class Voice:
    def __init__(self, seed: int) -> None:
        self._rng = np.random.default_rng(seed)
        self._unsaid = np.zeros(0, np.float32)

    def say(self, name: str) -> float:
        """Play a part's order, "yes" or "stop". Returns the seconds until its last word ends."""
        samples, rate_hz = soundfile.read(Path(__file__).with_name("orders") / f"{name}.ogg", dtype="float32")
        self._unsaid = np.append(self._unsaid, soxr.resample(samples, rate_hz, RATE_HZ))
        return float(np.flatnonzero(abs(self._unsaid) > 0.02)[-1] / RATE_HZ)

    def next_block(self) -> np.ndarray:
        block = self._rng.normal(0, ROOM_SIGMA, round(BLOCK_S * RATE_HZ)).astype(np.float32)
        said, self._unsaid = self._unsaid[: len(block)], self._unsaid[len(block) :]
        block[: len(said)] += said
        return block
