"""Training runs, shared by everyone who asks for the same data and recipe.

A run goes on only while somebody keeps calling `follow`. A seed reproduces it, so one whose worker was ended is
continued by training it again from the start, past the checkpoints that were kept.
"""

import threading
import time
from bisect import bisect_left
from collections.abc import Hashable
from dataclasses import dataclass
from enum import Enum

from cachetools import LRUCache

from lm.effort import announce
from lm.errors import InputError, require_number
from lm.neural.examples import Examples
from lm.neural.recipe import Recipe, parameter_count, training_bytes, what_to_lower
from lm.neural.training import CHECKPOINTS, Checkpoint, checkpoint_steps, train
from lm.neural.weights import DivergenceError
from lm.reading.limits import MEGABYTE
from ngram_explorer.results.data import Data
from ngram_explorer.results.process import WorkerDiedError, spare_cores
from ngram_explorer.results.worker import Task, Worker
from ngram_explorer.storage.budget import refused_as

_FEWEST_CHECKPOINTS = 8
_LEAST_BYTES = 128 * 1024  # charged for any run, so that the budget also bounds their number
_TICK = 0.05  # seconds between looks at the clock
_DIED = "Training stopped unexpectedly, perhaps for lack of memory. Try again in a moment, or choose a smaller model."
_BUSY = "Too many training runs are waiting for a turn. Try again in a moment."


class State(Enum):
    WAITING = "waiting"  # for a turn
    TRAINING = "training"
    PAUSED = "paused"  # it has gone as far as anyone is asking
    FINISHED = "finished"
    FAILED = "failed"


@dataclass(frozen=True)
class Run:
    """A run at one moment."""

    checkpoints: tuple[Checkpoint, ...]  # so far; step 0 is always there
    steps: tuple[int, ...]  # of all its checkpoints, those to come included
    state: State
    message: str = ""  # why it failed
    ahead: int = 0  # runs before it in the queue


