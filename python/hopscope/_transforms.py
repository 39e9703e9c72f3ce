"""The STFT of arrays, and the way back."""

import functools
import math
import multiprocessing
import operator
import warnings
from collections.abc import Callable
from typing import Any, Literal, cast

import numpy as np

from . import _engine
from ._libraries import GpuLibrary, Shape, as_rows, as_samples, library_of, type_on_gpu
from ._words import word_for

Array = Any
"""Of NumPy, CuPy, PyTorch or JAX."""
Window = str | tuple[str, float]
Backend = Literal["auto", "cpu", "cuda"]
_Frames = tuple[int, int | None, Window, bool, int | None, bool]
_Mel = tuple[float, int, float, float | None]


def stft(x: Array, *, size: int = 2048, hop: int | None = None, window: Window = "hann", fft_size: int | None = None,
         center: bool = True, values: Literal["complex", "power", "db"] = "complex", symmetric: bool = False,
         backend: Backend = "auto") -> Array:
    """The short-time Fourier transform of `x`, which is (..., samples), as (..., frames, bins).

    The result is an array of the same library on the same device, and is ordered on the caller's stream.
    Complex samples give a bin for each point of the FFT, from the lowest frequency up, as after `fftshift`.
    The arithmetic is in float32, whatever the samples are. Gradients do not flow through it.

    size: the window's length in samples.
    hop: samples from one frame to the next; by default a quarter of the size.
    window: a name, as for `hopscope --window`: "hann", "blackman", "kaiser:8.6" or ("kaiser", 8.6), and so on.
    fft_size: pads each frame with zeros on both sides, to this length.
    center: whether frame k is centred on sample k * hop, with zeros outside the signal. Otherwise it starts there.
    values: "complex" (complex64) and "power" are unscaled, and equal librosa's, transposed. "db" is dBFS, in which a
        full-scale sine reads 0, and silence -200.
    symmetric: takes NumPy's symmetric window in place of the periodic one.
    backend: for an array in host memory. By default, whichever will be done first.
    """
    plan = _planned(_stft_plan, (size, hop, window, symmetric, fft_size, center), values, None, _is_complex(x))
    return _transform(x, plan, values == "complex", backend)


def mel(x: Array, rate: float, *, size: int = 2048, hop: int | None = None, bands: int = 128, low_hz: float = 0,
        high_hz: float | None = None, values: Literal["power", "db"] = "power", window: Window = "hann",
        fft_size: int | None = None, center: bool = True, symmetric: bool = False, backend: Backend = "auto") -> Array:
    """The power in mel bands of `x`, which is (..., samples) at `rate` Hz, as (..., frames, bands).

    It equals librosa's `melspectrogram` with its default filters, transposed. "db" is 10 log10 of that, down to -200.
    The bands reach from `low_hz` to `high_hz`, by default half the rate. All else is as for `stft`.
    """
    plan = _planned(_stft_plan, (size, hop, window, symmetric, fft_size, center), values,
                    (rate, bands, low_hz, high_hz), _is_complex(x))
    if empty := plan.empty_bands():
        warnings.warn(f"{empty} of the {bands} mel bands hold no bin, and so no power; "
                      "use fewer bands or a larger size.", stacklevel=2)
    return _transform(x, plan, False, backend)


def istft(spectra: Array, *, size: int = 2048, hop: int | None = None, window: Window = "hann", center: bool = True,
          length: int | None = None, fft_size: int | None = None, symmetric: bool = False) -> Array:
    """Samples, as (..., samples) in float32, from complex `spectra`, which are (..., frames, bins).

    The samples are complex where the spectra have a bin for each point of the FFT.
    Give the settings that `stft` was given. Changed spectra come back with the least squared error, as in librosa.
    `length` cuts the result, or pads it with zeros. Raises ValueError where the hop misses samples.
    """
    plan = _planned(_inverse_plan, (size, hop, window, symmetric, fft_size, center))
    library = library_of(spectra)
    spectra = library.adopt(spectra)
    dtype = library.type_of(spectra)
    if spectra.ndim < 2 or "complex" not in dtype:
        raise ValueError(f"Spectra must be complex, with the shape (..., frames, bins), and these are {dtype} with "
                         f"the shape {tuple(spectra.shape)}.")
    *batch, frames, bins = spectra.shape
    if bins == (size if fft_size is None else fft_size):
        real, imaginary = (istft(half, size=size, hop=hop, window=window, center=center, length=length,
                                 fft_size=fft_size, symmetric=symmetric) for half in _halves_of(spectra))
        return real + 1j * imaginary
    natural_length = plan.length_of(frames, bins)
    length = natural_length if length is None else operator.index(length)
    if length < 0:
        raise ValueError(f"length must not be negative, and is {length}.")

    shape = (*batch, length)
    if library.is_on_gpu(spectra):
        run = functools.partial(plan.on_gpu, length)
        return _on_gpu(run, cast(GpuLibrary, library), spectra, "complex64", shape, "float32")
    out = np.empty(shape, np.float32)
    if out.size > 0:
        packed = np.require(library.to_host(spectra), np.complex64, ("C", "A"))
        plan.on_host(packed.reshape(-1, frames, bins), out, length)
    return library.from_host(out, spectra)


