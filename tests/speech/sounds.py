"""Sound for the tests: recorded orders, and Flite for everything else."""

import io
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import soundfile

from speech_node.conversation import Command
from speech_node.features import RATE_HZ
from speech_node.listen import events_in
from speech_node.listener import Listener
from speech_node.vocabulary import Vocabulary

ORDERS = Path(__file__).with_name("orders")
default_vocabulary = cache(Vocabulary.load)


def recorded(name):
    return soundfile.read(ORDERS / f"{name}.ogg", dtype="float32")[0]


@cache
def spoken(text):
    wave = subprocess.check_output(["flite", "-voice", "rms", "-t", text, "-o", "/dev/stdout"])
    return soundfile.read(io.BytesIO(wave), dtype="float32")[0]


def scene(*pieces):
    """Join sounds, texts and pauses in seconds, over faint room noise."""
    sounds = [np.zeros(int(p * RATE_HZ)) if isinstance(p, float) else p for p in (0.3, *pieces, 0.8)]
    sound = np.concatenate([spoken(p) if isinstance(p, str) else p for p in sounds])
    return (sound + np.random.default_rng(0).normal(0, 0.001, len(sound))).astype(np.float32)


def new_listener(moving=False):
    listener = Listener(default_vocabulary())
    listener.moving = moving
    return listener


def events(sound, listener=None):
    return list(events_in(np.array_split(sound, len(sound) // 1600), listener or new_listener()))


def commands(sound, listener=None):
    return [event.response for event in events(sound, listener) if isinstance(event.response, Command)]
