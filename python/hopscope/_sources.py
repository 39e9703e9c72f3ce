"""What the functions take as a recording: a path, several, or an array."""

import cmath
import math
import os
import warnings
from collections.abc import Sequence
from typing import IO, Any, cast

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._libraries import GpuLibrary, as_rows, as_samples, library_of, type_on_gpu
from ._words import Options, words_for

Path = str | bytes | os.PathLike[str]
Source = Path | Sequence[Path] | Any
"""A file, a folder, a list of them, or an array that is (samples,) or (channels, samples)."""


class Files:
    def __init__(self, paths: Sequence[Path], rate: float | None) -> None:
        self.paths = [os.fsencode(path) for path in paths]
        self.rate = rate

    def are_many(self) -> bool:
        return len(self.paths) > 1 or os.path.isdir(self.paths[0])

    def operands(self, caller: _engine.Caller, word: str = "array") -> list[bytes]:
        return self.paths


class Samples:
    def __init__(self, array: Any, rate: float | None) -> None:
        self.library = library_of(array)
        self.array = as_samples(array, self.library)
        if self.array.ndim > 2:
            raise ValueError(f"A recording must be (samples,) or (channels, samples), not {tuple(self.array.shape)}.")
        if rate is None:
            raise ValueError("An array needs its rate in Hz.")
        self.rate = float(rate)

    def operands(self, caller: _engine.Caller, word: str = "array") -> list[bytes]:
        """Lets the caller know the samples by this word."""
        caller.add_array(word, as_rows(self.library.to_host(self.array)), self.rate)
        return [word.encode()]

    def operands_on_gpu(self, caller: _engine.Caller) -> list[bytes] | None:
        """The same without a trip to the host, for one channel of finite numbers on the first GPU."""
        if not self.library.is_on_gpu(self.array) or self.array.ndim > 1:
            return None
        library = cast(GpuLibrary, self.library)
        if library.type_of(self.array) == "int16" or library.device_of(self.array) != 0:
            return None
        packed = library.packed(self.array, type_on_gpu(self.array, library))
        if not cmath.isfinite(complex(packed.sum())):  # This also waits until the samples are ready.
            return None
        caller.add_array("array", library.capsule(packed), self.rate)
        return [b"array"]

    def _part(self, samples: slice) -> NDArray[Any]:
        return as_rows(self.library.to_host(self.array[..., samples]))

    def glimpse(self) -> bytes:
        """A few thousand of the samples, by which to notice that the array has changed."""
        return self._part(slice(None, None, 1 + self.array.shape[-1] // 4093)).tobytes()

    def write_to(self, file: IO[bytes]) -> Options:
        """As a headerless file, in bounded memory. Returns the options that describe it."""
        formats = {"int16": ("<i2", "s16le"), "float32": ("<f4", "f32le"), "complex64": ("<c8", "cf32le")}
        dtype, raw_format = formats[type_on_gpu(self.array, self.library)]
        channels = math.prod(self.array.shape[:-1])
        step = 1 + (1 << 22) // channels
        for first in range(0, self.array.shape[-1], step):
            part = self._part(slice(first, first + step)).T
            file.write(np.ascontiguousarray(part, dtype).data)
        file.flush()
        return {"raw_format": raw_format, "channels": channels, "rate": self.rate}


def source_of(source: Source, rate: float | None) -> Files | Samples:
    def is_path(value: Any) -> bool:
        return isinstance(value, (str, bytes, os.PathLike))

    if is_path(source):
        return Files([cast(Path, source)], rate)
    if isinstance(source, (list, tuple)) and all(is_path(item) for item in source):
        if not source:
            raise ValueError("The list of files is empty.")
        return Files(source, rate)
    return Samples(source, rate)


def options_for(source: Files | Samples, options: Options, is_one_recording: bool) -> dict[str, Any]:
    """With what files need. Where one recording is wanted, many files are a timeline."""
    if isinstance(source, Samples):
        return dict(options)
    return {"rate": source.rate, "timeline": is_one_recording and source.are_many(), **options}


def command_words(options: Options, operands: list[bytes]) -> list[bytes]:
    return [*words_for(options), b"--", *operands]


def pass_on_warnings(caller: _engine.Caller, stacklevel: int) -> None:
    """`stacklevel` is as the function that calls this would give it."""
    for sentence in caller.take_warnings() + caller.take_errors():
        warnings.warn(sentence, stacklevel=stacklevel + 1)
