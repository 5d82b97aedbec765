"""A model file: a zip of model.json, the .npy arrays that it names, and their checksums.

Nothing is pickled.
"""

import io
import json
import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from types import NoneType, UnionType
from typing import IO, Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from xxhash import xxh3_128_hexdigest

from likethis.core.errors import Error
from likethis.core.files import atomic_file
from likethis.methods import METHODS, Ranker, module_of
from likethis.run.learning import Learned

FORMAT = 1
LARGEST_UNPACKED = 2_000_000_000
_MANIFEST = "model.json"
_CHECKSUM = "checksums.txt"
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ArithmeticError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
    MemoryError,
)


def save_learned(learned: Learned, path: Path) -> None:
    with atomic_file(path.expanduser()) as file:
        file.write(dump_learned(learned))


def dump_learned(learned: Learned) -> bytes:
    """The same model always gives the same bytes."""
    arrays: dict[int, tuple[str, Any]] = {}  # By identity: aspects share some.
    manifest = {"format": FORMAT, "model": _to_json(learned, arrays)}
    members = {_MANIFEST: json.dumps(manifest).encode()}
    for name, array in arrays.values():
        np.save(content := io.BytesIO(), array, allow_pickle=False)
        members[name] = content.getvalue()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, member in (*members.items(), (_CHECKSUM, _checksum(members))):
            archive.writestr(zipfile.ZipInfo(name), member, zipfile.ZIP_DEFLATED, 1)
    return packed.getvalue()


def load_learned(path: Path) -> Learned:
    try:
        with path.expanduser().open("rb") as file:
            return _load(file, path)
    except OSError as error:
        raise Error(
            f"{path} cannot be opened: {error.strerror}.", hint="Check the path."
        ) from error


def _load(file: IO[bytes], path: Path) -> Learned:
    try:
        with zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
                raise Error(
                    f"{path} unpacks to over {LARGEST_UNPACKED:,} bytes, the limit for a model.",
                    hint="Save fewer aspects in one model.",
                )
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] > FORMAT:
                raise Error(
                    f"{path} has model format {manifest['format']}; this version reads {FORMAT}.",
                    hint="Upgrade likethis.",
                )
            members = {name: archive.read(name) for name in archive.namelist()}
        if members.pop(_CHECKSUM) != _checksum(members):
            raise ValueError("the checksum differs")
        stored = manifest["model"]
        if stored["method"] not in METHODS:
            raise Error(
                f"{path} needs the method {stored['method']!r}, which this version lacks.",
                hint="Upgrade likethis.",
            )
        reader = _Reader(members, module_of(stored["method"]).Ranker)
        learned: Learned = reader.restore(stored, Learned)
        return learned
    except _DAMAGE as error:
        raise Error(
            f"{path} is damaged, or is not a likethis model.",
            hint="Make it again with --save-model.",
        ) from error


def _checksum(members: dict[str, bytes]) -> bytes:
    """A zip's own checks pass when a member is replaced, and the arrays must fit each other."""
    digests = (f"{name} {xxh3_128_hexdigest(members[name])}\n" for name in sorted(members))
    return "".join(digests).encode()


def _to_json(value: Any, arrays: dict[int, tuple[str, Any]]) -> Any:
    if isinstance(value, np.ndarray):
        return {"array": arrays.setdefault(id(value), (f"{len(arrays)}.npy", value))[0]}
    if is_dataclass(value):
        return {f.name: _to_json(getattr(value, f.name), arrays) for f in fields(value) if f.init}
    if isinstance(value, dict):
        return {key: _to_json(item, arrays) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_to_json(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


class _Reader:
    """Builds only the types that our own annotations name, whatever the file says."""

    def __init__(self, members: dict[str, bytes], ranker_class: type) -> None:
        self._members = members
        self._ranker_class = ranker_class
        self._arrays: dict[str, Any] = {}

    def restore(self, stored: Any, kind: Any) -> Any:
        kind = self._ranker_class if kind is Ranker else kind
        origin, inner = get_origin(kind) or kind, get_args(kind)
        if origin in (Union, UnionType):
            (filled,) = (option for option in inner if option is not NoneType)
            return None if stored is None else self.restore(stored, filled)
        if origin is np.ndarray or getattr(origin, "__name__", "") == "NDArray":
            return self._array(stored["array"])
        if isinstance(kind, type) and is_dataclass(kind):
            types = get_type_hints(kind)
            return kind(**{name: self.restore(item, types[name]) for name, item in stored.items()})
        if origin is dict:
            return {key: self.restore(item, inner[1]) for key, item in stored.items()}
        if origin in (list, tuple):
            kinds = inner if origin is tuple and ... not in inner else inner[:1] * len(stored)
            return origin(self.restore(*pair) for pair in zip(stored, kinds, strict=True))
        if kind is Any or (stored in inner if origin is Literal else _is(stored, kind)):
            return stored
        raise TypeError(f"expected {kind}")

    def _array(self, name: str) -> Any:
        if name not in self._arrays:
            self._arrays[name] = np.load(io.BytesIO(self._members[name]), allow_pickle=False)
        return self._arrays[name]


def _is(stored: Any, kind: type) -> bool:
    return isinstance(stored, int | float if kind is float else kind)
