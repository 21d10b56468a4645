"""Synthetic voices, and which of them serve for training, for tuning and for the reported figures.

A voice is named ENGINE:SPEAKER:ACCENT, where the accent is one of espeak-ng's.
"""

import io
import json
import subprocess
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import soundfile
import soxr
from huggingface_hub import hf_hub_download

RATE_HZ = 16000
KOKORO = "onnx-community/Kokoro-82M-v1.0-ONNX"


def _kokoro(speakers: str) -> list[str]:
    return [f"kokoro:{name}:{'en-us' if name[0] == 'a' else 'en-gb-x-rp'}" for name in speakers.split()]


TRAIN = {
    "kokoro": _kokoro(
        "af_alloy af_aoede af_bella af_heart af_jessica af_kore af_nova af_river af_sky am_adam am_echo am_eric "
        "am_fenrir am_michael am_onyx am_puck ef_dora em_alex ff_siwis hf_alpha hf_beta hm_omega hm_psi if_sara "
        "im_nicola pf_dora jf_alpha zf_xiaoxiao " + "bf_emma bf_lily bm_george bm_fable " * 4
    ),
    "piper": [f"piper:ljspeech:{accent}" for accent in ("en-us", "en-gb-x-rp")],
    "flite": [f"flite:{name}:" for name in ("slt", "rms", "awb", "kal16")],
    "espeak": [
        f"espeak:{variant}:{accent}"
        for variant in ("m1", "m2", "m4", "m5", "m7", "f1", "f4", "f5", "klatt", "klatt3", "Annie", "Andy")
        for accent in ("en-us", "en-gb", "en-gb-x-rp", "en-gb-scotland", "en-gb-x-gbclan", "en-029")
    ],
}
TUNE = ["piper:joe:en-us", "piper:joe:en-gb-x-rp", *_kokoro("bf_alice bm_daniel"), "espeak:m6:en-gb", "espeak:f2:en-us"]
REPORT = [
    "piper:john:en-us",
    "piper:john:en-gb-x-rp",
    *_kokoro("bf_isabella bm_lewis af_sarah"),
    "espeak:m3:en-us",
    "espeak:f3:en-gb",
]


def synthesise(voice: str, text: str, work: Path, pace: float = 1.0) -> np.ndarray:
    """Return `text` as 16 kHz samples with the silence around it cut off."""
    engine, speaker, accent = voice.split(":")
    if engine == "piper":
        samples, rate_hz = _say_piper(speaker, _phonemes(text, accent), pace, work)
    elif engine == "kokoro":
        samples, rate_hz = _say_kokoro(speaker, _phonemes(text, accent), pace, work)
    else:
        command = {
            "espeak": ["espeak-ng", "-v", f"{accent}+{speaker}", "-s", str(int(160 * pace)), "--stdout", text],
            "flite": ["flite", "-voice", speaker, "--setf", f"duration_stretch={1 / pace}", "-t", text, "/dev/stdout"],
        }[engine]
        samples, rate_hz = soundfile.read(io.BytesIO(subprocess.check_output(command)), dtype="float32")
    samples = soxr.resample(samples, rate_hz, RATE_HZ)
    samples *= 0.5 / np.abs(samples).max()
    audible = np.flatnonzero(np.abs(samples) > 0.005)
    return samples[max(audible[0] - 160, 0) : audible[-1] + 160]


def _phonemes(text: str, accent: str) -> list[str]:
    return [phoneme for sentence in _phonemizer().phonemize(accent, text) for phoneme in (*sentence, " ")][:-1]


@cache
def _phonemizer() -> Any:
    from piper.phonemize_espeak import EspeakPhonemizer

    return EspeakPhonemizer()


@cache
def _model(path: str) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options)


@cache
def _piper_file(speaker: str, suffix: str, work: Path) -> str:
    name = f"en_US-{speaker}-medium.onnx{suffix}"
    if (work / name).exists():
        return str(work / name)
    return _hub_file("rhasspy/piper-voices", f"en/en_US/{speaker}/medium/{name}")


_hub_file = cache(hf_hub_download)


def _say_piper(speaker: str, phonemes: list[str], pace: float, work: Path) -> tuple[np.ndarray, int]:
    config = json.loads(Path(_piper_file(speaker, ".json", work)).read_text())
    table = config["phoneme_id_map"]
    ids = [i for phoneme in ("^", *phonemes) for i in table[phoneme] + table["_"]] + table["$"]
    scales = np.array([0.667, 1 / pace, 0.8], np.float32)
    inputs = {"input": np.array([ids]), "input_lengths": np.array([len(ids)]), "scales": scales}
    return _model(_piper_file(speaker, "", work)).run(None, inputs)[0].ravel(), config["audio"]["sample_rate"]


def _say_kokoro(speaker: str, phonemes: list[str], pace: float, work: Path) -> tuple[np.ndarray, int]:
    table = json.loads(Path(_hub_file(KOKORO, "tokenizer.json")).read_text())["model"]["vocab"]
    ids = [table[phoneme] for phoneme in phonemes if phoneme in table]
    style = np.fromfile(work / "kokoro_voices" / f"{speaker}.bin", np.float32).reshape(-1, 1, 256)[len(ids)]
    inputs = {"input_ids": np.array([[0, *ids, 0]]), "style": style, "speed": np.array([pace], np.float32)}
    return _model(_hub_file(KOKORO, "onnx/model.onnx")).run(None, inputs)[0].ravel(), 24000
