"""Dataclasses of numpy arrays as flat `name -> array` mappings, for files that hold no code."""

import dataclasses
import typing
import zipfile
import zlib
from collections.abc import Mapping
from functools import cache
from tokenize import TokenError
from typing import Any

import numpy as np

# What reading a damaged .npy, .npz or JSON file, or restoring a record from it, can raise.
DAMAGE = (
    *(ValueError, KeyError, TypeError, EOFError, SyntaxError, TokenError),
    *(zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError),
)
_hints: Any = cache(typing.get_type_hints)


def flatten(record: Any, prefix: str = "") -> dict[str, np.ndarray]:
    """The arrays of a dataclass; those of a nested one are named `outer.inner`."""
    arrays = {}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        if dataclasses.is_dataclass(value):
            arrays.update(flatten(value, f"{prefix}{field.name}."))
        else:
            arrays[prefix + field.name] = np.asarray(value)
    return arrays


def restore[T](kind: type[T], arrays: Mapping[str, np.ndarray], prefix: str = "") -> T:
    """The inverse of `flatten`. A field that has a default may be absent, as in an older file."""
    values: dict[str, Any] = {}
    for field in dataclasses.fields(typing.cast(Any, kind)):
        name, hint = field.name, _hints(kind)[field.name]
        if _has_default(field) and not _is_stored(prefix + name, arrays):
            continue
        if dataclasses.is_dataclass(hint):
            values[name] = restore(typing.cast(type, hint), arrays, f"{prefix}{name}.")
        elif hint in (int, float, bool, str):
            values[name] = hint(arrays[prefix + name])
        else:
            values[name] = arrays[prefix + name]
    return kind(**values)


def _has_default(field: dataclasses.Field) -> bool:
    return not (field.default is field.default_factory is dataclasses.MISSING)


def _is_stored(name: str, arrays: Mapping[str, np.ndarray]) -> bool:
    return any(key == name or key.startswith(f"{name}.") for key in arrays)


def pack_strings(strings: list[str]) -> np.ndarray:
    """Strings without NUL, as one array of bytes."""
    return np.frombuffer("\0".join([*strings, ""]).encode(), np.uint8).copy()


def unpack_strings(packed: np.ndarray) -> list[str]:
    """The inverse of `pack_strings`."""
    return packed.tobytes().decode().split("\0")[:-1]
