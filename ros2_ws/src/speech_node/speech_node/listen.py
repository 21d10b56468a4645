"""The `listen` command: what the speech node would hear in recordings."""

import json
import sys
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import chain
from math import inf
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from speech_node import audio
from speech_node.conversation import Command
from speech_node.features import RATE_HZ
from speech_node.listener import Event, Listener
from speech_node.vocabulary import DEFAULT_WORDS, Vocabulary
from upconv import command_line
from upconv.errors import UpconvError

ANSWER_S = 10.0
_BLOCK_SAMPLES = 4096
"""Long blocks cost less. Even at 8 kHz this is shorter than the time between a question and its answer."""


def events_in(blocks: Iterable[np.ndarray], listener: Listener) -> Iterator[Event]:
    """Listen to a recording and a second of silence after it. An order that is not sure counts as a question."""
    asked_s = -inf
    for block in chain(blocks, np.zeros((50, RATE_HZ // 50), np.float32)):
        listener.conversation.awaiting_answer = listener.time_s < asked_s + ANSWER_S
        for event in listener.hear(block):
            if isinstance(event.response, Command):
                asked_s = -inf if event.response.sure else event.time_s
            yield event


def listen(
    files: Annotated[list[Path], typer.Argument(metavar="AUDIO...", help="Each is a fresh recording.")],
    moving: Annotated[bool, typer.Option("--moving", help="Listen as while the arm moves.")] = False,
    words: Annotated[Path, typer.Option(help="Your copy of words.yaml.", show_default=False)] = DEFAULT_WORDS,
) -> None:
    """Print a JSON line for each command heard: file, time_s, command, part, sure."""
    vocabulary = Vocabulary.load(words)
    failed = False
    for path in files:
        listener = Listener(vocabulary, live=False)
        listener.moving = moving
        try:
            for event in events_in(audio.read_file(path, _BLOCK_SAMPLES), listener):
                if isinstance(event.response, Command):
                    line = {"file": str(path), "time_s": round(event.time_s, 2), **asdict(event.response)}
                    print(json.dumps(line), flush=True)
        except UpconvError as error:
            print(error, file=sys.stderr)
            failed = True
    raise typer.Exit(int(failed))


def main() -> None:
    command_line.run(command_line.application(listen), "listen")
