"""What sentences lead to, with text in place of sound."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sounds import default_vocabulary, new_listener

from speech_node import grammar
from speech_node.conversation import Command, Conversation, Reply
from speech_node.recogniser import Hearing
from speech_node.vocabulary import Role

VOCABULARY = default_vocabulary()
words = st.lists(st.sampled_from([*VOCABULARY.phrases, "banana"]), max_size=4)


def say(conversation, text, at_s=0.0, clear=True):
    responses = conversation.respond(Hearing(grammar.read(VOCABULARY.split(text)), clear), at_s, at_s + 1)
    return [response for response in responses if isinstance(response, Command)]


@given(words, words, st.sampled_from(VOCABULARY.having(Role.NEGATION) + VOCABULARY.having(Role.OTHER_PART)))
def test_a_negation_or_an_unknown_part_anywhere_spoils_an_order(before, after, spoiler):
    text = " ".join(["start", *before, spoiler.text, "please scratch my left hand", *after])
    assert {c.command for c in say(Conversation(), text)} <= {"stop", "help"}


@given(words, words, st.booleans())
def test_stop_overrides_everything(before, after, awaiting_answer):
    conversation = Conversation()
    conversation.awaiting_answer = awaiting_answer
    assert say(conversation, " ".join([*before, "stop", *after]), clear=False) == [Command("stop")]


@given(st.lists(words, max_size=4))
def test_nothing_unclear_is_sure_to_move_the_arm(sentences):
    conversation = Conversation()
    conversation.awaiting_answer = True
    for at_s, sentence in enumerate(sentences):
        said = say(conversation, " ".join(["start"] * (at_s % 2) + sentence), 2.0 * at_s, clear=False)
        assert {c.command for c in said if c.sure} <= {"stop", "help", "no"}


@pytest.mark.parametrize("text", ["my right thigh", "scratch my right thigh"])
def test_a_part_needs_no_wake_word_while_a_question_is_open_but_is_not_sure(text):
    conversation = Conversation()
    assert say(conversation, text) == []
    conversation.awaiting_answer = True
    assert say(conversation, text, 10) == [Command("scratch", "right_upper_leg", sure=False)]


def test_stop_cancels_the_wake_word():
    conversation = Conversation()
    say(conversation, "start")
    say(conversation, "stop", 2)
    assert say(conversation, "scratch my head", 4) == []


def test_a_negation_before_a_pause_puts_the_order_in_doubt():
    conversation = Conversation()
    say(conversation, "don't")
    assert say(conversation, "start scratch my head", 2) == [Command("scratch", "head", sure=False)]


def test_another_part_just_after_an_order_stops_it():
    conversation = Conversation()
    say(conversation, "start scratch my left hand")
    assert say(conversation, "right hand", 2) == [Command("stop")]


def test_a_refusal_while_the_arm_moves_stops_it():
    conversation = Conversation()
    assert say(conversation, "wait", 10) == []
    conversation.note_motion(21)
    assert say(conversation, "wait", 20) == [Command("stop")]


def test_a_follow_up_is_sure_only_soon_after_a_scratch_or_with_the_wake_word():
    conversation = Conversation()
    assert say(conversation, "again") == [Command("again", sure=False)]
    conversation.note_motion(100)
    assert say(conversation, "again", 110) == [Command("again")]
    assert say(conversation, "again", 500) == [Command("again", sure=False)]
    assert say(conversation, "start again", 600) == [Command("again")]


@pytest.mark.parametrize("text", ["no", "yes no", "yes wait", "no my right hand", "don't"])
def test_any_refusal_answers_no(text):
    conversation = Conversation()
    conversation.awaiting_answer = True
    assert say(conversation, text) == [Command("no")]


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Scratch my LEFT forearm, please!", Command("scratch", "left_lower_arm")),
        ("right_upper_leg", Command("scratch", "right_upper_leg")),
        (" chest\r\n", Command("scratch", "torso")),
        ("lower", Command("lower")),
        ("STOP it now", Command("stop")),
        ("I need help", Command("help")),
    ],
)
def test_typed_text_needs_no_wake_word(text, command):
    assert new_listener().read(text)[0] == command


@pytest.mark.parametrize(
    "text", ["don’t scratch my head", "dont scratch my head", "left knee", "hand", "left hand or right hand", "???"]
)
def test_doubtful_typed_text_gets_only_a_reply(text):
    assert [type(response) for response in new_listener().read(text)] == [Reply]


def test_a_typed_yes_with_other_words_is_no_consent():
    listener = new_listener()
    listener.conversation.awaiting_answer = True
    assert Command("yes") not in listener.read("yes but later")
    assert listener.read("Yes, please") == [Command("yes")]
