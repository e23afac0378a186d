"""What a test cell holds in place of a student's function."""

import base64
import json
import weakref
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from autograder.files import digest
from linreg.checks.calls import CallResult, Remote
from linreg.checks.encoding import encode
from linreg.checks.expectations import call

Memory = dict[tuple[str, int], CallResult]


class Packed(NamedTuple):
    data: Any  # encoded
    digest: str


# By the id of a table that still exists: a copy, to notice a change, and its packed form.
_tables: dict[int, tuple[pd.DataFrame, Packed]] = {}


def _pack(value: Any) -> Packed:
    """A table that serves many tests and students is encoded only once."""
    known = _tables.get(id(value))
    if known and known[0].equals(value):
        return known[1]
    packed = Packed(data := encode(value), digest(json.dumps(data)))
    if isinstance(value, pd.DataFrame):
        _tables[id(value)] = value.copy(), packed
        weakref.finalize(value, _tables.pop, id(value), None)
    return packed


class Proxy(Remote):
    """One for each test cell. A call that an earlier cell has made is answered from `memory`."""

    def __init__(self, name: str, send: Callable[..., dict[str, Any]], memory: Memory) -> None:
        self.__name__ = name
        self._send, self._memory = send, memory
        self._calls: Counter[str] = Counter()

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return call(self, *args, **kwargs)

    def try_call(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> CallResult:
        paths = (argument for argument in args if isinstance(argument, Path))
        files = {str(path): base64.b64encode(path.read_bytes()).decode() for path in paths}
        packed, rest = [*map(_pack, args)], {"kwargs": encode(kwargs), "files": files}
        request = {"args": ["list", *(each.data for each in packed)], **rest}
        # A cell that repeats a call wants to know whether the result repeats.
        self._calls[inputs := digest(json.dumps(rest), *(each.digest for each in packed))] += 1
        if (key := (inputs, self._calls[inputs])) not in self._memory:
            self._memory[key] = CallResult.from_reply(self._send(**request))
        return self._memory[key]
