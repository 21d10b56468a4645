"""Console scripts that a launch can interrupt while they are still loading."""

import gc
import os
import signal
from collections.abc import Callable
from importlib import import_module


def deferred(module: str) -> Callable[[], None]:
    """The module's `main`. When one node refuses to start, the launch interrupts the others, in mid-import if need be,
    and their tracebacks would bury the one line that names the cause.
    """

    def main() -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        os.environ.setdefault("OMP_NUM_THREADS", "1")  # BLAS's other threads would only spin between small products
        gc.disable()  # what the imports make lives for ever, and need never be searched for garbage
        loaded = import_module(module)
        gc.freeze()
        gc.enable()
        loaded.main()

    return main
