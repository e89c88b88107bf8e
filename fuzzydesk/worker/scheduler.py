"""Gives the background tasks their turns by priority, under one rule for pause and battery."""

from dataclasses import dataclass, replace

from fuzzydesk.worker.battery import Battery
from fuzzydesk.worker.control import State
from fuzzydesk.worker.tasks import TICK, Effort, Task, Turn


@dataclass(slots=True)
class Outcome:
    state: State = State.IDLE  # this and the next two are those of the first task with work
    done: int = 0
    remaining: int = 0
    running: bool = False  # some task has more to do at once
    held: bool = False  # some task has work, and may not do it now


class Scheduler:
    def __init__(self, tasks: list[Task]) -> None:
        """The most urgent first."""
        self._tasks = tasks
        self._battery = Battery()

    def step(self, turn: Turn, paused: bool) -> Outcome:
        paused = paused and turn.following and not turn.asked
        outcome = Outcome(State.PAUSED if paused else State.IDLE)
        for task in self._tasks:
            first, patience = not (outcome.running or outcome.held), 0 if outcome.running else TICK
            turn = replace(turn, first=first, patience=patience)
            effort = task.effort(turn)
            if held := self._holds(effort, turn, paused):
                task.suspend()
                outcome.held |= bool(effort)
            else:
                task.step(turn)
                effort = task.effort(turn)
                outcome.running |= bool(effort)
            done, remaining = task.progress
            if effort and remaining and not outcome.remaining:
                outcome.done, outcome.remaining = done, remaining
            if effort and outcome.state is State.IDLE and (remaining or not held):
                outcome.state = State.ON_BATTERY if held else task.state
        return outcome

    def _holds(self, effort: Effort, turn: Turn, paused: bool) -> bool:
        """Whoever asks outright is served all the same."""
        if effort is Effort.ESSENTIAL or turn.asked or not turn.following:
            return False
        return paused or (effort is Effort.HEAVY and self._battery.is_low())
