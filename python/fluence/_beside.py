"""Work on a second thread."""

import importlib
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager


@contextmanager
def meanwhile(work: Callable[[], object] | None) -> Iterator[None]:
    """Does `work`, which must not fail, beside the block. Python starts no thread once its main one has ended."""
    thread = threading.Thread(target=work, name="fluence-beside")
    is_beside = work is not None and threading.main_thread().is_alive()
    (thread.start if is_beside else thread.run)()
    try:
        yield
    finally:
        if is_beside:
            thread.join()


def importing(modules: Iterable[str]) -> Callable[[], object] | None:
    """Work for `meanwhile`. There, Ctrl-C cannot leave a module half imported, which NumPy does not survive."""
    missing = [name for name in modules if name not in sys.modules]
    return (lambda: [importlib.import_module(name) for name in missing]) if missing else None
