"""A process that trains one run. The server writes a task, and then one request for each checkpoint."""

from typing import NamedTuple

from lm.neural.examples import Examples
from lm.neural.recipe import Recipe
from lm.neural.training import Checkpoint, train
from lm.neural.weights import DivergenceError
from ngram_explorer.results.process import Process, Receive, Send


class Task(NamedTuple):
    training: Examples
    held_out: Examples | None
    recipe: Recipe
    checkpoint_count: int


class Worker(Process):
    def __init__(self) -> None:
        super().__init__(train_on_request)

    def begin(self, task: Task) -> None:
        self.send(task)

    def next_checkpoint(self) -> Checkpoint:
        self.send(None)
        checkpoint: Checkpoint = self.receive()
        for array in checkpoint.weights.values():
            array.flags.writeable = False
        return checkpoint


def train_on_request(receive: Receive, send: Send) -> None:
    run = train(*receive())
    while True:
        receive()
        try:
            send(next(run))
        except DivergenceError as error:
            send(error)
