"""The node's voice and its tone."""

import io
import subprocess
from collections import deque
from contextlib import suppress
from typing import Any

import numpy as np
import soundfile
import soxr

from speech_node.errors import AudioError
from speech_node.features import RATE_HZ, STEP_S
from speech_node.sources import sound_devices

MAX_CHARACTERS = 300
"""Longer text is cut, because the node takes no orders while it speaks."""


def speech(text: str, voice: str = "kal16", pace: float = 1.0) -> np.ndarray:
    """Synthesise 16 kHz speech with Flite."""
    stretch = [] if pace == 1 else ["--setf", f"duration_stretch={1 / pace}"]
    command = ["flite", "-voice", voice, *stretch, "-t", text[:MAX_CHARACTERS], "-o", "/dev/stdout"]
    try:
        wave = subprocess.run(command, capture_output=True, check=True, timeout=5).stdout
        return soundfile.read(io.BytesIO(wave), dtype="float32")[0]
    except (OSError, ValueError, subprocess.SubprocessError, soundfile.SoundFileError) as error:
        raise AudioError(f"Cannot speak with flite: {error}") from error


def tone() -> np.ndarray:
    count = RATE_HZ // 8
    return (0.2 * np.sin(2 * np.pi * 880 * np.arange(count) / RATE_HZ) * np.hanning(count)).astype(np.float32)


class Speaker:
    """Plays sounds one after another on the default output."""

    def __init__(self) -> None:
        devices = sound_devices()
        self._blocks: deque[np.ndarray] = deque()
        try:
            self._rate_hz = int(devices.query_devices(None, "output")["default_samplerate"])
            self._block_size = int(self._rate_hz * STEP_S)
            self._stream = devices.OutputStream(
                samplerate=self._rate_hz, channels=1, blocksize=self._block_size, callback=self._fill
            )
            self._stream.start()
        except (devices.PortAudioError, ValueError) as error:
            raise AudioError(f"No speaker ({error})") from error

    @property
    def remaining_s(self) -> float:
        """The time until all that is queued has left the speaker."""
        return len(self._blocks) * STEP_S + float(self._stream.latency) if self._stream.active else 0.0

    def play(self, samples: np.ndarray) -> None:
        if self._stream.active:
            sound = soxr.resample(samples, RATE_HZ, self._rate_hz)
            self._blocks.extend(np.pad(sound, (0, -len(sound) % self._block_size)).reshape(-1, self._block_size, 1))

    def hush(self) -> None:
        self._blocks.clear()

    def close(self) -> None:
        self._stream.close()

    def _fill(self, output: np.ndarray, *_: Any) -> None:
        output.fill(0)
        with suppress(IndexError):
            output[:] = self._blocks.popleft()