@dataclass(frozen=True)
class Limits:
    at_once: int = spare_cores()
    waiting: int = 32
    seconds: float = 120  # of training, for one run
    idle_seconds: float = 5  # how long a call to `follow` counts for
    worker_bytes: int = 512 * MEGABYTE
    run_bytes: int = 128 * MEGABYTE  # of one run's checkpoints
    kept_bytes: int = 512 * MEGABYTE  # of all runs' checkpoints

    def checkpoint_count(self, recipe: Recipe, vocabulary_size: int) -> int:
        """Fewer for big weights. Refuses a recipe that would take too much memory."""
        parameters = parameter_count(recipe, vocabulary_size)
        count = min(CHECKPOINTS, min(self.run_bytes, self.kept_bytes) // (4 * parameters))
        if count < _FEWEST_CHECKPOINTS or training_bytes(recipe, vocabulary_size) > self.worker_bytes:
            problem = f"Training this model of {parameters:,} parameters would take too much memory."
            raise InputError(f"{problem} {what_to_lower(recipe)}")
        return count


LIMITS = Limits()


class _Record:
    """What is known of a run. It changes only under the scheduler's lock."""

    def __init__(self, key: Hashable, steps: list[int], checkpoint_bytes: int) -> None:
        self.key, self.steps, self.checkpoint_bytes = key, tuple(steps), checkpoint_bytes
        self.checkpoints: tuple[Checkpoint, ...] = ()
        self.opening = threading.Lock()  # held while step 0 is made
        self.asked: dict[int, float] = {}  # when each number of checkpoints was last asked for
        self.failure, self.diverged = "", False

    def bytes_of(self, checkpoint_count: int) -> int:
        return max(_LEAST_BYTES, checkpoint_count * self.checkpoint_bytes)

    def wanted(self, since: float) -> int:
        return max((count for count, when in self.asked.items() if when > since), default=0)


@dataclass
class _Turn:
    """A run's hold on a worker."""

    worker: Worker | None = None  # None while it starts
    deadline: float = float("inf")  # for the checkpoint that it is working on
    is_over: bool = False


class Scheduler:
    """Gives runs their turns, first come, first served. Each turn has a thread, and one more watches the clock."""

    def __init__(self, limits: Limits = LIMITS) -> None:
        self.limits = limits
        self._lock = threading.Condition()
        self._records: LRUCache[Hashable, _Record] = LRUCache(
            limits.kept_bytes, getsizeof=lambda record: record.bytes_of(len(record.checkpoints))
        )
        self._queue: dict[_Record, Task] = {}  # in order of arrival
        self._turns: dict[_Record, _Turn] = {}
        self._spare: Worker | None = None
        self._keeps_spare = self._is_watching = False

    def follow(self, data: Data, recipe: Recipe, until: int | None = None) -> Run:
        """Ask for a run to go on to the first checkpoint at or after step `until`, or to its end.

        This never waits for training. Only the first call does any work, to make step 0.
        """
        if until is not None:
            require_number("until", until, 0, float("inf"), whole=True)
        count, key = self.limits.checkpoint_count(recipe, data.vocab.size), (data.recipe, recipe)
        with self._lock:
            if not (record := self._records.get(key)):
                checkpoint_bytes = 4 * parameter_count(recipe, data.vocab.size)
                self._keep(record := _Record(key, checkpoint_steps(recipe.steps, count), checkpoint_bytes))
        with record.opening:
            if not record.checkpoints:
                first = next(train(*_task(data, recipe, count)))
                with self._lock:
                    self._add(record, first)
        wanted = len(record.steps) if until is None else bisect_left(record.steps, min(until, recipe.steps)) + 1
        with self._lock:
            if not record.diverged and not self._is_wanted(record):
                record.failure = ""  # the cause may have passed, so a new request gets a new try
            record.asked[wanted] = time.monotonic()
            if not self._lacks_turn(record):
                return self._snapshot(record)
            if len(self._queue) >= self.limits.waiting:
                return Run(record.checkpoints, record.steps, State.FAILED, _BUSY)
        with refused_as("Training this model", what_to_lower(recipe)):
            announce(training_bytes(recipe, data.vocab.size) + record.bytes_of(count) + 10 * len(data.training.ids))
        task = _task(data, recipe, count)  # outside the lock, which every visitor needs
        with self._lock:
            if self._lacks_turn(record) and len(self._queue) < self.limits.waiting:
                self._queue[record] = task
                self._schedule()
            return self._snapshot(record)

    def peek(self, data: Data, recipe: Recipe) -> Run | None:
        """The run as it is, if anything of it is kept. This neither starts it nor keeps it going."""
        with self._lock:
            record = self._records.get((data.recipe, recipe))
            return self._snapshot(record) if record and record.checkpoints else None

    def warm_up(self) -> None:
        """From now on keep one worker started, so that a run need not wait for Python to load."""
        with self._lock:
            self._keeps_spare = True
        self._replace_spare()

    def close(self) -> None:
        """End every worker. The checkpoints stay."""
        with self._lock:
            spare, self._spare, self._keeps_spare = self._spare, None, False
            self._queue.clear()
            for turn in self._turns.values():
                self._end(turn)
            self._lock.wait_for(lambda: not self._turns)
        if spare:
            spare.close()

    # These need the lock.

    def _wanted(self, record: _Record) -> int:
        return record.wanted(since=time.monotonic() - self.limits.idle_seconds)

    def _is_wanted(self, record: _Record) -> bool:
        """Whether somebody is asking for checkpoints that the run does not have."""
        return self._wanted(record) > len(record.checkpoints)

    def _lacks_turn(self, record: _Record) -> bool:
        is_placed = record in self._queue or (record in self._turns and not self._turns[record].is_over)
        return self._is_wanted(record) and not record.failure and not is_placed

    def _snapshot(self, record: _Record) -> Run:
        ahead = 0
        if len(record.checkpoints) == len(record.steps):
            state = State.FINISHED
        elif record.failure:
            state = State.FAILED
        elif not self._is_wanted(record):
            state = State.PAUSED
        elif record in self._turns and not self._turns[record].is_over:
            state = State.TRAINING
        else:
            state, ahead = State.WAITING, [*self._queue, record].index(record)
        return Run(record.checkpoints, record.steps, state, record.failure if state is State.FAILED else "", ahead)

    def _add(self, record: _Record, checkpoint: Checkpoint) -> None:
        if not record.checkpoints or checkpoint.step > record.checkpoints[-1].step:  # else it is being redone
            record.checkpoints += (checkpoint,)
            self._keep(record)

    def _keep(self, record: _Record) -> None:
        """Weigh a run again. Those that nobody is training are dropped first to make room."""
        for active in (*self._queue, *self._turns):
            self._records.get(active.key)
        self._records.pop(record.key, None)
        self._records[record.key] = record

    def _schedule(self) -> None:
        for record in [each for each in self._queue if not self._is_wanted(each) or each.key not in self._records]:
            del self._queue[record]
        for record, turn in self._turns.items():
            if time.monotonic() > turn.deadline and not turn.is_over:
                record.failure = (
                    f"Training was stopped at the limit of {self.limits.seconds:g} seconds. "
                    "Lower the number of steps, or choose a smaller model."
                )
            # A paused run keeps its worker while it is followed, unless another run needs the turn.
            must_yield = not self._is_wanted(record) and (self._queue or not self._wanted(record))
            if record.failure or must_yield:
                self._end(turn)
        while self._queue and self._has_room_for(record := next(iter(self._queue))):
            turn = self._turns[record] = _Turn()
            arguments = (record, turn, self._queue.pop(record))
            threading.Thread(target=self._take_turn, args=arguments, name="training turn", daemon=True).start()
        if (self._queue or self._turns) and not self._is_watching:
            self._is_watching = True
            threading.Thread(target=self._watch, name="training clock", daemon=True).start()

    def _has_room_for(self, record: _Record) -> bool:
        """Runs in training must fit in the budget together, or they would drop each other's checkpoints."""
        needed = sum(each.bytes_of(len(each.steps)) for each in (*self._turns, record))
        return record not in self._turns and len(self._turns) < self.limits.at_once and needed <= self.limits.kept_bytes

    def _end(self, turn: _Turn) -> None:
        turn.is_over = True
        if turn.worker:
            turn.worker.kill()
        self._lock.notify_all()

    # These run in threads of their own.

    def _watch(self) -> None:
        while True:
            time.sleep(_TICK)
            with self._lock:
                self._schedule()
                if not (self._queue or self._turns):
                    self._is_watching = False
                    return

    def _take_turn(self, record: _Record, turn: _Turn, task: Task) -> None:
        try:
            with self._lock:
                worker, self._spare = self._spare, None
            if worker and worker.process.poll() is not None:
                worker.close()
                worker = None
            turn.worker = worker or Worker()
            self._collect(record, turn, turn.worker, task)
        except DivergenceError as error:
            with self._lock:
                record.failure, record.diverged = str(error), True
        except (WorkerDiedError, OSError):
            with self._lock:
                if not turn.is_over:
                    record.failure = _DIED
        finally:
            if turn.worker:
                turn.worker.close()
            with self._lock:
                del self._turns[record]
                self._schedule()
                self._lock.notify_all()
            self._replace_spare()

    def _collect(self, record: _Record, turn: _Turn, worker: Worker, task: Task) -> None:
        seconds_left = self.limits.seconds
        for number in range(len(record.steps)):
            with self._lock:
                while not (turn.is_over or self._is_wanted(record)):
                    self._lock.wait(_TICK)
                if turn.is_over:
                    return
                turn.deadline = time.monotonic() + seconds_left
            if number == 0:
                worker.begin(task)
            checkpoint = worker.next_checkpoint()
            with self._lock:
                seconds_left, turn.deadline = turn.deadline - time.monotonic(), float("inf")
                self._add(record, checkpoint)
                if seconds_left < 0:
                    turn.deadline = 0
                    self._schedule()

    def _replace_spare(self) -> None:
        with self._lock:
            if not self._keeps_spare or self._spare:
                return
        worker = Worker()
        with self._lock:
            if self._keeps_spare and not self._spare:
                self._spare = worker
                return
        worker.close()


def _task(data: Data, recipe: Recipe, checkpoint_count: int) -> Task:
    held_out = Examples.of(data.held_out_text) if data.can_evaluate else None
    return Task(Examples.of(data.training), held_out, recipe, checkpoint_count)


_SCHEDULER = Scheduler()
follow, warm_up = _SCHEDULER.follow, _SCHEDULER.warm_up
