"""What every X.launch.py does under the real `ros2 launch`: it includes X.launch.yaml."""

import asyncio
import signal
import sys
from pathlib import Path

from launch.actions import EmitEvent, OpaqueFunction, RegisterEventHandler
from launch.event import Event
from launch.event_handler import EventHandler
from launch.event_handlers import OnProcessExit, OnProcessStart
from launch.events import Shutdown
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch.launch_description import LaunchDescription
from launch.launch_description_sources import get_launch_description_from_frontend_launch_file
from launch.utilities import visit_all_entities_and_collect_futures

_LAUNCH_S_OWN = {"launch-prefix", "launch-prefix-filter", "emulate_tty", "sigterm_timeout", "sigkill_timeout"}


def include_yaml(python_file: str) -> LaunchDescription:
    """`ros2 launch` ignores a misspelt argument, and gives status 0 when a node fails. Here both are errors.

    That holds for the file on the command line; a launch file that includes this one keeps its own rules.
    """
    # IncludeLaunchDescription would refuse an argument that has no default, even when it is given.
    scenario = get_launch_description_from_frontend_launch_file(str(Path(python_file).with_suffix(".yaml")))
    if Path(python_file).name not in (Path(word).name for word in sys.argv):
        return scenario
    return _Strict([*_Outcome().handlers(), scenario])


class _Strict(LaunchDescription):
    def visit(self, context: LaunchContext) -> None:
        """Starts every process or none: after an error, launch would leave behind those that came before it."""
        known = [argument.name for argument in self.get_launch_arguments()]
        if unknown := {word.partition(":=")[0] for word in context.argv} - {*known, *_LAUNCH_S_OWN}:
            raise RuntimeError(f"there is no argument '{min(unknown)}'; use {', '.join(known)}")
        earlier = asyncio.all_tasks(context.asyncio_loop)
        try:
            futures = visit_all_entities_and_collect_futures(LaunchDescription(self.entities), context)
        except Exception:
            for start in asyncio.all_tasks(context.asyncio_loop) - earlier:
                start.cancel()
            raise
        for _, future in futures:
            context.add_completion_future(future)


class _AllEnded(Event):
    name = "upconv.AllEnded"


class _Outcome:
    """An exception is the only way to a status other than 0, so one is raised when the last process has ended."""

    def __init__(self) -> None:
        self._running, self._failure = 0, ""

    def handlers(self) -> list[RegisterEventHandler]:
        ended = EventHandler(matcher=lambda e: isinstance(e, _AllEnded), entities=[OpaqueFunction(function=self._end)])
        handlers = OnProcessStart(on_start=self._on_start), OnProcessExit(on_exit=self._on_exit), ended
        return list(map(RegisterEventHandler, handlers))

    def _on_start(self, *_: object) -> None:
        self._running += 1

    def _on_exit(self, event: ProcessExited, context: LaunchContext) -> list[EmitEvent]:
        self._running, status, events = self._running - 1, event.returncode, list[Event]()
        restarts = status < 0 and not event.action.get_sub_entities()  # it has no `on_exit: shutdown`
        if status and not restarts and not (context.is_shutdown and status in (-signal.SIGINT, -signal.SIGTERM)):
            cause = f"of {signal.Signals(-status).name}" if status < 0 else f"with status {status}"
            self._failure = self._failure or f"{event.process_name.rpartition('-')[0]} died {cause}"
            events.append(Shutdown(reason=self._failure))
        if self._failure and not self._running:
            events.append(_AllEnded())
        return [EmitEvent(event=each) for each in events]

    def _end(self, _: LaunchContext) -> None:
        raise RuntimeError(self._failure)
