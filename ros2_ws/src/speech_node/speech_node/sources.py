"""Sound that the node fetches for itself: from a microphone, or from a file at its natural pace."""

import time
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, repeat
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import numpy as np

from speech_node import audio
from speech_node.errors import AudioError
from speech_node.features import RATE_HZ, STEP, STEP_S

DEAD_S = 0.3
"""A microphone is dead after this long without sound that varies. A live one always has some noise."""
WARM_UP_S = 2.0
REOPEN_S = 1.0


def sound_devices() -> Any:
    """The sounddevice module. Loading it probes the sound cards, so only what needs them does."""
    try:
        import sounddevice
    except OSError as error:
        raise AudioError(f"Sound devices need PortAudio: {error}") from error
    return sounddevice


class Microphone:
    def __init__(self, device: str = "", clock: Callable[[], float] = time.monotonic) -> None:
        self._devices, self._device, self._clock = sound_devices(), device or None, clock
        self._blocks: SimpleQueue[np.ndarray] = SimpleQueue()
        self._convert, self._is_live = audio.Converter(), audio.Liveness()
        self._open()
        self._alive_until_s = clock() + WARM_UP_S

    def poll(self) -> np.ndarray | None:
        """The sound since the last call, or None while the microphone is dead."""
        now_s = self._clock()
        blocks = [self._blocks.get() for _ in range(self._blocks.qsize())]
        if live := [block for block in blocks if self._is_live(block)]:
            self._alive_until_s = now_s + DEAD_S
            return self._convert(np.concatenate(live).ravel(), self._rate_hz, live[0].shape[1])
        if now_s < self._alive_until_s:
            return np.zeros(0, np.float32)
        if now_s > self._opened_s + REOPEN_S:
            self.close()
            with suppress(AudioError):
                self._open()
        return None

    def close(self) -> None:
        self._stream.close()

    def _open(self) -> None:
        self._opened_s = self._clock()
        try:
            details = self._devices.query_devices(self._device, "input")
            self._rate_hz = int(details["default_samplerate"])
            self._stream = self._devices.InputStream(
                device=self._device,
                samplerate=self._rate_hz,
                channels=min(details["max_input_channels"], 2),
                blocksize=int(self._rate_hz * STEP_S),
                latency="low",
                callback=lambda block, *_: self._blocks.put(block.copy()),
            )
            self._stream.start()
        except (self._devices.PortAudioError, ValueError) as error:
            reason = " ".join(str(error).split())
            raise AudioError(f"No microphone ({reason}). Plug one in, or set source to topic or a file.") from error


class Playback:
    """Plays a file once, then silence."""

    def __init__(self, path: Path, clock: Callable[[], float]) -> None:
        self._file = audio.read_file(path)
        first = next(self._file, np.zeros(0, np.float32))  # so that a bad file is refused at start-up
        self._blocks = chain([first], self._file, repeat(np.zeros(STEP, np.float32)))
        self._clock = clock
        self._start_s: float | None = None
        self._played = 0

    def poll(self) -> np.ndarray:
        if self._start_s is None:
            self._start_s = self._clock()
        due = [np.zeros(0, np.float32)]
        while self._played < (self._clock() - self._start_s) * RATE_HZ and len(due) < 50:
            due.append(next(self._blocks))
            self._played += len(due[-1])
        return np.concatenate(due)

    def close(self) -> None:
        self._file.close()
