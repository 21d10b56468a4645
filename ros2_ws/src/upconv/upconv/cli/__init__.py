"""The `upconv` command. Each subcommand imports what it needs, so that starting one loads no other's libraries."""

from upconv.cli import scoring, segmenting, training
from upconv.command_line import application, run

app = application(
    *(segmenting.segment, segmenting.download, scoring.evaluate, scoring.benchmark),
    *(training.train, training.finetune, training.export, training.lift_sides),
    summary="Segment body parts, roads and street scenes; train, export and score the networks.",
)


def main() -> None:
    run(app, "upconv")
