"""The small networks that help pocketsphinx: voice detector, noise suppressor and second opinion."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from speech_node import features
from speech_node.vocabulary import PHONES
from upconv.errors import ModelError

WEIGHTS = Path(__file__).with_name("network.npz")
TALK_WEIGHTS = Path(__file__).with_name("talk.npz")
FORMAT_VERSION = 1
DILATIONS = (1, 1, 2, 2, 3, 4, 6, 12)
LOOKAHEAD_STEPS = 6
"""Phones and gains describe the sound this many steps ago. The two chances are about the present."""
OUTPUTS = (len(PHONES), features.BANDS, 1)


@dataclass(frozen=True)
class Step:
    """20 ms of sound and what the network makes of it."""

    spectra: np.ndarray
    gains: np.ndarray
    """For each band, the share of its amplitude that is the nearest voice."""
    phones: np.ndarray
    """Log probability of each of PHONES. Noise and background chatter count as silence."""
    stop: float
    """The chance that "stop" has just been said."""
    talk: float
    """The chance that anyone has just been talking, near or far, as opposed to machines and tones."""

    @property
    def voiced(self) -> bool:
        return bool(self.phones[0] < np.log(0.5))


class Stack:
    """A causal stack of dilated convolutions, which remembers the end of its last input."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as stored:
            if stored["version"] != FORMAT_VERSION:
                raise ModelError(f"{path} has format {stored['version']}, and this release reads {FORMAT_VERSION}.")
            self._layers = [
                (stored[f"weight{i}"].astype(np.float32), stored[f"bias{i}"]) for i in range(len(DILATIONS) + 2)
            ]
        width = len(self._layers[0][1])
        self._pasts = [np.zeros((2 * dilation, width), np.float32) for dilation in DILATIONS]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        (weight, bias), *blocks, last = self._layers
        hidden = inputs @ weight + bias
        for index, ((weight, bias), dilation) in enumerate(zip(blocks, DILATIONS, strict=True)):
            span = np.concatenate([self._pasts[index], hidden])
            self._pasts[index] = span[len(hidden) :]
            taps = np.concatenate([span[tap * dilation :][: len(hidden)] for tap in range(3)], axis=1)
            hidden = hidden + np.maximum(taps @ weight + bias, 0)
        return hidden @ last[0] + last[1]


class Network:
    def __init__(self) -> None:
        self._phones, self._talk = Stack(WEIGHTS), Stack(TALK_WEIGHTS)
        self._normalise = features.Normaliser()
        self._overlap: np.ndarray | None = None
        self._spectra = features.spectra(np.zeros(features.WINDOW, np.float32)).repeat(2 * LOOKAHEAD_STEPS, axis=0)

    def __call__(self, samples: np.ndarray) -> list[Step]:
        """Take a whole number of steps of sound."""
        overlap = features.WINDOW - features.HOP
        sound = np.concatenate([samples[:overlap][::-1] if self._overlap is None else self._overlap, samples])
        self._overlap = sound[-overlap:]
        spectra = features.spectra(sound)
        inputs = self._normalise(features.band_powers(spectra))
        outputs = np.hstack([self._phones(inputs), self._talk(inputs)])
        delayed = np.concatenate([self._spectra, spectra])
        self._spectra = delayed[len(spectra) :]
        phones, logits = outputs[:, : len(PHONES)], outputs[:, len(PHONES) :]
        phones = phones - np.logaddexp.reduce(phones, axis=1, keepdims=True)
        chances = np.exp(-np.logaddexp(0, -logits))
        return [Step(delayed[2 * i : 2 * i + 2], row[:-2], phones[i], *row[-2:]) for i, row in enumerate(chances)]
