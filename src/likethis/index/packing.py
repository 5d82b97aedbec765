"""Arrays, and plain values that hold them, as bytes for the cache. Nothing is pickled."""

import marshal
import sys
from dataclasses import fields, is_dataclass
from importlib import import_module
from typing import Any

import numpy as np

_PLAIN = {type(None), bool, int, float, str, bytes}
_CONTAINERS = {"list": list, "tuple": tuple}
_SPARSE = ("csr_array", "csr_matrix", "csc_array", "csc_matrix")
_ALIGNMENT = 16
_CANONICAL = 2  # Later versions of marshal write equal values in different ways.


def pack(value: Any) -> list[bytes | memoryview]:
    """Chunks that share the arrays' memory. Raises TypeError for any other kind of value."""
    buffers: list[bytes | memoryview] = []
    size = 0

    def describe(item: Any) -> Any:
        nonlocal size
        kind = type(item)
        if kind in _PLAIN:
            return item
        if kind in (list, tuple):
            if _PLAIN.issuperset(map(type, item)):
                return "plain", item
            return kind.__name__, [describe(inner) for inner in item]
        if kind is dict:
            return "dict", describe(list(item)), describe(list(item.values()))
        if kind is np.ndarray and item.dtype.kind in "biufSU":
            offset, padding = size, -item.nbytes % _ALIGNMENT
            buffers.extend([item.ravel().view(np.uint8).data, bytes(padding)])
            size += item.nbytes + padding
            return "array", item.dtype.str, item.shape, offset
        if isinstance(item, np.generic):
            return "scalar", describe(np.asarray(item))
        if kind.__name__ in _SPARSE:
            arrays = describe((item.data, item.indices, item.indptr))
            return "sparse", kind.__name__, arrays, describe(item.shape)
        if is_dataclass(item) and getattr(sys.modules[kind.__module__], kind.__name__, 0) is kind:
            given = {field.name: getattr(item, field.name) for field in fields(item) if field.init}
            return "dataclass", kind.__module__, kind.__name__, describe(given)
        raise TypeError(f"{kind} cannot be packed")

    head = marshal.dumps(describe(value), _CANONICAL)
    head += bytes(-(len(head) + 8) % _ALIGNMENT)
    return [len(head).to_bytes(8), head, *buffers]


def unpack(content: memoryview) -> Any:
    """The arrays are views of `content`."""
    body = 8 + int.from_bytes(content[:8])

    def restore(item: Any) -> Any:
        match item:
            case "plain", value:
                return value
            case "dict", keys, values:
                return dict(zip(restore(keys), restore(values), strict=True))
            case "array", dtype, shape, offset:
                return np.ndarray(shape, dtype, content, body + offset)
            case "scalar", array:
                return restore(array)[()]
            case "sparse", name, arrays, shape:
                # scipy sorts indices in place, so it needs arrays of its own.
                sparse = getattr(import_module("scipy.sparse"), name)
                return sparse(restore(arrays), shape=restore(shape), copy=True)
            case "dataclass", module, name, given:
                return getattr(import_module(module), name)(**restore(given))
            case container, items:
                return _CONTAINERS[container](map(restore, items))
        return item

    return restore(marshal.loads(content[8:body]))
