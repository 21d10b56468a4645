"""The demo's microphone and window, without the simulator."""

import importlib
import sys

import numpy as np
import pytest

from scratch_sim.cell.live_voice import LiveVoice
from scratch_sim.cell.window import gazebo_window
from upconv.errors import UpconvError


def test_a_live_voice_gives_whole_blocks_and_zeros_once_the_microphone_is_dead(root, monkeypatch, tmp_path, until):
    monkeypatch.setenv("FAKE_DEVICES", str(tmp_path))
    monkeypatch.syspath_prepend(root / "tests/speech/fake_devices")
    monkeypatch.setitem(sys.modules, "sounddevice", None)  # so that the fake is forgotten afterwards
    del sys.modules["sounddevice"]
    importlib.import_module("sounddevice")
    voice = LiveVoice("")
    until(lambda: (block := voice.next_block()).any() and len(block) >= 1600)
    (tmp_path / "unplugged").touch()
    until(lambda: np.array_equal(voice.next_block(), np.zeros(1600)))
    voice.close()


def test_a_window_without_a_screen_is_refused(monkeypatch):
    monkeypatch.delenv("DISPLAY", raising=False)
    with pytest.raises(UpconvError, match="DISPLAY is not set"), gazebo_window():
        pass
