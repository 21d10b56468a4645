"""The fault drills in Gazebo, from the command line."""

import json
import multiprocessing
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import asdict
from fnmatch import fnmatch
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, cast

import typer

from scratch_assist.settings import Profile
from scratch_sim.cell.physics import Physics
from scratch_sim.cell.scene import Scene, draw_scene
from scratch_sim.cell.simulation import Simulation
from scratch_sim.drilling import drill, drills
from scratch_sim.drilling.drill import Fault, Finding
from scratch_sim.drilling.stack import Stack
from scratch_sim.launching import launch
from speech_node.listener import Listener
from speech_node.vocabulary import Vocabulary
from upconv import Segmenter, command_line
from upconv.errors import UpconvError
from upconv.files import write_json

_JERKS_MM = range(45, 70, 5)


def faults(
    only: Annotated[list[str] | None, typer.Argument(help="Patterns such as '*.contact' or 'snag.*'.")] = None,
    out: Annotated[Path, typer.Option(help="Gets faults.json and each launch's log.")] = Path("out/faults"),
    seed: Annotated[int, typer.Option(min=0, help="Draws the person.")] = 0,
    names: Annotated[bool, typer.Option("--list", help="Only name the drills.")] = False,
) -> None:
    """Make each thing go wrong, and check the arm's motion and force. The exit status is 1 if a drill fails."""
    known = [*drills.IN_PROCESS, "largest_jerk", *drills.LAUNCHED]
    if unmatched := [pattern for pattern in only or [] if not any(fnmatch(name, pattern) for name in known)]:
        raise UpconvError(f"No drill matches '{unmatched[0]}'; --list names them.")
    chosen = [name for name in known if any(fnmatch(name, pattern) for pattern in only or ["*"])]
    if names:
        return print("\n".join(chosen))
    out.mkdir(parents=True, exist_ok=True)
    scene, findings = draw_scene(seed, with_carer=True), list[Finding]()
    for batch in _batches(scene, chosen, out):
        findings += batch
        write_json(out / "faults.json", [asdict(finding) for finding in findings])
    failed = [finding.drill for finding in findings if finding.problems]
    print(f"{len(findings) - len(failed)} of {len(findings)} passed; see {out / 'faults.json'}")
    if failed:
        sys.exit(f"Failed: {' '.join(failed)}")


def in_one_world(scene: Scene, names: list[str], until_one_fails: bool = False) -> list[Finding]:
    """Gazebo allows one world for the life of a process, so this starts one."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh_process:
        return fresh_process.submit(_drill_here, scene, names, until_one_fails).result()


def run_on(stack: Stack, name: str, fault: Fault) -> Finding:
    story = drill.run(stack, name, fault)
    try:
        next(story)
        while True:
            story.send(stack.step().truth)
    except StopIteration as end:
        return cast(Finding, end.value)


def _batches(scene: Scene, chosen: list[str], out: Path) -> Iterator[list[Finding]]:
    if here := [name for name in chosen if name in drills.IN_PROCESS]:
        yield in_one_world(scene, here)
    if "largest_jerk" in chosen:
        findings = in_one_world(scene, [f"jerk_{mm}mm.contact" for mm in _JERKS_MM], until_one_fails=True)
        yield [finding for finding in findings if not finding.problems]
        if findings[-1].problems:
            print("That is the limit which largest_jerk looks for, so it is not counted.")
    launched = [name for name in chosen if name in drills.LAUNCHED]
    batches = [[name] for name in launched if drills.ends_launch(name)] or [[]]
    batches[0][:0] = [name for name in launched if not drills.ends_launch(name)]
    for batch in filter(None, batches):
        folder = out / batch[-1]
        launch(scene, folder, drills=",".join(batch))
        file = folder / "drills.json"
        found = {item["drill"]: Finding(**item) for item in json.loads(file.read_text())} if file.exists() else {}
        missing = [f"it broke off; {folder / 'log.txt'} says why"]
        yield [_shown(found.get(name) or Finding(name, missing, "")) for name in batch]


def _drill_here(scene: Scene, names: list[str], until_one_fails: bool) -> list[Finding]:
    findings = []
    with TemporaryDirectory() as folder, closing(Physics(Path(folder), scene, props=True)) as physics:
        segment, listener = Segmenter.load("parts", 1), Listener(Vocabulary.load())
        stack = Stack(Simulation(physics, scene.seed), segment, listener, Profile(seconds_on_one_spot=60))
        for name in names:
            fault = drills.IN_PROCESS.get(name) or drills.jerk(int(name.removeprefix("jerk_").partition("mm")[0]))
            findings.append(_shown(run_on(stack, name, fault)))
            if until_one_fails and findings[-1].problems:
                break
    return findings


def _shown(finding: Finding) -> Finding:
    stop = "" if finding.stopped_after_s is None else f"{finding.stopped_after_s:5.2f} s of {finding.allowed_s:.2f}"
    verdict = f"FAILED: {'; '.join(finding.problems)}" if finding.problems else "passed"
    print(f'{finding.drill:38}{stop:16}{finding.peak_force_n:4.1f} N  "{finding.reason}"  {verdict}', flush=True)
    return finding


def main() -> None:
    command_line.run(command_line.application(faults), "faults")