def _is_complex(x: Array) -> bool:
    library = library_of(x)
    return "complex" in library.type_of(library.adopt(x))


def _halves_of(two_sided: Array) -> tuple[Array, Array]:
    """The spectra of the samples' real parts, and of their imaginary parts."""
    points = two_sided.shape[-1]
    steps = np.arange(points // 2 + 1)
    above = two_sided[..., (points // 2 + steps) % points]
    mirrored = two_sided[..., points // 2 - steps].conj()
    return 0.5 * (above + mirrored), -0.5j * (above - mirrored)


def _transform(x: Array, plan: _engine.Stft, is_complex: bool, backend: Backend) -> Array:
    library = library_of(x)
    x = as_samples(x, library)
    *batch, length = x.shape
    shape = (*batch, plan.frames_in(length), plan.floats_per_frame() // (2 if is_complex else 1))
    dtype = "complex64" if is_complex else "float32"

    if library.is_on_gpu(x):
        if backend not in ("auto", "cuda"):
            raise ValueError(f"An array on a GPU is transformed there, so backend cannot be {backend!r}.")
        return _on_gpu(plan.on_gpu, cast(GpuLibrary, library), x, type_on_gpu(x, library), shape, dtype)
    if backend == "auto" and multiprocessing.parent_process() is not None:
        backend = "cpu"  # Each of a data loader's workers would take its own share of the GPU's memory.
    out = np.empty(shape, dtype)
    if out.size > 0:
        plan.on_host(as_rows(library.to_host(x)), out, backend)
    return library.from_host(out, x)


def _on_gpu(run: Callable[[Any, Any, int, bool], bool], library: GpuLibrary, array: Array, read_as: str, shape: Shape,
            dtype: str) -> Array:
    """The array's own library makes the result and any copy, so that its allocator knows their stream."""
    out = library.empty(shape, dtype, array)
    if math.prod(shape) == 0:
        return out
    target = (library.capsule(out), library.stream(array), library.waits)
    if library.type_of(array) == read_as and run(library.capsule(array), *target):
        return out
    if not run(library.capsule(library.packed(array, read_as)), *target):
        raise ValueError("The array's layout in memory is one that Hopscope cannot read.")
    return out


def _planned(make: Callable[..., Any], *settings: Any) -> Any:
    try:
        return make(*settings)
    except TypeError as error:
        raise ValueError("Sizes, rates and frequencies must be plain numbers, and a window must be a name, as in "
                         f"'hann' or ('kaiser', 8.6). The settings are {settings}.") from error


def _analysis(frames: _Frames) -> _engine.Analysis:
    size, hop, window, symmetric, fft_size, center = frames
    return _engine.Analysis(str(size), None if hop is None else str(hop), word_for(window), bool(symmetric),
                            None if fft_size is None else str(fft_size), bool(center))


@functools.lru_cache(maxsize=32)
def _stft_plan(frames: _Frames, values: str, mel: _Mel | None, is_for_complex: bool) -> _engine.Stft:
    bands = None if mel is None else _engine.MelBands(mel[0], str(mel[1]), mel[2], mel[3])
    return _engine.Stft(_analysis(frames), values, bands, is_for_complex)


@functools.lru_cache(maxsize=32)
def _inverse_plan(frames: _Frames) -> _engine.Inverse:
    return _engine.Inverse(_analysis(frames))
