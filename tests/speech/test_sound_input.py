"""Files, streams and the `listen` command."""

import json
import subprocess

import av
import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st
from sounds import ORDERS, commands, recorded, scene

from speech_node import audio, features
from speech_node.conversation import Command
from speech_node.errors import AudioError
from speech_node.features import RATE_HZ
from speech_node.sources import Playback


def heard_in(path):
    return commands(np.concatenate(list(audio.read_file(path))))


@pytest.mark.parametrize(
    ("name", "rate_hz", "channels", "subtype"),
    [
        ("a.wav", 48000, 2, "PCM_24"),
        ("a.wav", 8000, 1, "PCM_16"),
        ("a.wav", 96000, 10, "FLOAT"),
        ("a.flac", 44100, 6, None),
        ("a: b.mp3", 22050, 2, None),
        ("a.ogg", 48000, 1, "OPUS"),
    ],
)
def test_any_rate_channel_count_and_format_is_heard(tmp_path, name, rate_hz, channels, subtype):
    mono = soxr.resample(scene(recorded("left_hand")), RATE_HZ, rate_hz)
    soundfile.write(tmp_path / name, np.pad(mono[:, None], ((0, 0), (channels - 1, 0))), rate_hz, subtype)
    assert [c.part for c in heard_in(tmp_path / name)] == ["left_hand"]


def test_a_phones_voice_memo_is_heard(tmp_path):
    frame = av.AudioFrame.from_ndarray(scene(recorded("torso"))[None], "flt", "mono")
    frame.sample_rate = RATE_HZ
    with av.open(str(tmp_path / "memo.m4a"), "w") as container:
        stream = container.add_stream("aac", 44100)
        container.mux(stream.encode(frame) + stream.encode())
    assert heard_in(tmp_path / "memo.m4a") == [Command("scratch", "torso")]


@settings(max_examples=15)
@given(st.sampled_from([8000, 11025, 16000, 44100, 48000]), st.integers(1, 4), st.integers(300, 5000))
def test_conversion_neither_gains_nor_loses_time(rate_hz, channels, block):
    convert, blocks = audio.Converter(), 20 * rate_hz // block
    count = sum(len(convert(np.zeros(block * channels, np.float32), rate_hz, channels)) for _ in range(blocks))
    assert count / RATE_HZ == pytest.approx(blocks * block / rate_hz, abs=0.005)


def test_wild_samples_do_not_deafen_it():
    sound = scene(recorded("head"))
    sound[100:104] = np.nan, np.inf, 3e38, -1e9
    assert commands(audio.Converter()(sound, RATE_HZ, 1)) == [Command("scratch", "head")]


@pytest.mark.parametrize(("count", "rate_hz", "channels"), [(4, 0, 1), (4, 16000, 0), (5, 16000, 2)])
def test_an_impossible_block_is_refused(count, rate_hz, channels):
    with pytest.raises(AudioError):
        audio.Converter()(np.zeros(count, np.float32), rate_hz, channels)


def test_resynthesis_at_full_gain_returns_the_sound():
    sound = np.sin(np.arange(8000) * 0.3).astype(np.float32)
    spectra = features.spectra(sound)
    again = features.resynthesise(spectra, np.ones((len(spectra), features.BANDS)))
    assert again[500:7500] == pytest.approx(sound[500:7500], abs=0.01)


def test_a_file_plays_at_its_own_pace_and_then_silence():
    now_s = 5.0
    playback = Playback(ORDERS / "head.ogg", lambda: now_s)
    playback.poll()
    blocks = []
    for _ in range(40):
        now_s += 0.1
        blocks.append(playback.poll())
    sound = np.concatenate(blocks)
    assert len(sound) / RATE_HZ == pytest.approx(4, abs=0.05)
    assert sound[: len(recorded("head"))] == pytest.approx(recorded("head"), abs=1e-3)


def test_listen_prints_json_lines_and_goes_on_after_a_bad_file(tmp_path):
    (tmp_path / "notes.wav").write_text("not sound")
    (tmp_path / "empty.wav").touch()
    bad = [tmp_path / "notes.wav", tmp_path / "empty.wav", tmp_path / "absent.wav", tmp_path]
    result = subprocess.run(["listen", *bad, ORDERS / "head.ogg", ORDERS / "yes.ogg"], capture_output=True, text=True)
    assert json.loads(result.stdout) == {
        "file": str(ORDERS / "head.ogg"),
        "time_s": pytest.approx(len(recorded("head")) / RATE_HZ + 0.35, abs=0.25),
        "command": "scratch",
        "part": "head",
        "sure": True,
    }
    assert result.returncode == 1
    assert all(str(path) in line for path, line in zip(bad, result.stderr.splitlines(), strict=True))
