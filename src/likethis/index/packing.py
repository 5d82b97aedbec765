"""Arrays, and plain values that hold them, as bytes for the cache. Nothing is pickled."""

import marshal
import sys
from dataclasses import fields, is_dataclass
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np

_PLAIN = {type(None), bool, int, float, str, bytes}
_CONTAINERS = {"list": list, "tuple": tuple}
_SPARSE = ("csr_array", "csr_matrix", "csc_array", "csc_matrix")
_ALIGNMENT = 16
_CANONICAL = 2  # Later versions of marshal write equal values in different ways.

Chunks = list[bytes | memoryview]


def pack(value: Any) -> Chunks:
    """Chunks that share the arrays' memory. Raises TypeError for any other kind of value."""
    packer = _Packer()
    head = marshal.dumps(packer.describe(value), _CANONICAL)
    head += bytes(-(len(head) + 8) % _ALIGNMENT)
    return [len(head).to_bytes(8), head, *packer.chunks]


def unpack(content: memoryview) -> Any:
    """The arrays are views of `content`."""
    body = 8 + int.from_bytes(content[:8])
    return _restore(content[body:], marshal.loads(content[8:body]))


class _Packer:
    def __init__(self) -> None:
        self.chunks: Chunks = []
        self._size = 0

    def describe(self, item: Any) -> Any:
        kind = type(item)
        if kind in _PLAIN:
            return item
        if kind in (list, tuple):
            if _PLAIN.issuperset(map(type, item)):
                return "plain", item
            return kind.__name__, list(map(self.describe, item))
        if kind is dict:
            return "dict", self.describe(list(item)), self.describe(list(item.values()))
        if kind is np.ndarray and item.dtype.kind in "biufSU":
            offset, padding = self._size, -item.nbytes % _ALIGNMENT
            self.chunks += [item.ravel().view(np.uint8).data, bytes(padding)]
            self._size += item.nbytes + padding
            return "array", item.dtype.str, item.shape, offset
        if isinstance(item, np.generic):
            return "scalar", self.describe(np.asarray(item))
        if kind.__name__ in _SPARSE:
            arrays = self.describe((item.data, item.indices, item.indptr))
            return "sparse", kind.__name__, arrays, self.describe(item.shape)
        if is_dataclass(item) and getattr(sys.modules[kind.__module__], kind.__name__, 0) is kind:
            given = {field.name: getattr(item, field.name) for field in fields(item) if field.init}
            return "dataclass", kind.__module__, kind.__name__, self.describe(given)
        raise TypeError(f"{kind} cannot be packed")


def _restore(body: memoryview, item: Any) -> Any:
    restore = partial(_restore, body)
    match item:
        case "plain", value:
            return value
        case "dict", keys, values:
            return dict(zip(restore(keys), restore(values), strict=True))
        case "array", dtype, shape, offset:
            return np.ndarray(shape, dtype, body, offset)
        case "scalar", array:
            return restore(array)[()]
        case "sparse", name, arrays, shape:
            sparse = getattr(import_module("scipy.sparse"), name)
            return sparse(restore(arrays), shape=restore(shape))
        case "dataclass", module, name, given:
            return getattr(import_module(module), name)(**restore(given))
        case container, items:
            return _CONTAINERS[container](map(restore, items))
    return item
