"""What executors share: a queue of calls, and a thread that sees each one through."""

from abc import ABC, abstractmethod
from concurrent.futures import Future, ThreadPoolExecutor

from frontrace.running.target import Call
from frontrace.runs import Outcome


class ThreadedExecutor(ABC):
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._threads = ThreadPoolExecutor(workers, "frontrace-worker")
        self._futures: set[Future[Outcome]] = set()

    def submit(self, call: Call) -> Future[Outcome]:
        future = self._threads.submit(self._run, call)
        self._futures.add(future)
        future.add_done_callback(self._futures.discard)
        return future

    def cancel_waiting(self) -> None:
        for future in self._futures.copy():
            future.cancel()

    @abstractmethod
    def _run(self, call: Call) -> Outcome: ...
