"""The trials' report: one HTML page that needs no other file."""

from collections import Counter
from pathlib import Path
from statistics import median
from typing import Any

import jinja2
from scipy.stats import binomtest

from scratch_sim.judging.referee import TRACE_S, band_n
from upconv.taxonomy import PARTS

OUTCOMES = ("success", "speech_failed", "segmentation_failed", "motion_failed", "unsafe")
_PAPER = dict(zip(OUTCOMES, (12, 10, 5, 13, None), strict=True))
"""Table XX of Oliveira et al.: a real robot and four people."""


def medians_s(results: list[dict[str, Any]]) -> dict[str, tuple[float, int]]:
    """Each delay's median, and over how many trials."""
    touched = [result for result in results if result["order_to_contact_s"] is not None]
    delays = {
        "Order to acknowledgement": [result.get("acknowledged_s") for result in results],
        "Planning": [result.get("planning_s") for result in results],
        "Order to contact, questions aside": [r["order_to_contact_s"] - r.get("questions_s", 0) for r in touched],
    }
    known = {name: [delay for delay in values if delay is not None] for name, values in delays.items()}
    return {name: (median(values), len(values)) for name, values in known.items() if values}


def report(results: list[dict[str, Any]]) -> str:
    groups = {part: [result for result in results if result["part"] == part] for part in PARTS[1:]}
    rates = []
    for name, group in {**groups, "all": results}.items():
        if group:
            test = binomtest(sum(result["outcome"] == "success" for result in group), len(group))
            rates.append((name, test.k, test.n, test.proportion_ci(method="wilson"), group))
    template = Path(__file__).with_name("report.html.j2").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True).render(
        results=results,
        counts=Counter(result["outcome"] for result in results),
        rates=rates,
        paper=_PAPER,
        medians=medians_s(results),
        papers_method=any(result.get("method") == "paper" for result in results),
        band_n=band_n,
        trace_s=TRACE_S,
    )
