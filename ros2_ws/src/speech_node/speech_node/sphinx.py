"""Pocketsphinx: one decoder for whole sentences, and one that spots the stop words in a stream."""

from typing import Any

import numpy as np
import pocketsphinx

from speech_node import grammar
from speech_node.vocabulary import Phrase, Role, Vocabulary

SPOTTING_THRESHOLD = 1e-10
_RESTART_FRAMES = 6000


def _decoder(vocabulary: Vocabulary, **settings: Any) -> pocketsphinx.Decoder:
    decoder = pocketsphinx.Decoder(lm=None, dict=None, loglevel="FATAL", bestpath=False, **settings)
    for word, ways in vocabulary.pronunciations.items():
        for number, phones in enumerate(ways, 1):
            decoder.add_word(word if number == 1 else f"{word}({number})", phones, update=False)
    return decoder


def _pcm(samples: np.ndarray) -> bytes:
    return (samples.clip(-1, 1) * 32767).astype(np.int16).tobytes()


class SentenceDecoder:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._decoder = _decoder(vocabulary, beam=1e-80, wbeam=1e-60, pbeam=1e-80)
        self._decoder.add_jsgf_string("orders", grammar.jsgf(vocabulary))
        self._decoder.activate_search("orders")

    def __call__(self, samples: np.ndarray) -> list[Phrase]:
        """The sentence of the grammar that fits best, however badly."""
        # The acoustic model has never heard digital silence, so it gets a faint hiss.
        hiss = np.random.default_rng(0).normal(0, 2e-4, len(samples))
        self._decoder.reinit_feat()  # forget the last speaker's noise and cepstral mean
        self._decoder.start_utt()
        self._decoder.process_raw(_pcm(samples * (0.5 / (np.abs(samples).max() + 1e-9)) + hiss), full_utt=True)
        self._decoder.end_utt()
        hypothesis = self._decoder.hyp()
        return [phrase for phrase in self._vocabulary.split(hypothesis.hypstr if hypothesis else "") if phrase]


class StopSpotter:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._decoders = []
        for phrase in vocabulary.having(Role.COMMAND, "stop"):
            decoder = _decoder(vocabulary, kws_threshold=SPOTTING_THRESHOLD, kws_delay=0)
            decoder.add_keyphrase("stop", phrase.text)
            decoder.activate_search("stop")
            decoder.start_utt()
            self._decoders.append(decoder)

    def __call__(self, samples: np.ndarray) -> bool:
        """Whether a stop word ends in these samples."""
        spotted = False
        for decoder in self._decoders:
            decoder.process_raw(_pcm(samples))
            spotted |= decoder.hyp() is not None
            if spotted or decoder.n_frames() > _RESTART_FRAMES:  # an endless utterance would overflow its scores
                decoder.end_utt()
                decoder.start_utt()
        return spotted
