"""What a test cell holds in place of a student's function."""

import pickle
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from autograder.files import digest
from linreg.checks.calls import CallResult, Remote
from linreg.checks.expectations import call

Memory = dict[tuple[str, int], CallResult]


class Proxy(Remote):
    """One for each test cell. A call that an earlier cell has made is answered from `memory`."""

    def __init__(self, name: str, send: Callable[..., dict[str, Any]], memory: Memory) -> None:
        self.__name__ = name
        self._send, self._memory = send, memory
        self._calls: Counter[str] = Counter()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return call(self, *args, **kwargs)

    def try_call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> CallResult:
        files = {path: path.read_bytes() for path in args if isinstance(path, Path)}
        inputs = pickle.dumps((args, kwargs, files), pickle.HIGHEST_PROTOCOL)
        # A repeat within one test cell is really made, since it tests that the result repeats.
        self._calls[identity := digest(inputs)] += 1
        if (key := (identity, self._calls[identity])) not in self._memory:
            self._memory[key] = CallResult.from_reply(self._send(inputs=inputs))
        return self._memory[key]
