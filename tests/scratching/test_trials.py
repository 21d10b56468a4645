"""How trials are counted, resumed and reported."""

import json

import pytest
from bench import scene

from scratch_assist.arm import HOME
from scratch_assist.behaviour import Status
from scratch_assist.errors import Cause, Code
from scratch_sim import faults, trials
from scratch_sim.cell.physics import Truth
from scratch_sim.cell.voice import Voice
from scratch_sim.judging.report import report
from scratch_sim.judging.sitter import Sitter
from scratch_sim.judging.trial import Trial
from upconv.errors import UpconvError


def result(seed, outcome="success", part="torso", **more):
    fields = {"reason": "", "peak_force_n": 2.5, "contact_s": 5, "order_to_contact_s": 9, "force_trace_n": [1, 2.5]}
    return {"seed": seed, "part": part, "outcome": outcome, **fields, **more}


@pytest.mark.parametrize(
    ("part", "code", "outcome"),
    [
        ("left_hand", Code.NOT_SEEN, "speech_failed"),
        ("torso", Code.NOT_CONFIRMED, "speech_failed"),
        ("torso", Code.UNSURE_OF_SIDE, "segmentation_failed"),
        ("torso", Code.FORBIDDEN, "motion_failed"),
        ("torso", Code.NONE, "motion_failed"),
    ],
)
def test_a_refusal_or_a_success_without_contact_counts_as_a_failure(part, code, outcome):
    trial, truth = Trial(scene(), "torso", Voice(0)), Truth(1.0, HOME, None, None, None, [])
    assert trial.step(truth, Status("listening"), "") is None
    assert trial.step(truth, Status("listening", part, code.outcome, Cause(code)), "").outcome == outcome


def test_the_person_answers_truthfully_and_once():
    voice, answers = Voice(0), []
    voice.say = lambda text: answers.append(text) or 1.0
    sitter = Sitter(0, "left_lower_leg", False, voice)
    sitter.give_order(0.0)
    questions = ["Shall I scratch your right shin?", "Are your legs crossed?", *["Shall I scratch your left shin?"] * 2]
    for number, question in enumerate(questions, 1):
        sitter.hear(10.0 * number, question)
        sitter.tick(10.0 * number + 9)
    assert answers[1:] == ["No.", "No.", "Yes."]


def test_a_run_that_broke_off_keeps_its_results_and_resumes_with_the_rest(monkeypatch, tmp_path):
    launched = []

    def launch(seed, folder, part):
        launched.append(seed)
        folder.mkdir(exist_ok=True)
        if launched.count(6) != 1 or seed < 6:
            (folder / "result.json").write_text(json.dumps(result(seed, part=part)))

    monkeypatch.setattr(trials, "launch", launch)
    monkeypatch.setattr(trials, "draw_scene", lambda seed: seed)
    with pytest.raises(UpconvError, match="seed 6 broke off"):
        trials.trials(tmp_path, count=3, seed=5)
    assert [entry["seed"] for entry in json.loads((tmp_path / "trials.json").read_text())] == [5]
    trials.trials(tmp_path, count=3, seed=5, resume=True)
    assert launched.count(5) == 1
    parts = [entry["part"] for entry in json.loads((tmp_path / "trials.json").read_text())]
    assert parts == ["head", "torso", "left_upper_arm"]


@pytest.mark.parametrize(
    ("command", "arguments", "words"),
    [
        (trials, "--out new --part elbow", "no part elbow"),
        (trials, "--out new --count 0", "--count"),
        (trials, "--out new --method guess", "'guess' is not one of"),
        (trials, "--out file/trials", "Not a directory"),
        (trials, "--count 1", "--out"),
        (faults, "--out new snog.*", "No drill matches"),
        (faults, "--out file snag.*", "File exists"),
    ],
)
def test_a_bad_command_line_ends_with_one_line(monkeypatch, capsys, tmp_path, command, arguments, words):
    (tmp_path / "file").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.argv", ["command", *arguments.split()])
    with pytest.raises(SystemExit) as end:
        command.main()
    (line,) = (capsys.readouterr().err or end.value.code).splitlines()
    assert end.value.code
    assert words in line
    assert not (tmp_path / "new").exists()


def test_the_report_counts_failures_beside_the_papers_and_says_how_to_replay_them():
    page = report([result(3), result(4, "motion_failed", reason="<b>", order_to_contact_s=None, method="paper")])
    assert "1 of 2 simulated scratches" in page
    assert "13 (32%)" in page  # the paper's failures to get there
    assert "50% (9–91%)" in page  # Wilson's interval for 1 of 2
    assert page.count("<polyline") == 2
    assert "./run demo --part torso --seed 4 --method paper" in page
    assert "--seed 3" not in page
    assert "&lt;b&gt;" in page
