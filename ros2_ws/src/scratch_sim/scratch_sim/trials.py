"""Many seeded scratches through the whole stack, and their report."""

import json
import subprocess
import sys
from collections import Counter
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import jinja2
import typer
from rich.progress import track
from scipy.stats import binomtest

from upconv.files import atomic
from upconv.taxonomy import PARTS

OUTCOMES = ("success", "speech_failed", "segmentation_failed", "motion_failed", "unsafe")
_PAPER = dict(zip(OUTCOMES, (12, 10, 5, 13, None), strict=True))
"""Table XX of Oliveira et al.: a real robot and four people."""


def trials(
    out: Annotated[Path, typer.Option(help="Gets trials.json, report.html and each trial's log.")],
    count: Annotated[int, typer.Option(min=1)] = 14,
    seed: Annotated[int, typer.Option(min=0, help="Of the first trial; each next one adds 1.")] = 0,
    part: Annotated[list[str] | None, typer.Option(help="Taken in turn; repeatable. By default all 14.")] = None,
) -> None:
    """Scratch a new simulated person in each trial. The files are complete after every trial."""
    parts = part or PARTS[1:]
    if unknown := set(parts) - set(PARTS[1:]):
        raise typer.BadParameter(f"there is no part {', '.join(sorted(unknown))}; choose from {', '.join(PARTS[1:])}")
    results = []
    for index in track(range(count), "Scratching"):
        results.append(result := _run(seed + index, parts[index % len(parts)], out.absolute()))
        print(f"seed {result['seed']} {result['part']}: {result['outcome']} {result['reason']}", flush=True)
        for name, text in (("trials.json", json.dumps(results, indent=2) + "\n"), ("report.html", report(results))):
            with atomic(out / name) as partial:
                partial.write_text(text, encoding="utf-8")
    print(
        f"{sum(result['outcome'] == 'success' for result in results)} of {count} succeeded; see {out / 'report.html'}"
    )


def report(results: list[dict[str, Any]]) -> str:
    rates = []
    for part in PARTS:
        if outcomes := [result["outcome"] for result in results if result["part"] == part]:
            test = binomtest(outcomes.count("success"), len(outcomes))
            rates.append((part, test.k, test.n, test.proportion_ci(method="wilson")))
    template = (Path(__file__).with_name("templates") / "report.html.j2").read_text(encoding="utf-8")
    counts = Counter(result["outcome"] for result in results)
    return jinja2.Template(template, autoescape=True).render(results=results, counts=counts, rates=rates, paper=_PAPER)


def _run(seed: int, part: str, out: Path) -> dict[str, Any]:
    folder = out / f"{seed}_{part}"
    folder.mkdir(parents=True, exist_ok=True)
    launch = [sys.executable, "-m", "launch_runner"] if find_spec("launch_runner") else ["ros2", "launch"]
    arguments = [f"part:={part}", f"seed:={seed}", f"out:={folder}", "video:=false"]
    with (folder / "log.txt").open("w") as log:
        status = subprocess.call([*launch, "scratch_assist", "demo.launch.py", *arguments], stdout=log, stderr=log)
    if status or not (folder / "result.json").exists():
        sys.exit(f"The trial with seed {seed} broke off; {folder / 'log.txt'} says why.")
    return dict(json.loads((folder / "result.json").read_text()))


def main() -> None:
    typer.run(trials)
