"""Reading as data the format of torch before 1.6, which the models of JParaCrawl and WMT19 have.

torch reads it only by running its pickles. The file is five pickles: a magic number, a version,
the machine, the state, and the keys of the storages. Then comes each storage's length and content.
"""

import pickle
from collections import OrderedDict
from collections.abc import Callable
from typing import IO, Any

import torch

_MAGIC_NUMBER = 0x1950A86A20F9469CFC6C
_LENGTH_BYTES = 8
_STORAGES = {
    "torch.FloatStorage": torch.float32,
    "torch.HalfStorage": torch.float16,
    "torch.BFloat16Storage": torch.bfloat16,
    "torch.DoubleStorage": torch.float64,
    "torch.LongStorage": torch.int64,
    "torch.IntStorage": torch.int32,
    "torch.ShortStorage": torch.int16,
    "torch.CharStorage": torch.int8,
    "torch.ByteStorage": torch.uint8,
    "torch.BoolStorage": torch.bool,
}


class _Reader(pickle.Unpickler):
    """Calls nothing but what `stand_in` gives for a name. Tensors come out not yet filled."""

    def __init__(self, stream: IO[bytes], stand_in: Callable[[str], Any]) -> None:
        super().__init__(stream, encoding="utf-8")
        self.stand_in = stand_in
        self.storages: dict[str, torch.Tensor] = {}

    def find_class(self, module: str, name: str) -> Any:
        match f"{module.replace('__builtin__', 'builtins')}.{name}":
            case "collections.OrderedDict":
                return OrderedDict
            case "torch._utils._rebuild_tensor_v2":
                return lambda storage, start, size, step, *_: storage.as_strided(size, step, start)
            case "torch._utils._rebuild_parameter":
                return lambda tensor, *_: tensor
            case "_codecs.encode":  # how bytes are pickled
                return lambda text, _: text.encode("latin-1")
            case other:
                return _STORAGES.get(other) or self.stand_in(other)

    def persistent_load(self, reference: Any) -> torch.Tensor:
        _, dtype, key, _, length, view = reference
        if view is not None:
            raise ValueError("a storage is a part of another")
        if key not in self.storages:
            self.storages[key] = torch.empty(length, dtype=dtype)
        return self.storages[key]


def read_old_format(stream: IO[bytes], stand_in: Callable[[str], Any]) -> Any:
    """What was saved. `stand_in` gives what to call in place of a class or function, or raises."""
    magic_number, _, _ = (_Reader(stream, stand_in).load() for _ in range(3))
    if magic_number != _MAGIC_NUMBER:
        raise ValueError("torch did not write this")
    reader = _Reader(stream, stand_in)
    state = reader.load()
    keys = _Reader(stream, stand_in).load()
    if set(keys) != set(reader.storages):
        raise ValueError("a storage is missing")
    for key in keys:
        storage = reader.storages[key]
        length = stream.read(_LENGTH_BYTES)
        read = stream.readinto(storage.view(torch.uint8).numpy())  # type: ignore[attr-defined]
        if length != len(storage).to_bytes(_LENGTH_BYTES, "little") or read != storage.nbytes:
            raise ValueError("it is cut short")
    return state
