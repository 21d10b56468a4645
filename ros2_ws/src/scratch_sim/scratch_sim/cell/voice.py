"""The simulated person's voice, in a room, as a microphone hears it."""

import numpy as np

from scratch_sim.cell.acoustics import hiss, reverberate, rms, shift, spoken_span
from speech_node.features import RATE_HZ
from speech_node.speaker import speech

BLOCK_S = 0.1
_VOICES = ("slt", "rms", "awb", "kal16")
_NOISE_S = 7


class Voice:
    """The seed draws one of Flite's voices, its pitch, pace and loudness, the room's echo and its steady noise."""

    def __init__(self, seed: int) -> None:
        self._rng = rng = np.random.default_rng([seed, 4])
        self.name = str(rng.choice(_VOICES))
        self._pitch, self._pace, self._level = rng.uniform([0.9, 0.85, 0.02], [1.12, 1.15, 0.15])
        self._decay_s, self._direct_db, quieter_db = rng.uniform([0.15, 8, 15], [0.5, 20, 35])
        self._noise = hiss(_NOISE_S * RATE_HZ, rng) * np.float32(self._level * 10 ** (-quieter_db / 20))
        self._unsaid = np.zeros(0, np.float32)

    def say(self, text: str) -> float:
        """Returns the seconds until the last word ends."""
        dry = shift(speech(text, self.name, self._pace), self._pitch)
        first, last = spoken_span(dry)
        dry = np.pad(dry * (self._level / rms(dry[first:last])), (0, round(self._decay_s * RATE_HZ)))
        ends_s = (len(self._unsaid) + last) / RATE_HZ
        self._unsaid = np.append(self._unsaid, reverberate(dry, self._decay_s, self._direct_db, self._rng))
        return ends_s

    def next_block(self) -> np.ndarray:
        count = round(BLOCK_S * RATE_HZ)
        block, self._noise = self._noise[:count].copy(), np.roll(self._noise, -count)
        said, self._unsaid = self._unsaid[:count], self._unsaid[count:]
        block[: len(said)] += said
        return block
