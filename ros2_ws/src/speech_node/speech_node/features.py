"""From 16 kHz sound to the network's input, and from spectra back to sound. Training uses the same code."""

import numpy as np

RATE_HZ = 16000
HOP = 160
WINDOW = 3 * HOP
STEP = 2 * HOP
"""Samples in one step of the network, which reads two frames at a time."""
STEP_S = STEP / RATE_HZ
BANDS = 40

_FFT_SIZE = 512
_TAPER = np.hanning(WINDOW + 1)[:-1].astype(np.float32)
_PEAK_DECAY = 0.005  # nepers of power a frame: 2 dB a second
_RANGE = 13.0  # nepers of power below the peak that count: 56 dB
_MEAN_RATE = 0.01  # a time constant of one second
_QUIETEST_PEAK = 1e-4


def _mel_filters() -> np.ndarray:
    mels = np.log1p(np.fft.rfftfreq(_FFT_SIZE, 1 / RATE_HZ) / 700)
    centres, width = np.linspace(np.log1p(120 / 700), np.log1p(7200 / 700), BANDS, retstep=True)
    return np.maximum(1 - np.abs(mels[:, None] - centres) / width, 0).astype(np.float32)


_MEL = _mel_filters()


def spectra(samples: np.ndarray) -> np.ndarray:
    """One spectrum for each whole window."""
    windows = np.lib.stride_tricks.sliding_window_view(samples, WINDOW)[::HOP]
    return np.fft.rfft(windows * _TAPER, _FFT_SIZE)


def band_powers(frames: np.ndarray) -> np.ndarray:
    return (frames.real**2 + frames.imag**2).astype(np.float32) @ _MEL


def resynthesise(frames: np.ndarray, band_gains: np.ndarray) -> np.ndarray:
    """Overlap and add the spectra, each scaled band by band."""
    windows = np.fft.irfft(frames * (band_gains @ _MEL.T))[:, :WINDOW] * _TAPER
    hops = np.zeros((len(frames) + 2, HOP), np.float32)
    for third in range(3):
        hops[third : third + len(frames)] += windows[:, third * HOP : (third + 1) * HOP]
    return hops.ravel() * (HOP / np.square(_TAPER).sum())


class Normaliser:
    """Measures each band against the recent peak and against its own recent mean, so that gain does not matter."""

    def __init__(self) -> None:
        self._peak: np.ndarray = np.log(np.float32(_QUIETEST_PEAK))
        self._mean: np.ndarray | None = None

    def __call__(self, powers: np.ndarray) -> np.ndarray:
        """Turn (frames, ..., BANDS) powers into (frames / 2, ..., 4 * BANDS) inputs."""
        peaks = np.log(powers.max(axis=-1, keepdims=True) + _QUIETEST_PEAK)
        for frame in range(len(peaks)):
            peaks[frame] = self._peak = np.maximum(peaks[frame], self._peak - _PEAK_DECAY)
        levels = np.log(powers + np.exp(peaks - _RANGE))
        changes = np.empty_like(levels)
        mean = levels[0] if self._mean is None else self._mean
        for frame, level in enumerate(levels):
            changes[frame] = level - mean
            mean = mean + _MEAN_RATE * changes[frame]
        self._mean = mean
        both = np.concatenate([levels - peaks + _RANGE / 2, changes], axis=-1) / 3
        return np.concatenate([both[0::2], both[1::2]], axis=-1)
