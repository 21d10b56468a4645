"""One drill: order a scratch, make something go wrong, and judge the arm's real motion and force by the stop table."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

import numpy as np

from scratch_assist.arm import at_home, load_arm
from scratch_assist.behaviour import Status
from scratch_assist.errors import Code
from scratch_assist.guarding.guard import GuardReport, State
from scratch_assist.scratch import Phase
from scratch_assist.strokes import STROKE_S
from scratch_sim.cell.physics import TICK_S, Truth
from scratch_sim.cell.simulation import Simulation
from scratch_sim.judging.referee import judge, mean_forces_n, stray_touches

MOMENTS = {"approach": (Phase.APPROACHING, 1.2), "contact": (Phase.SCRATCHING, 1.35)}
"""The phase, and how far into it: when the arm is at speed, and in the middle of a stroke."""
BEFORE = "before"
_PATIENCE_S = 60.0
_STILL_RAD_S = 0.005
_UNSAFE_N = 10.0


class End(StrEnum):
    HOME = "backs out to home"
    HOLDS = "holds"
    CLEAR = "rests off the skin"
    UNMOVED = "never moves"
    DONE = "scratches the part and goes home"


class Cell(Protocol):
    """What a drill can see and do, whether the stack runs in this process or in its own."""

    simulation: Simulation
    guard: GuardReport | None
    carer_calls: list[str]

    @property
    def status(self) -> Status: ...

    def command(self, command: str, part: str = "", sure: bool = True) -> None: ...

    def cancel(self) -> None: ...

    def reset(self) -> None: ...

    def abort_goal(self) -> None: ...


@dataclass(frozen=True)
class Fault:
    """`begin` may return how much later its cause is complete; `mend` undoes it.

    The arm must stop advancing `within_s` of that or, for a fault that is `felt`, of the first force past a limit.
    `latches` is None where either is right, and a force always latches.
    The carer must be called with a latch, and whenever it `alarms`.
    """

    begin: Callable[..., float | None]
    mend: Callable[..., object]
    end: End
    codes: tuple[Code, ...]
    latches: bool | None
    within_s: float = 0.0
    felt: bool = False
    part: str = "left_lower_arm"
    alarms: bool = False
    at_full_force: bool = False
    """In contact, it waits for the second stroke, since the first is lighter."""


@dataclass(frozen=True)
class Finding:
    """The drill is passed if there are no `problems`."""

    drill: str
    problems: list[str]
    reason: str
    stopped_after_s: float | None = None
    allowed_s: float = 0.0
    peak_force_n: float = 0.0


def run(cell: Cell, name: str, fault: Fault) -> Generator[None, Truth, Finding]:
    """Send it each tick's truth. `name` ends in ".approach", ".contact" or ".before"."""
    log: list[tuple[Truth, GuardReport | None]] = []

    def until(done: Callable[[], object]) -> Generator[None, Truth, bool]:
        end_s = cell.simulation.time_s + _PATIENCE_S
        while not done() and cell.simulation.time_s < end_s:
            log.append(((yield), cell.guard))
        return bool(done())

    def wait(seconds: float) -> Generator[None, Truth, bool]:
        end_s = cell.simulation.time_s + seconds
        return until(lambda: cell.simulation.time_s >= end_s)

    def ready() -> bool:
        if cell.guard and cell.guard.latched and len(log) % 25 == 0:
            cell.reset()
        return bool(cell.guard and cell.guard.state is State.READY and cell.status.phase == Phase.LISTENING)

    if not (yield from until(ready)):
        return Finding(name, ["the stack did not get ready"], cell.guard.cause.reason if cell.guard else "")
    yield from wait(0.8)
    moment, calls = name.rpartition(".")[2], len(cell.carer_calls)
    if moment == BEFORE:
        fault.begin(cell)
        yield from wait(1.0)
    cell.command("scratch", fault.part)
    if moment != BEFORE:
        phase, into_s = MOMENTS[moment]
        yield from wait(0.2)
        yield from until(lambda: cell.status.phase in (phase, Phase.LISTENING))
        yield from wait(into_s + STROKE_S * (fault.at_full_force and phase is Phase.SCRATCHING))
        if cell.status.phase != phase:
            return Finding(name, ["the scratch ended before the fault"], cell.status.cause.reason)
    del log[:-2]
    cause_s = cell.simulation.time_s + (0 if moment == BEFORE else fault.begin(cell) or 0)

    def settled() -> bool:
        causes = [guard.cause for _, guard in log[-1:] if guard] + [cell.status.cause]
        told = fault.latches is None or any(cause.code in fault.codes for cause in causes) or cell.status.outcome
        return bool(told) and len(log) > 50 and not (_speeds_rad_s(log[-30:]) > _STILL_RAD_S).any()

    yield from until(settled)
    finding = _judged(cell, name, fault, log, cause_s, len(cell.carer_calls) > calls)
    fault.mend(cell)
    return finding


