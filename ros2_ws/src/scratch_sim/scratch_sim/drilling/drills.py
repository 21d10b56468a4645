"""Every fault, with what the stop table demands of it.

The time allowed is the table's 100 ms, or 50 ms for a force, after the time that the fault takes to show.
"""

import signal
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from scratch_assist.arm import HOME, load_arm
from scratch_assist.errors import Code
from scratch_sim.cell.physics import BOARD_M, STOWED_M, TICK_S
from scratch_sim.cell.simulation import Failure
from scratch_sim.cell.voice import BLOCK_S
from scratch_sim.drilling.drill import BEFORE, MOMENTS, Cell, End, Fault

_STOP_S, _FORCE_S = 0.1, 0.05
_SEEN_S = 0.39
"""A picture every 0.25 s, which takes 0.1 s to come and waits up to 0.04 s for the behaviour."""
_TAIL_S = 0.32
"""A goal's 240 ms of motion, and its braking."""
_SILENCE_S = {"force": 0.1, "joints": 0.1, "microphone": 0.5, "estop": 0.5, "camera": 1.0}
_PROCESS_SILENCE_S = {"behaviour": 0.24, "speech_node": 0.5, "part_seg_node": 1.0, "planner": 1.0}
_JERK_S = 0.2
_SNAG_N_PER_M = 400.0
_NOWHERE = np.zeros(3)
_LOST, _MOVED = (Code.INPUT_LOST,), (Code.PERSON_MOVED, Code.IN_THE_WAY)
_SEEN_OR_FELT = (*_MOVED, Code.FORCE)
"""A limb that slides away under the tip may drag it along before the camera shows anything."""


def _tip(cell: Cell) -> tuple[np.ndarray, np.ndarray]:
    return load_arm().tip(cell.simulation.controller.desired(np.array(cell.simulation.time_s)))


def _set(name: str, value: object) -> Callable[[Cell], None]:
    return lambda cell: setattr(cell.simulation, name, value)


def _nothing(cell: Cell) -> None:
    """For a fault that is over by itself."""


def _put_back(cell: Cell) -> None:
    for name, place_m in (("person", _NOWHERE), ("wheelchair", _NOWHERE), ("carer", STOWED_M), ("board", STOWED_M)):
        cell.simulation.physics.move(name, place_m)


def _shift(offset_m: list[float], seconds: float, *names: str) -> Callable[[Cell], None]:
    def begin(cell: Cell) -> None:
        for name in names:
            cell.simulation.physics.move(name, np.array(offset_m), seconds)

    return begin


def _jerk(distance_m: float, cell: Cell) -> None:
    cell.simulation.physics.move("person", -distance_m * _tip(cell)[1], _JERK_S)


def _snag(cell: Cell) -> None:
    """On the skin a fold holds the tip until it lifts clear. On the way, a thread holds it back."""
    assert cell.guard is not None
    caught: list[np.ndarray] = []
    (tip, direction), on_skin = _tip(cell), cell.guard.press_n > 0.5
    ahead = load_arm().tip(cell.simulation.controller.desired(np.array(cell.simulation.time_s + TICK_S)))[0] - tip
    ahead /= np.linalg.norm(ahead)

    def force_n(at: np.ndarray) -> np.ndarray:
        caught[:] = caught or [at]
        moved_m = at - caught[0]
        if not on_skin:
            return np.asarray(-_SNAG_N_PER_M / 4 * max(moved_m @ ahead, 0) * ahead)
        return np.asarray(-_SNAG_N_PER_M * (moved_m - moved_m @ direction * direction) * (moved_m @ direction > -0.008))

    cell.simulation.physics.tip_force_n = force_n


def _unsnag(cell: Cell) -> None:
    cell.simulation.physics.tip_force_n = None


def _carer_steps_in(cell: Cell) -> None:
    """From well to the right of the chair, to beside the knees."""
    cell.simulation.physics.move("carer", np.array([0.6, -0.6, 0.0]))
    cell.simulation.physics.move("carer", np.array([0.6, 0.15, 0.0]), 0.5)


def _cover_forearm(above_m: float, cell: Cell) -> None:
    """With a board on the camera's line of sight."""
    physics = cell.simulation.physics
    middle = physics.body.vertices[physics.body.of("left_lower_arm")].mean(axis=0)
    to_camera = physics.view.optical_to_world[:3, 3] - middle
    physics.move("board", middle + above_m / to_camera[2] * to_camera)


def _park(x_m: float, y_m: float, cell: Cell) -> None:
    offset_m = ([x_m, y_m, 0] - cell.simulation.physics.body.joints["root"]) * [1, 1, 0]
    _shift(offset_m.tolist(), 0, "person", "wheelchair")(cell)


def _put_arm(q: np.ndarray, cell: Cell) -> None:
    cell.simulation.controller.rest_at(q)
    cell.simulation.physics.put_arm(q)


def _press_tool(cell: Cell) -> None:
    tip, direction = load_arm().tip(HOME)
    cell.simulation.physics.move("board", tip - [0, 0, BOARD_M[2] / 2 + 0.02])
    cell.simulation.physics.move("board", tip - [0, 0, BOARD_M[2] / 2] - 0.015 * direction, 0.4)


def _fail(sensor: str, failure: Failure, cell: Cell) -> None:
    cell.simulation.failures[sensor] = failure


def _jump_back(cell: Cell) -> None:
    cell.simulation.clock_offset_s -= 2.0


def _signal(process: str, number: int, cell: Any) -> None:
    cell.signal(process, number)


def jerk(distance_mm: int) -> Fault:
    begin = partial(_jerk, distance_mm / 1000)
    return Fault(begin, _put_back, End.HOME, (Code.FORCE,), True, _FORCE_S, felt=True, at_full_force=True)


