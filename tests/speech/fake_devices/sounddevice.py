"""Stands in for a sound card whose microphone hears its speaker.

Files in the folder FAKE_DEVICES control it: `unplugged` removes the microphone and `muted` makes it give zeros.
All that the speaker plays is appended to `played` as float32.
"""

import os
import threading
import time
from collections import deque
from pathlib import Path

import numpy as np

FOLDER = Path(os.environ["FAKE_DEVICES"])
_air = deque()


class PortAudioError(Exception):
    pass


def query_devices(device, kind):
    if kind == "input" and (FOLDER / "unplugged").exists():
        raise PortAudioError("Error querying device -1")
    return {"default_samplerate": 48000.0, "max_input_channels": 2}


class _Stream:
    latency = 0.05

    def __init__(self, samplerate, channels, blocksize, callback, **_):
        self.active = False
        self._shape, self._period_s, self._callback = (blocksize, channels), blocksize / samplerate, callback

    def start(self):
        self.active = True
        threading.Thread(target=self._run, daemon=True).start()

    def close(self):
        self.active = False

    def _run(self):
        while self.active:
            self._transfer()
            time.sleep(self._period_s)


class InputStream(_Stream):
    def _transfer(self):
        if (FOLDER / "unplugged").exists():
            self.active = False
            return
        block = np.random.default_rng().normal(0, 0.001, self._shape) + (_air.popleft() if _air else 0)
        self._callback((block * (not (FOLDER / "muted").exists())).astype(np.float32))


class OutputStream(_Stream):
    def _transfer(self):
        block = np.empty(self._shape, np.float32)
        self._callback(block)
        if block.any():
            _air.append(block)
            with (FOLDER / "played").open("ab") as file:
                file.write(block.tobytes())