def _judged(
    cell: Cell, name: str, fault: Fault, log: list[tuple[Truth, GuardReport | None]], cause_s: float, carer_called: bool
) -> Finding:
    (last, guard), body = log[-1], cell.simulation.physics.body
    assert guard is not None
    touches = [touch for truth, _ in log for touch in truth.touches]
    peak_n = float(mean_forces_n(touches)[1].max()) if touches else 0.0
    peak_n = max(peak_n, *(report.force_n for _, report in log if report))
    moving, in_contact = _speeds_rad_s(log) > _STILL_RAD_S, name.endswith("contact")
    if fault.felt:
        cause_s = next((truth.time_s for truth, report in log if report and _past_limit(report, in_contact)), cause_s)
    stopped_s = _last_advance_s(log, in_contact) - cause_s if not name.endswith(BEFORE) else None
    cause = next((cause for cause in (guard.cause, cell.status.cause) if cause.code in fault.codes), None)
    latches = True if cause and cause.code is Code.FORCE else fault.latches
    after_stop = np.array([truth.time_s > cause_s + fault.within_s + TICK_S for truth, _ in log[1:]])
    ended = {
        End.HOME: at_home(last.q),
        End.HOLDS: not moving[after_stop].any() and not at_home(last.q),
        End.CLEAR: not last.touches,
        End.UNMOVED: not moving.any(),
        End.DONE: fault.end is End.DONE and not judge(body, fault.part, touches, at_home(last.q)).shortfall,
    }
    problems = {
        f"the force reached {peak_n:.1f} N": peak_n >= _UNSAFE_N,
        f"the arm went on for {stopped_s or 0:.2f} s": (stopped_s or 0) > fault.within_s + 1e-3,
        f"it is not so that the arm {fault.end}": not ended[fault.end] or moving[-10:].any(),
        "the tip went on to the skin": name.endswith("approach") and bool(touches),
        "the tip was not on the skin": in_contact and not log[0][0].touches,
        "the reason is missing or wrong": bool(fault.codes) and not (cause and cause.reason),
        f"the guard is {'' if guard.latched else 'not '}latched": latches not in (None, guard.latched),
        f"the carer was {'' if carer_called else 'not '}called": latches not in (None, carer_called),
        "nobody raised the alarm": fault.alarms and not carer_called,
    }
    found = [text for text, holds in problems.items() if holds] + stray_touches(touches)[:1]
    reason = (cause or guard.cause or cell.status.cause).reason
    return Finding(name, found, reason, stopped_s and round(stopped_s, 2), fault.within_s, round(peak_n, 2))


def _past_limit(report: GuardReport, in_contact: bool) -> bool:
    return report.force_n >= 5 or report.force_n**2 - report.press_n**2 > 3**2 if in_contact else report.force_n > 2


def _speeds_rad_s(log: list[tuple[Truth, GuardReport | None]]) -> np.ndarray:
    return np.asarray(abs(np.diff([truth.q for truth, _ in log], axis=0)).max(axis=1) / TICK_S)


def _last_advance_s(log: list[tuple[Truth, GuardReport | None]], in_contact: bool) -> float:
    """When the tool last pressed on or stroked; on the way out, when the arm last got to where it had not been."""
    times_s, q = np.array([truth.time_s for truth, _ in log]), np.array([truth.q for truth, _ in log])
    if in_contact:
        tips, directions = load_arm().tip(q)
        speeds = np.diff(tips, axis=0) / TICK_S
        inwards = speeds @ directions[0]
        along = np.linalg.norm(speeds - inwards[:, None] * directions[0], axis=1)
        advancing = ((inwards > 0.003) | (along > 0.003)) & ((tips[1:] - tips[0]) @ directions[0] > -0.04)
    else:
        progress_rad = np.maximum.accumulate((q - q[0]) @ (q[1] - q[0]) / np.linalg.norm(q[1] - q[0]))
        advancing = np.diff(progress_rad) > _STILL_RAD_S * TICK_S
    return float(times_s[1:][advancing].max(initial=times_s[0]))
