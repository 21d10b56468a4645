"""Each installed planner on the same orders, in CPU time: python benchmarks/planners.py [COUNT [FIRST_SEED]]

People are ray-cast with true labels, so that only planning differs. A route's time includes the choice of the arm's
pose, every request to the planner and the checks of its answers.
"""

import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np

from scratch_assist.arm import load_arm
from scratch_assist.errors import ASKED_TO_STOP, GaveUp
from scratch_assist.limits import KNOT_S
from scratch_assist.planning.planners import installed, load_planner
from scratch_assist.scratch import Scratch
from upconv.taxonomy import PARTS

sys.path.append(str(Path(__file__).parents[1] / "tests/scratching"))
from bench import Bench

PLANNERS = [load_planner(load_arm(), name) for name in installed()]
ROWS: dict[str, list[tuple[float, float]]] = defaultdict(list)


class Comparison(Scratch):
    def choose_route(self, *request: Any) -> Any:
        for planner in PLANNERS:
            self._ports.planner, began_s = planner, time.process_time()
            route = yield from super().choose_route(*request)
            ROWS[planner.name].append((time.process_time() - began_s, len(route.knots) * KNOT_S if route else np.nan))
        raise GaveUp.of(ASKED_TO_STOP)


def main(count: int = 56, first_seed: int = 20000) -> None:
    for index in range(count):
        bench = Bench(seed=first_seed + index, kind=Comparison)
        bench.command("scratch", PARTS[1 + index % len(PARTS[1:])])
        while bench.behaviour.busy:
            bench.step()
            if bench.status.phase == "asking":
                bench.command("yes")
    for name, rows in ROWS.items():
        cpu_s, route_s = np.transpose(rows)
        median_ms, tenth_ms = 1000 * np.percentile(cpu_s, [50, 90])
        print(
            f"{name}: {np.isfinite(route_s).sum()} routes for {len(rows)} orders,"
            f" of median {np.nanmedian(route_s):.1f} s;"
            f" planning takes {median_ms:.0f} ms, and over {tenth_ms:.0f} ms for one in ten"
        )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
