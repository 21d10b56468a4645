"""Brings sound of any rate, channel count and file format to 16 kHz mono."""

from collections.abc import Generator
from pathlib import Path

import numpy as np
import soxr

from speech_node.errors import AudioError
from speech_node.features import RATE_HZ

RATES_HZ = range(4000, 768001)
_LOUDEST = 2.0**31


class Converter:
    """Converts a stream block by block, without gaining or losing time."""

    def __init__(self) -> None:
        self._rate_hz = RATE_HZ
        self._stream: soxr.ResampleStream | None = None

    def __call__(self, interleaved: np.ndarray, rate_hz: int, channels: int) -> np.ndarray:
        if rate_hz not in RATES_HZ:
            raise AudioError(f"The sample rate is {rate_hz} Hz; it must be from {RATES_HZ[0]} to {RATES_HZ[-1]} Hz.")
        if channels < 1 or len(interleaved) % channels:
            raise AudioError(f"{len(interleaved)} samples do not divide into {channels} channels.")
        # One wild sample would deafen the level tracker for as long as it takes to decay.
        finite = np.nan_to_num(interleaved, posinf=0, neginf=0).clip(-_LOUDEST, _LOUDEST)
        mono = finite.reshape(-1, channels).mean(axis=1, dtype=np.float32)
        if rate_hz != self._rate_hz:
            self._rate_hz = rate_hz
            self._stream = None if rate_hz == RATE_HZ else soxr.ResampleStream(rate_hz, RATE_HZ, 1, quality="LQ")
        return self._stream.resample_chunk(mono) if self._stream else mono


def read_file(path: Path) -> Generator[np.ndarray, None, None]:
    """Yield a file's sound in short blocks, so that its length does not matter."""
    import av  # slow to load, and only files need it

    convert, to_float = Converter(), av.AudioResampler("flt")
    try:
        with path.open("rb") as file, av.open(file, "r", options={"protocol_whitelist": "file"}) as container:
            if not container.streams.audio:
                raise AudioError("it holds no sound.")
            for decoded in container.decode(audio=0):
                for frame in to_float.resample(decoded):
                    samples = frame.to_ndarray().ravel()
                    yield convert(samples, frame.sample_rate, len(frame.layout.channels))
    except (OSError, ValueError, av.FFmpegError, AudioError) as error:
        raise AudioError(f"Cannot read sound from {path}: {getattr(error, 'strerror', None) or error}") from error
