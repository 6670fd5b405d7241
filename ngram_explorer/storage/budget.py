"""One memory budget for the whole server. Large steps announce their size, and get room, a wait or a refusal.

What is in use is measured, not added up, so it takes in open tabs, uploads, training and the transformer too.
"""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from lm import effort
from lm.errors import InputError
from lm.reading.limits import MEGABYTE
from ngram_explorer.labels import memory
from ngram_explorer.storage import jobs, machine
from ngram_explorer.storage.cache import CACHE, Cache
from ngram_explorer.storage.jobs import Job

SMALL = 16 * MEGABYTE  # a step below this always goes ahead
_LEAST_CACHE = 64 * MEGABYTE  # however short memory is, or every frame would count again
_LARGE_SHARE = 0.9  # of the budget; the rest is kept for everybody's small steps
_LONGEST_WAIT = 60  # seconds, for other large work to end
_PROMISE_SECONDS = 4
_LOOK_SECONDS = 1  # between looks at the memory while there is only small work
_GARBAGE_SECONDS = 5  # after this long, what seems to be in use may be garbage
ADVICE = "Lower the order, or use a shorter text."


class NoRoomError(InputError):
    """`spare` is what there is now. If `is_busy`, there will be enough once other visitors have finished."""

    def __init__(self, needed: float, spare: float, is_busy: bool, work: str = "This", advice: str = ADVICE) -> None:
        why = " while others are using it" if is_busy else ""
        later = " Or try again in a few minutes." if is_busy else ""
        sizes = f"about {memory(needed)} of memory, and the server has {memory(spare)} to spare"
        super().__init__(f"{work} needs {sizes}{why}. {advice}{later}")
        self.needed, self.spare, self.is_busy = needed, spare, is_busy


@contextmanager
def refused_as(work: str, advice: str) -> Iterator[None]:
    """Name the work in a refusal, and what to do about it."""
    try:
        yield
    except NoRoomError as refusal:
        raise NoRoomError(refusal.needed, refusal.spare, refusal.is_busy, work, advice) from None


class Budget:
    def __init__(self, size: float, cache: Cache, in_use: Callable[[], float] = machine.memory_in_use) -> None:
        self.size, self._cache, self._in_use = size, cache, in_use
        self._jobs: set[Job] = set()  # that have been promised room
        self._lock = threading.Condition()
        self._looked = self._given_back = float("-inf")

    @contextmanager
    def supervising(self, job: Job) -> Iterator[None]:
        """Work in this block is stopped if abandoned, and refused if it will not fit."""
        was_current, was_supervising = jobs.CURRENT.set(job), effort.supervisor.set(partial(self._allow, job))
        try:
            yield
        except MemoryError:
            raise InputError(f"The server ran out of memory. {ADVICE}") from None
        finally:
            jobs.CURRENT.reset(was_current)
            effort.supervisor.reset(was_supervising)
            if job in self._jobs:
                with self._lock:
                    self._jobs.discard(job)
                    self._lock.notify_all()
            self._keep_within()

    def _allow(self, job: Job, needed: float) -> None:
        job.stop_if_abandoned()
        job.heard = time.monotonic()
        if needed < SMALL:
            return
        deadline = time.monotonic() + _LONGEST_WAIT
        with self._lock:
            while (short := self._make_room(job, needed)) > 0:
                job.reserved = 0  # or two jobs could wait for each other
                promised = self._promised(job)
                # What they were promised is counted twice by now, if they have taken it.
                if short > 2 * promised or needed > _LARGE_SHARE * self.size or time.monotonic() > deadline:
                    is_busy = short <= promised + self._cache.held_by_others(job)
                    raise NoRoomError(needed, max(0, needed - short), is_busy)
                self._lock.wait(0.25)
                job.stop_if_abandoned()
            job.reserved, job.heard = max(job.reserved, needed), time.monotonic()
            self._jobs.add(job)

    def _promised(self, but: Job) -> float:
        """A job that has gone quiet has taken its room by now, or waits for the one that asks."""
        since = time.monotonic() - _PROMISE_SECONDS
        return sum(job.reserved for job in self._jobs if job is not but and job.heard > since)

    def _make_room(self, job: Job, needed: float) -> float:
        """Returns what is still lacking. Nothing is dropped if dropping all that may go would not do."""
        while (short := self._in_use() + self._promised(job) + needed - _LARGE_SHARE * self.size) > 0:
            if time.monotonic() - self._given_back > _GARBAGE_SECONDS:
                self._give_back()
            elif short > (droppable := self._cache.droppable(job)):
                return short - droppable
            else:
                self._cache.drop(short, job)
                self._give_back()
        return 0

    def _keep_within(self) -> None:
        """Many small results add up too."""
        if time.monotonic() - self._looked > _LOOK_SECONDS:
            self._looked = time.monotonic()
            excess = min(self._in_use() - self.size, self._cache.weight - _LEAST_CACHE)
            if excess > 0 and self._cache.drop(excess, None):
                self._give_back()

    def _give_back(self) -> None:
        gc.collect()
        machine.return_free_memory()
        self._given_back = time.monotonic()


BUDGET = Budget(float(os.environ.get("NGRAM_MEMORY_MB", 0)) * MEGABYTE or machine.memory() / 2, CACHE)
