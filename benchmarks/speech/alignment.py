"""Phone labels for the training clips, made by pocketsphinx's forced alignment."""

import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import acoustics
import corpus
import numpy as np
import pocketsphinx

from speech_node.features import HOP, RATE_HZ
from speech_node.vocabulary import PHONES, Vocabulary


@dataclass(frozen=True)
class Aligned:
    """A clip with a phone for every 10 ms, and its words as (word, first frame, end frame)."""

    source: str
    samples: np.ndarray
    phones: np.ndarray
    words: list[tuple[str, int, int]]


def training_clips(work: Path, data: Path) -> list[Aligned]:
    """Align the synthetic training set and the training half of the real recordings, once."""
    cache = work / "aligned.pickle"
    if not cache.exists():
        decoder = pocketsphinx.Decoder(loglevel="FATAL", fwdflat=False, bestpath=False, maxhmmpf=3000)
        for word, ways in Vocabulary.load().pronunciations.items():
            for number, phones in enumerate(ways, 1):
                if decoder.lookup_word(entry := word if number == 1 else f"{word}({number})") is None:
                    decoder.add_word(entry, phones)
        clips = [_align(decoder, *clip) for clip in _transcribed(decoder, work, data)]
        cache.write_bytes(pickle.dumps([clip for clip in clips if clip]))
    return pickle.loads(cache.read_bytes())


def _transcribed(decoder: pocketsphinx.Decoder, work: Path, data: Path) -> Iterator[tuple[str, np.ndarray, str]]:
    for line, samples in corpus.load(work, "train"):
        yield line.voice.partition(":")[0], np.pad(samples, RATE_HZ // 5), line.text
    for word in ("stop", "yes", "no", "left", "right"):
        yield from (("commands", clip, word) for clip in acoustics.recordings(data, f"commands/{word}", held_out=False))
    for samples in acoustics.recordings(data, "read_speech", held_out=False):
        decoder.activate_search()  # read speech has no transcript, so the general language model supplies one
        _decode(decoder, samples)
        yield "read", samples, decoder.hyp().hypstr


def _decode(decoder: pocketsphinx.Decoder, samples: np.ndarray) -> None:
    dither = np.random.default_rng(0).normal(0, 4, len(samples))
    decoder.start_utt()
    decoder.process_raw((samples / np.abs(samples).max() * 16000 + dither).astype(np.int16).tobytes(), full_utt=True)
    decoder.end_utt()


def _align(decoder: pocketsphinx.Decoder, source: str, samples: np.ndarray, text: str) -> Aligned | None:
    try:
        decoder.set_align_text(" ".join(re.findall("[a-z']+", text.lower())))
        _decode(decoder, samples)
        decoder.set_alignment()
        _decode(decoder, samples)
    except RuntimeError:  # the clip does not say its text clearly enough to learn from
        return None
    phones, words = np.zeros(len(samples) // HOP, np.int64), []
    for word in decoder.get_alignment():
        if word.name[0].isalpha():
            words.append((word.name.partition("(")[0], word.start, word.start + word.duration))
            for phone in word:
                phones[phone.start : phone.start + phone.duration] = PHONES.index(phone.name)
    return Aligned(source, samples, phones, words) if words else None
