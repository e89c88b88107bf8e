from types import SimpleNamespace

import pytest

from fuzzydesk.worker.control import State
from fuzzydesk.worker.scheduler import Scheduler
from fuzzydesk.worker.tasks import Effort, Turn


class Busy:
    def __init__(self, effort, state=State.READING, remaining=0):
        self.effort, self.state, self.progress = lambda _: effort, state, (0, remaining)
        self.turns, self.suspended = [], False

    def step(self, turn):
        self.turns.append(turn)

    def suspend(self):
        self.suspended = True


@pytest.mark.parametrize(
    ("paused", "low", "asked", "runs", "state"),
    [
        (False, False, False, "HEAVY LIGHT ESSENTIAL", State.READING),
        (False, True, False, "LIGHT ESSENTIAL", State.ON_BATTERY),
        (True, False, False, "ESSENTIAL", State.PAUSED),
        (True, True, True, "HEAVY LIGHT ESSENTIAL", State.READING),
    ],
)
def test_one_rule_for_pause_and_battery(monkeypatch, paused, low, asked, runs, state):
    battery = SimpleNamespace(percent=5, power_plugged=not low)
    monkeypatch.setattr("psutil.sensors_battery", lambda: battery)
    tasks = {
        it.name: Busy(it, remaining=9) for it in (Effort.HEAVY, Effort.LIGHT, Effort.ESSENTIAL)
    }
    outcome = Scheduler(list(tasks.values())).step(Turn(True, asked, asked, 0), paused)
    assert [name for name, task in tasks.items() if task.turns] == runs.split()
    assert all(task.suspended != bool(task.turns) for task in tasks.values())
    assert outcome.state is state


def test_only_the_first_task_with_work_may_finish_and_tells_the_state():
    tasks = [
        Busy(Effort.NONE),
        Busy(Effort.LIGHT, State.RECOGNISING, 3),
        Busy(Effort.HEAVY, State.LEARNING),
    ]
    outcome = Scheduler(tasks).step(Turn(False, True, True, 0), paused=False)
    assert [task.turns[0].finishing for task in tasks] == [True, True, False]
    assert (outcome.state, outcome.remaining, outcome.running) == (State.RECOGNISING, 3, True)


def test_a_task_behind_one_that_is_held_may_wait():
    tasks = [Busy(Effort.HEAVY), Busy(Effort.ESSENTIAL), Busy(Effort.ESSENTIAL)]
    Scheduler(tasks).step(Turn(True, False, False, 0), paused=True)
    assert [task.turns[0].patience > 0 for task in tasks[1:]] == [True, False]
