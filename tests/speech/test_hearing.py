"""Sound in, commands out, through the real recogniser."""

import numpy as np
import pytest
import soundfile
from sounds import commands, events, new_listener, recorded, scene, spoken

from scratch_sim.cell.voice import Voice
from speech_node import speaker
from speech_node.conversation import Command, Reply
from speech_node.features import RATE_HZ, STEP_S
from speech_node.listener import Listener
from speech_node.vocabulary import DEFAULT_WORDS, Vocabulary
from upconv.taxonomy import PARTS

STOP = Command("stop")


@pytest.mark.parametrize("part", PARTS[1:])
def test_each_recorded_order_is_sure(part):
    assert commands(scene(recorded(part))) == [Command("scratch", part)]


@pytest.mark.parametrize("moving", [False, True])
def test_stop_needs_no_wake_word(moving):
    assert commands(scene(recorded("stop")), new_listener(moving)) == [STOP]


def test_stop_comes_within_200_ms_while_moving():
    word = recorded("stop")
    end_s = 0.3 + np.flatnonzero(np.abs(word) > 0.02)[-1] / RATE_HZ
    assert events(scene(word), new_listener(moving=True))[0].time_s < end_s + 0.2


def test_a_plain_yes_counts_in_a_voice_in_which_pocketsphinx_hears_a_body_part():
    voice, asked = Voice(1007), new_listener()
    asked.conversation.awaiting_answer = True
    events = [event for _ in range(10) for event in asked.hear(voice.next_block())]
    voice.say("Yes.")
    events += [event for _ in range(20) for event in asked.hear(voice.next_block())]
    assert [event.response for event in events] == [Command("yes")]


def test_yes_counts_only_after_a_question():
    sound, asked = scene(recorded("yes")), new_listener()
    asked.conversation.awaiting_answer = True
    assert [event.response for event in asked.hear(sound)] == [Command("yes")]
    assert commands(sound) == []


def test_the_wake_word_waits_for_the_order_but_not_for_ever():
    order = "scratch my right shin please"
    assert commands(scene("start", 2.0, order)) == [Command("scratch", "right_lower_leg")]
    assert commands(scene("start", 9.0, order)) == []


@pytest.mark.parametrize(
    "text",
    [
        "start",
        "scratch my left hand",
        "start, don't scratch my left hand",
        "start, scratch my left, no, right hand",
        "start, scratch my left hand, sorry, my right foot",
        "start, scratch my hand",
        "start, scratch my left knee",
        "start, scratch my left kidney",
        "start, wash my right foot",
        "start, scratch my left hand tomorrow",
    ],
)
def test_a_near_miss_is_no_sure_order(text):
    assert [c for c in commands(scene(text)) if c.sure and c != STOP] == []


def test_a_missing_side_is_asked_for_and_the_result_read_back():
    responses = [event.response for event in events(scene("start, scratch my foot", 1.0, "left"))]
    assert responses == [Reply("Which foot, left or right?"), Command("scratch", "left_foot", sure=False)]


def test_a_correction_after_a_pause_takes_the_order_back():
    assert commands(scene(recorded("left_hand"), 1.0, "no, wait")) == [Command("scratch", "left_hand"), STOP]


def test_stop_in_place_of_the_wake_word_is_no_sure_order():
    assert STOP in (said := commands(scene("stop, scratch my left hand")))
    assert [c for c in said if c.sure] == [STOP]


@pytest.mark.parametrize("word", ["again", "higher", "lower", "harder", "softer", "help"])
def test_short_commands_follow_a_scratch(word):
    assert commands(scene(recorded("head"), 1.0, word))[1:] == [Command(word)]


@pytest.mark.parametrize("text", ["Start, scratch my left hand", "I stopped", "Help"])
def test_its_own_voice_is_not_obeyed(text):
    voice, listener = speaker.speech(text), new_listener()
    assert commands(scene(voice)), "from anyone else, this is a command"
    listener.expect_own_voice(text, 0.3 + len(voice) / RATE_HZ)
    assert commands(scene(voice, 0.3, recorded("torso")), listener) == [Command("scratch", "torso")]


def test_stop_is_heard_between_its_own_words():
    listener = new_listener()
    listener.expect_own_voice("Shall I scratch your head?", 5.0)
    assert commands(scene(speaker.speech("Shall I"), recorded("stop"), 0.6), listener) == [STOP]


def test_motor_noise_and_tones_do_not_stop_the_arm():
    time_s = np.arange(6 * RATE_HZ) / RATE_HZ
    speed = np.sin(np.pi * time_s / 2) ** 2
    motor = 0.05 * speed * sum(np.sin(2 * np.pi * n * np.cumsum(100 + 250 * speed) / RATE_HZ) / n for n in range(1, 9))
    assert commands(scene(motor, speaker.tone(), 0.3, speaker.tone()), new_listener(moving=True)) == []
    motor[RATE_HZ:][: len(spoken("stop"))] += spoken("stop")
    assert commands(scene(motor), new_listener(moving=True)) == [STOP]


def test_results_do_not_depend_on_block_size_or_gain():
    sound = scene(recorded("left_foot"))
    whole = new_listener().hear(sound)
    listener, cuts = new_listener(), np.sort(np.random.default_rng(1).integers(len(sound), size=200))
    assert whole and [event for block in np.split(sound, cuts) for event in listener.hear(block)] == whole
    assert commands(sound * 0.03) == commands(sound * 1.9) == [whole[0].response]


def test_timing_holds_after_a_day():
    sound, late = scene(recorded("left_foot")), new_listener()
    late._step_count = round(86400 / STEP_S)
    assert late.hear(sound)[0].time_s - 86400 == pytest.approx(new_listener().hear(sound)[0].time_s, abs=1e-6)


def test_words_of_the_users_own_are_heard(tmp_path):
    words = DEFAULT_WORDS.read_text().replace("[start]", "[hello robot]").replace("[foot]", "[foot, tootsy]")
    (tmp_path / "words.yaml").write_text(words.replace("[stop]", "[stop, freeze]") + "  tootsy: [T UH T S IY]\n")
    listener = Listener(Vocabulary.load(tmp_path / "words.yaml"))
    assert [c.part for c in commands(scene("hello robot, scratch my left tootsy"), listener)] == ["left_foot"]
    listener.moving = True
    assert commands(scene("freeze"), listener) == [STOP]


def test_real_stops_are_heard_while_moving(data):
    clips = sorted((data / "speech/commands/stop").iterdir())[::8]
    heard = [STOP in commands(scene(soundfile.read(clip)[0]), new_listener(moving=True)) for clip in clips]
    assert sum(heard) >= len(clips) - 1


def test_real_read_speech_gives_no_order(data):
    clips = sorted((data / "speech/read_speech").iterdir())[::20]
    assert [c for clip in clips for c in commands(soundfile.read(clip, dtype="float32")[0]) if c != STOP] == []
