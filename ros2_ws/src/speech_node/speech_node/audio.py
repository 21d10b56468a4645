"""Brings sound of any rate, channel count and file format to 16 kHz mono."""

from collections.abc import Generator
from itertools import chain
from pathlib import Path

import av
import numpy as np

from speech_node.errors import AudioError
from speech_node.features import RATE_HZ

RATES_HZ = range(4000, 768001)
_LOUDEST = 2.0**15  # some drivers put 16-bit values in floats without scaling them


class Converter:
    """Converts a stream block by block, without gaining or losing time.

    FFmpeg's resampler holds back 2 ms at most. soxr's holds up to 60 ms, which "stop" cannot spare.
    """

    def __init__(self) -> None:
        self._rate_hz = 0

    def __call__(self, interleaved: np.ndarray, rate_hz: int, channels: int) -> np.ndarray:
        if rate_hz not in RATES_HZ:
            raise AudioError(f"The sample rate is {rate_hz} Hz; it must be from {RATES_HZ[0]} to {RATES_HZ[-1]} Hz.")
        if channels < 1 or len(interleaved) % channels:
            raise AudioError(f"{len(interleaved)} samples do not divide into {channels} channels.")
        # A corrupt sample would deafen the level tracker for as long as its peak takes to decay.
        finite = np.where(np.abs(interleaved) <= _LOUDEST, interleaved, 0)
        mono = finite.reshape(-1, channels).mean(axis=1, dtype=np.float32)
        if rate_hz != self._rate_hz:
            self._rate_hz, self._resampler = rate_hz, av.AudioResampler("flt", "mono", RATE_HZ)
        if not len(mono):
            return mono
        frame = av.AudioFrame.from_ndarray(mono[None], "flt", "mono")
        frame.sample_rate = rate_hz
        return np.concatenate([mono[:0], *(out.to_ndarray()[0] for out in self._resampler.resample(frame))])


class Liveness:
    """A live microphone is noisy, so a block that is constant, repeats the last or holds NaN shows no life."""

    def __init__(self) -> None:
        self._last = np.zeros(0, np.float32)

    def __call__(self, block: np.ndarray) -> bool:
        """`block` has a row for each moment and a column for each channel."""
        last, self._last = self._last, block
        return bool(block.size and (np.ptp(block, axis=0) > 0).any()) and not np.array_equal(block, last)


def read_file(path: Path, block_samples: int = 512) -> Generator[np.ndarray, None, None]:
    """Yield a file's sound in blocks of so many of its own samples, so that its length does not matter."""
    convert, to_float = Converter(), av.AudioResampler("flt", frame_size=block_samples)
    try:
        with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "file"}) as container:
            if not container.streams.audio:
                raise AudioError("it holds no sound.")
            for decoded in chain(container.decode(audio=0), [None]):  # None brings out the last, short block
                for frame in to_float.resample(decoded):
                    samples = frame.to_ndarray().ravel()
                    yield convert(samples, frame.sample_rate, len(frame.layout.channels))
    except (OSError, ValueError, av.FFmpegError, AudioError) as error:
        raise AudioError(f"Cannot read sound from {path}: {getattr(error, 'strerror', None) or error}") from error
