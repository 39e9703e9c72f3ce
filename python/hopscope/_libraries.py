"""What differs among the libraries whose arrays Hopscope takes. None is imported here: its caller has done that."""

import functools
import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

Shape = tuple[int, ...]


class Library:
    """NumPy, and whatever it can make an array of. Types go by NumPy's names."""

    waits = False
    """Whether work on the GPU must be finished before its result is handed over."""

    def adopt(self, array: Any) -> Any:
        return np.asarray(array)

    def type_of(self, array: Any) -> str:
        return _name_of(array.dtype)

    def is_on_gpu(self, array: Any) -> bool:
        return False

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array)

    def from_host(self, result: NDArray[Any], like: Any) -> Any:
        return result

    def packed(self, array: Any, dtype: str) -> Any:
        """In C's order, without gaps."""
        return array.astype(dtype, order="C")


class GpuLibrary(Library):
    """One whose arrays may lie on a GPU."""

    def device_of(self, array: Any) -> int:
        return int(array.__dlpack_device__()[1])

    def empty(self, shape: Shape, dtype: str, like: Any) -> Any:
        raise NotImplementedError

    def capsule(self, array: Any) -> Any:
        """For DLPack. The array is ready in the order of `stream`."""
        raise NotImplementedError

    def stream(self, array: Any) -> int:
        raise NotImplementedError


class CuPy(GpuLibrary):
    def __init__(self) -> None:
        self.cupy = sys.modules["cupy"]

    def adopt(self, array: Any) -> Any:
        return array

    def is_on_gpu(self, array: Any) -> bool:
        return True

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.get())

    def packed(self, array: Any, dtype: str) -> Any:
        with array.device:
            return array.astype(dtype, order="C")

    def empty(self, shape: Shape, dtype: str, like: Any) -> Any:
        with like.device:
            return self.cupy.empty(shape, dtype)

    def capsule(self, array: Any) -> Any:
        return array.__dlpack__(stream=-1)

    def stream(self, array: Any) -> int:
        return int(self.cupy.cuda.get_current_stream(array.device.id).ptr)


class PyTorch(GpuLibrary):
    def __init__(self) -> None:
        self.torch = sys.modules["torch"]

    def adopt(self, array: Any) -> Any:
        if array.requires_grad:
            array = array.detach()
        # Such a view's memory does not hold its values.
        return array.resolve_conj().resolve_neg() if array.is_conj() or array.is_neg() else array

    def is_on_gpu(self, array: Any) -> bool:
        if not array.is_cuda and not array.is_cpu:
            raise ValueError(f"Hopscope takes tensors on the CPU or a CUDA device, not on '{array.device}'.")
        return bool(array.is_cuda)

    def to_host(self, array: Any) -> NDArray[Any]:
        return np.asarray(array.cpu().numpy())

    def from_host(self, result: NDArray[Any], like: Any) -> Any:
        return self.torch.from_numpy(result)

    def packed(self, array: Any, dtype: str) -> Any:
        return array.to(getattr(self.torch, dtype)).contiguous()

    def empty(self, shape: Shape, dtype: str, like: Any) -> Any:
        return like.new_empty(shape, dtype=getattr(self.torch, dtype))

    def capsule(self, array: Any) -> Any:
        return self.torch.utils.dlpack.to_dlpack(array)

    def stream(self, array: Any) -> int:
        return int(self.torch.cuda.current_stream(array.get_device()).cuda_stream)


class Jax(GpuLibrary):
    """JAX shows no stream. So the work waits for its input, and is finished before JAX sees the result."""

    waits = True

    def __init__(self) -> None:
        self.jax = sys.modules["jax"]

    def adopt(self, array: Any) -> Any:
        if isinstance(array, self.jax.core.Tracer):
            raise ValueError("Hopscope cannot be traced by jax.jit, jax.vmap or jax.grad; call it outside them.")
        if len(array.devices()) > 1:
            raise ValueError("The array is spread over several devices; Hopscope takes one that lies on one.")
        return array

    def is_on_gpu(self, array: Any) -> bool:
        return bool(array.device.platform == "gpu")

    def from_host(self, result: NDArray[Any], like: Any) -> Any:
        return self.jax.device_put(result, like.device)

    def packed(self, array: Any, dtype: str) -> Any:
        return array.astype(dtype)

    def empty(self, shape: Shape, dtype: str, like: Any) -> Any:
        return self.jax.numpy.empty(shape, dtype, device=like.device)

    def capsule(self, array: Any) -> Any:
        return array.block_until_ready().__dlpack__()

    def stream(self, array: Any) -> int:
        return 0


@functools.cache
def _name_of(dtype: Any) -> str:
    return str(getattr(dtype, "name", dtype)).removeprefix("torch.")


@functools.cache
def _library_for(kind: type) -> Library:
    packages = {base.__module__.partition(".")[0] for base in kind.__mro__}
    if "torch" in packages:
        return PyTorch()
    if "cupy" in packages:
        return CuPy()
    return Jax() if packages & {"jax", "jaxlib"} else Library()


def library_of(array: Any) -> Library:
    return _library_for(type(array))  # type: ignore[arg-type]


def as_samples(array: Any, library: Library) -> Any:
    """With a type that the engine reads. Raises ValueError where there is no such thing."""
    array = library.adopt(array)
    dtype = library.type_of(array)
    if array.ndim == 0:
        raise ValueError("The samples must be an array with at least one axis.")
    if dtype in ("float32", "float64", "int16", "complex64", "complex128"):
        return array
    if "complex" in dtype:
        return library.packed(array, "complex64")
    if "float" not in dtype:
        raise ValueError(f"Samples must be floats, complex, or int16 with a full scale of 32768, not {dtype}.")
    return library.packed(array, "float32")


def type_on_gpu(array: Any, library: Library) -> str:
    """The one of the three types that kernels read which these samples are packed as."""
    dtype = library.type_of(array)
    return "complex64" if "complex" in dtype else "int16" if dtype == "int16" else "float32"


def as_rows(array: NDArray[Any]) -> NDArray[Any]:
    """As (rows, samples) in this machine's byte order, without a copy where that can be."""
    native = array.astype(array.dtype.newbyteorder("="), copy=False)
    return native.reshape(int(np.prod(array.shape[:-1])), array.shape[-1])
