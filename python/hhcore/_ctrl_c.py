"""Keeping Ctrl-C out of code that cannot bear it."""

import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import resource_tracker


@contextmanager
def deferred() -> Iterator[None]:
    """Ctrl-C takes effect at the end of the block, which must therefore be short.

    Pools and futures take locks in Python code. A KeyboardInterrupt in the middle of that leaves
    one held, and the pool then never shuts down.
    """
    handler = signal.getsignal(signal.SIGINT)
    # Only a handler in Python raises, and only in the main thread.
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    heard = []
    signal.signal(signal.SIGINT, lambda *arguments: heard.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if heard:
            handler(*heard[0])


@contextmanager
def blocked_in_children() -> Iterator[None]:
    """A worker that starts in the block is deaf to Ctrl-C even before its own code runs."""
    if os.name != "posix":
        yield
        return
    # The first worker would start this helper, which lifts the block.
    resource_tracker.ensure_running()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
