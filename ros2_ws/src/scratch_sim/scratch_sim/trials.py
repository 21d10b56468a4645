"""Many seeded scratches through the whole stack."""

import json
from concurrent.futures import ThreadPoolExecutor, as_completed
from enum import StrEnum
from pathlib import Path
from threading import Lock
from typing import Annotated, Any

import typer

from scratch_sim.cell.scene import draw_scene
from scratch_sim.judging.report import medians_s, report
from scratch_sim.launching import launch
from upconv import command_line
from upconv.errors import UpconvError
from upconv.files import write_json, write_text
from upconv.progress import track
from upconv.taxonomy import PARTS

_BODY_MODEL = Lock()


class Method(StrEnum):
    UPCONV = "upconv"
    PAPER = "paper"


class Planner(StrEnum):
    AUTO = "auto"
    MOVEIT = "moveit"
    ROBOPLAN = "roboplan"


def trials(
    out: Annotated[Path, typer.Option(help="Gets trials.json, report.html and each trial's log.")],
    count: Annotated[int, typer.Option(min=1, max=100_000)] = 14,
    seed: Annotated[int, typer.Option(min=0, max=2**30, help="Of the first trial; each next one adds 1.")] = 0,
    part: Annotated[list[str] | None, typer.Option(help="Taken in turn; repeatable. By default all 14.")] = None,
    jobs: Annotated[int, typer.Option(min=1, max=16, help="Trials at a time; each keeps about one core busy.")] = 1,
    method: Annotated[Method, typer.Option(help="paper: the mean pixel, and one attempt at a pose.")] = Method.UPCONV,
    planner: Annotated[Planner, typer.Option(help="auto: MoveIt where it is installed.")] = Planner.AUTO,
    resume: Annotated[bool, typer.Option(help="Keep the results that an earlier run left in the folder.")] = False,
) -> None:
    """Scratch a new simulated person in each trial. The files are complete after every trial."""
    parts = part or PARTS[1:]
    if unknown := set(parts) - set(PARTS[1:]):
        raise UpconvError(f"There is no part {', '.join(sorted(unknown))}; choose from {', '.join(PARTS[1:])}")
    out.mkdir(parents=True, exist_ok=True)
    results, pool = list[dict[str, Any]](), ThreadPoolExecutor(jobs)
    try:
        runs = [pool.submit(_run, seed + i, parts[i % len(parts)], method, planner, out, resume) for i in range(count)]
        for run in track(as_completed(runs), "Scratching", count):
            result = run.result()
            results = sorted([*results, result], key=lambda result: result["seed"])
            print(f"seed {result['seed']} {result['part']}: {result['outcome']} {result['reason']}", flush=True)
            write_json(out / "trials.json", results)
            write_text(out / "report.html", report(results))
    finally:
        pool.shutdown(cancel_futures=True)
    print("; ".join(f"{name}: {seconds:.3g} s" for name, (seconds, _) in medians_s(results).items()))
    print(f"{sum(r['outcome'] == 'success' for r in results)} of {count} succeeded; see {out / 'report.html'}")


def _run(seed: int, part: str, method: Method, planner: Planner, out: Path, resume: bool) -> dict[str, Any]:
    choices = {"method": method, "planner": planner}
    choices = {name: choice for name, choice in choices.items() if choice not in (Method.UPCONV, Planner.AUTO)}
    folder = out / "_".join([str(seed), part, *choices.values()])
    file = folder / "result.json"
    if not (resume and file.exists()):
        file.unlink(missing_ok=True)
        with _BODY_MODEL:
            scene = draw_scene(seed)
        launch(scene, folder, part=part, **choices)
        if not file.exists():
            raise UpconvError(f"The trial with seed {seed} broke off; see {folder / 'log.txt'}, then add --resume.")
    return {"method": method.value, **json.loads(file.read_text())}


def main() -> None:
    command_line.run(command_line.application(trials), "trials")
