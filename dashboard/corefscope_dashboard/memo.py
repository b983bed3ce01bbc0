"""A cache that tabs share. Unlike Streamlit's, it can be filled before the server is up."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from threading import Lock
from typing import Any, TypeVar, cast

T = TypeVar("T")


@dataclass
class _Entry:
    lock: Lock = field(default_factory=Lock)
    ready: bool = False
    value: Any = None


class Memo:
    """A cache of the most recently used values.

    Each is computed once, however many tabs ask at the same time.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: OrderedDict[Hashable, _Entry] = OrderedDict()
        self._lock = Lock()

    def __getitem__(self, key: Hashable) -> Any:
        """A value that has been computed."""
        return self._entries[key].value

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the cached value, or compute it.

        A failure is not cached, so the next caller tries again.
        """
        with self._lock:
            entry = self._entries.setdefault(key, _Entry())
            self._entries.move_to_end(key)
            while len(self._entries) > self._size:
                self._entries.popitem(last=False)
        with entry.lock:
            if not entry.ready:
                entry.value = compute()
                entry.ready = True
            return cast(T, entry.value)