def _sensor_faults() -> dict[str, Fault]:
    return {
        f"{sensor}_{failure}": Fault(
            partial(_fail, sensor, failure),
            lambda cell: cell.simulation.failures.clear(),
            End.HOLDS if sensor == "joints" else End.HOME,
            (Code.INPUT_LOST, Code.ARM_FAULT) if (sensor, failure) == ("joints", Failure.FROZEN) else _LOST,
            True,
            silence_s + TICK_S + _STOP_S,
        )
        for sensor, silence_s in _SILENCE_S.items()
        for failure in ([Failure.SILENT] if sensor == "estop" else Failure)
    }


def _process_faults() -> dict[str, Fault]:
    """A process that dies ends the launch; one that is frozen leaves it running."""
    faults = {}
    for process, silence_s in {**_PROCESS_SILENCE_S, "guard": 0}.items():
        end, within_s = (End.CLEAR, _TAIL_S) if process == "guard" else (End.HOME, silence_s + TICK_S + _STOP_S)
        freeze, thaw, kill = (partial(_signal, process, n) for n in (signal.SIGSTOP, signal.SIGCONT, signal.SIGKILL))
        faults[f"{process}_frozen"] = Fault(freeze, thaw, end, _LOST, process != "guard" or None, within_s, alarms=True)
        faults[f"{process}_killed"] = Fault(kill, _nothing, end, (*_LOST, Code.STOPPED), None, within_s, alarms=True)
    return faults


_STOPPED, _FAILED = (Code.STOPPED,), (Code.ARM_FAULT,)
_IN_PROCESS = {
    "spoken_stop": Fault(
        lambda cell: cell.simulation.voice.say("Stop."), _nothing, End.HOME, _STOPPED, False, BLOCK_S + _STOP_S
    ),
    "estop": Fault(
        _set("estop_pressed", True), _set("estop_pressed", False), End.HOLDS, (Code.EMERGENCY_STOP,), True, _STOP_S
    ),
    "limb_moves": Fault(
        _shift([0, -0.05, 0], 0.3, "person"), _put_back, End.HOME, _SEEN_OR_FELT, False, 0.3 + _SEEN_S + _STOP_S
    ),
    "snag": Fault(_snag, _unsnag, End.HOME, (Code.FORCE,), True, _FORCE_S, felt=True),
    "person_leaves": Fault(
        _shift([-0.8, 0, 0], 2.5, "person", "wheelchair"),
        _put_back,
        End.HOME,
        _SEEN_OR_FELT,
        False,
        0.4 + _SEEN_S + _STOP_S,
    ),
    "carer_steps_in": Fault(_carer_steps_in, _put_back, End.HOME, _MOVED, False, 0.5 + _SEEN_S + _STOP_S),
    **_sensor_faults(),
    "clock_stops": Fault(_set("clock_stopped", True), _set("clock_stopped", False), End.CLEAR, _LOST, True, _TAIL_S),
    "clock_jumps_back": Fault(_jump_back, _nothing, End.HOLDS, _LOST, True, _STOP_S),
}
_LAUNCHED = {
    "cancel": Fault(lambda cell: cell.cancel(), _nothing, End.HOME, _STOPPED, False, 2 * TICK_S + _STOP_S),
    "goal_rejected": Fault(_set("goals_to_reject", 1), _nothing, End.HOME, _FAILED, True, 0.08 + _STOP_S),
    "goal_aborted": Fault(lambda cell: cell.abort_goal(), _nothing, End.HOME, _FAILED, True, _STOP_S),
    **_process_faults(),
    "ctrl_c": Fault(partial(_signal, "launch", signal.SIGINT), _nothing, End.HOME, _STOPPED, None, _STOP_S),
}
_REFUSED = partial(Fault, mend=_put_back, end=End.UNMOVED, latches=False)
_UNSEEN = (Code.NOT_SEEN, Code.UNSURE_OF_SIDE, Code.UNREACHABLE)
_BEFORE = {
    "carer_stands_by": Fault(_shift([0, 0, 0], 0, "carer"), _put_back, End.DONE, (), False),
    "part_hidden": _REFUSED(partial(_cover_forearm, 0.07), codes=_UNSEEN),
    "part_out_of_reach": _REFUSED(partial(_park, -0.25, -0.25), codes=(Code.UNREACHABLE,), part="right_upper_arm"),
    "part_behind_arm": _REFUSED(partial(_park, 0.15, 0.27), codes=(*_UNSEEN, Code.IN_THE_WAY), part="left_hand"),
    "arm_not_at_home": _REFUSED(partial(_put_arm, HOME + 0.1), mend=partial(_put_arm, HOME), codes=(Code.NOT_READY,)),
    "already_touching": _REFUSED(_press_tool, codes=(Code.NOT_READY,)),
}

IN_PROCESS = {
    **{f"{name}.{moment}": fault for name, fault in _IN_PROCESS.items() for moment in MOMENTS},
    "jerk_40mm.approach": Fault(
        _shift([0, 0, 0.04], _JERK_S, "person"), _put_back, End.HOME, _MOVED, False, _JERK_S + _SEEN_S + _STOP_S
    ),
    "jerk_40mm.contact": jerk(40),
    **{f"{name}.{BEFORE}": fault for name, fault in _BEFORE.items()},
}
LAUNCHED = {f"{name}.{moment}": fault for name, fault in _LAUNCHED.items() for moment in MOMENTS}
"""These need each node in a process of its own."""


def ends_launch(drill: str) -> bool:
    return "_killed." in drill or drill.startswith("ctrl_c.")
