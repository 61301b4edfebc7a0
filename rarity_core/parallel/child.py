"""A worker process: it reads pickled calls from its parent and writes back their results."""

import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable
from importlib import import_module


def main() -> None:
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a library's prints must not reach the pipe
    import_module("rarity_core.comparison.fitting")  # now, so that a worker started early is ready
    calls: queue.SimpleQueue[Callable[[], object]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                calls.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the parent is gone: stop, even in the middle of a fit

    threading.Thread(target=listen, daemon=True).start()
    while True:
        pickle.dump(calls.get()(), answers)
        answers.flush()


if __name__ == "__main__":
    main()
