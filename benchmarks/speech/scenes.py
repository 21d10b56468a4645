"""Endless training scenes: aligned speech, cut up, warped and mixed with noise as band powers."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import acoustics
import alignment
import numpy as np

from scratch_sim.cell.acoustics import hiss, reverberate, shift
from speech_node import features
from speech_node.features import BANDS, RATE_HZ
from speech_node.vocabulary import PHONES

FRAMES = 400
SOURCES = {
    "kokoro": (0.32, 8),
    "piper": (0.17, 3),
    "flite": (0.10, 2),
    "espeak": (0.14, 3),
    "read": (0.15, 8),
    "commands": (0.12, 12),
}
"""For each source: its share of the scenes, and how many versions of each clip are made in other rooms and sizes."""
STOP_WINDOW = (-4, 14)
"""The frames, from the end of the vowel, in which "stop" must be reported."""
UNSCORED = -1


@dataclass(frozen=True)
class Take:
    """A clip in one room: band powers with and without the room, labels (phone, stop), and where words begin."""

    wet: np.ndarray
    dry: np.ndarray
    labels: np.ndarray
    cuts: np.ndarray


def _powers(samples: np.ndarray) -> np.ndarray:
    return features.band_powers(features.spectra(samples.astype(np.float32)))


def _stop_labels(clip: alignment.Aligned) -> np.ndarray:
    stops = np.zeros_like(clip.phones)
    for word, start, end in clip.words:
        if word.startswith("stop"):
            vowel = start + np.flatnonzero(np.isin(clip.phones[start:end], [PHONES.index("AA"), PHONES.index("AO")]))
            stops[vowel[0] : end + 40] = UNSCORED
            stops[vowel[-1] + STOP_WINDOW[0] : vowel[-1] + STOP_WINDOW[1]] = 1
    return stops


def _talk_labels(phones: np.ndarray, babble_share: float) -> np.ndarray:
    """1 where anyone, near or far, has just been talking, and 0 where no one has."""

    def recently(frames: int) -> np.ndarray:
        return np.convolve(phones > 0, np.ones(frames))[: len(phones)]

    talk = (recently(35) >= 14) | ((babble_share > 0.7) & (np.arange(len(phones)) > 20))
    return np.where(talk, 1, np.where((recently(80) == 0) & (babble_share == 0), 0, UNSCORED))


def _take(clip: alignment.Aligned, rng: np.random.Generator) -> Take:
    factor = np.exp(rng.uniform(-0.17, 0.2))
    dry = np.pad(shift(clip.samples, factor), (0, RATE_HZ // 4))
    wet = reverberate(dry, rng.uniform(0.15, 0.8), rng.uniform(-3, 15), rng) if rng.random() < 0.55 else dry
    wet_powers, dry_powers = _powers(wet), _powers(dry)
    labels = np.pad(np.stack([clip.phones, _stop_labels(clip)], axis=1), ((0, 1), (0, 0)))
    labels = labels[np.minimum(np.arange(len(wet_powers)) * factor, len(labels) - 1).astype(int)]
    level = wet_powers[labels[:, 0] > 0].sum(axis=1).mean()
    cuts = np.array([0, *(start / factor for _, start, _ in clip.words[1:]), len(labels)], int)
    return Take(wet_powers / level, dry_powers / level, labels, cuts)


class Scenes:
    def __init__(self, work: Path, data: Path, rng: np.random.Generator, mostly_noise: bool = False) -> None:
        """With `mostly_noise`, half of the scenes have no speaker, and noise is more varied than speech."""
        self._rng, self._mostly_noise = rng, mostly_noise
        clips = alignment.training_clips(work, data)
        self._takes: dict[str, list[Take]] = defaultdict(list)
        for clip in clips:
            versions = SOURCES[clip.source][1] // (3 if mostly_noise else 1) or 1
            self._takes[clip.source] += [_take(clip, rng) for _ in range(versions)]
        readers = [clip.samples for clip in clips if clip.source == "read"]
        readers += [clip.samples for clip in clips if clip.source != "commands"][::80]
        rooms = acoustics.recordings(data, "commands/background", held_out=False)
        count = 8 * RATE_HZ
        self._babble = [
            _powers(shift(acoustics.babble(readers, count, rng.integers(3, 9), rng), rng.uniform(0.9, 1.1)))
            for _ in range(150 if mostly_noise else 500)
        ]
        kinds = (hiss, acoustics.motor, acoustics.motor, acoustics.beeps_and_knocks)
        noises = [kind(count, rng) for kind in kinds * (500 if mostly_noise else 120)]
        noises += [acoustics.excerpt(shift(room, rng.uniform(0.6, 1.5)), count, rng) for room in rooms * 20]
        self._noises = [_powers(noise) for noise in noises]

    def batch(self, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Inputs, gains and labels, each shaped (steps, size, ...)."""
        heard, wanted, labels = (np.stack(x, axis=1) for x in zip(*(self._scene() for _ in range(size)), strict=True))
        gains = np.sqrt(np.minimum((wanted[0::2] + wanted[1::2]) / (heard[0::2] + heard[1::2] + 1e-20), 1))
        return features.Normaliser()(heard), gains, labels[1::2]

    def _speech(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Whole clips, or runs of words from several, so that the network learns sounds and not the grammar."""
        rng = self._rng
        wet, dry = np.zeros((2, FRAMES, BANDS), np.float32)
        labels = np.zeros((FRAMES, 2), np.int64)
        takes = self._takes[rng.choice(list(SOURCES), p=[share for share, _ in SOURCES.values()])]
        spliced, pace = rng.random() < 0.5, np.exp(rng.uniform(-0.3, 0.25))
        at = FRAMES if rng.random() < (0.5 if self._mostly_noise else 0.07) else int(rng.uniform(0, 1) ** 2 * 150)
        while at < FRAMES:
            take = takes[rng.integers(len(takes))]
            first = rng.integers(len(take.cuts) - 1) if spliced or len(take.cuts) > 15 else 0
            last = min(first + (rng.integers(1, 4) if spliced else 15), len(take.cuts) - 1)
            frames = np.arange(take.cuts[first], take.cuts[last] - 0.5, pace).astype(int)[: FRAMES - at]
            span, gain = slice(at, at + len(frames)), np.exp(rng.normal(0, 0.4))
            wet[span], dry[span], labels[span] = take.wet[frames] * gain, take.dry[frames] * gain, take.labels[frames]
            at = span.stop + (0 if spliced and rng.random() < 0.7 else rng.integers(70))
        return wet, dry, labels

    def _noise(self, bank: list[np.ndarray], snr_db: float) -> np.ndarray:
        noise = bank[self._rng.integers(len(bank))]
        start = self._rng.integers(len(noise) - FRAMES)
        return noise[start : start + FRAMES] * np.float32(10 ** (-snr_db / 10) / (noise.mean() * BANDS))

    def _colour(self, spread: float) -> np.ndarray:
        knots = self._rng.normal(0, spread, 7)
        return np.exp(np.interp(np.arange(BANDS), np.linspace(0, BANDS, 7), knots)).astype(np.float32)

    def _scene(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        rng = self._rng
        wet, dry, labels = self._speech()
        bands = np.arange(BANDS)
        warped = bands + np.interp(bands, [0, 8, 18, 28, BANDS], rng.normal(0, [0.3, 0.6, 0.7, 0.7, 0.7]))
        voice = np.maximum(1 - np.abs(bands[:, None] - warped.clip(0, BANDS - 1)), 0).astype(np.float32)
        voice *= self._colour(0.6)
        wet, dry = wet @ voice, dry @ voice
        noise = np.zeros_like(wet)
        if rng.random() < (0.2 if self._mostly_noise else 0.45):
            noise += self._noise(self._babble, rng.uniform(5, 20))
        babble_power = noise.sum()
        for chance in (0.9, 0.4) if self._mostly_noise else (0.6,):
            if rng.random() < chance:
                noise += self._noise(self._noises, rng.uniform(0 if self._mostly_noise else 3, 45)) * self._colour(0.7)
        labels = np.column_stack([labels, _talk_labels(labels[:, 0], babble_power / (noise.sum() + 1e-9))])
        if rng.random() < 0.1:
            noise[: rng.integers(100)] = 0
        phase = rng.random(wet.shape, np.float32) - 0.5
        microphone = self._colour(0.6) * np.float32(10 ** rng.uniform(-1.5, 3))
        if rng.random() < 0.15:
            microphone[rng.integers(29, BANDS) :] *= 1e-5  # a telephone's or a headset's bandwidth
        if rng.random() < 0.3:
            microphone[rng.integers(BANDS) :][: rng.integers(1, 5)] *= 0.03
        return (wet + noise + 2 * phase * np.sqrt(wet * noise)) * microphone, dry * microphone, labels
