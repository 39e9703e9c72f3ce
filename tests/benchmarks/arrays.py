#!/usr/bin/env python3
"""Times hopscope.stft and hopscope.mel from Python, beside what one would use otherwise. Medians, in ms.

    arrays.py gpu [NAME...]    from samples on the GPU to a result there, against PyTorch, torch.compile and JAX
    arrays.py cpu              ten minutes at 48 kHz, against SciPy and librosa
    arrays.py choice           arrays in host memory on each back end, and on the one that `auto` takes
"""
import functools
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import hopscope
import numpy as np

HOUR = 3600 * 48_000


class Workload(NamedTuple):
    shape: tuple[int, int]
    rate: int
    size: int
    hop: int
    result: str
    bands: int = 0


WORKLOADS = {
    "hour-mel": Workload((1, HOUR), 48_000, 2048, 512, "db", 128),
    "speech-mel": Workload((256, 30 * 16_000), 16_000, 400, 160, "db", 80),
    "clips-mel": Workload((1024, 5 * 32_000), 32_000, 1024, 320, "db", 128),
    "hour-db": Workload((1, HOUR), 48_000, 2048, 512, "db"),
    "hour-complex": Workload((1, HOUR), 48_000, 2048, 512, "complex"),
    "sine-db": Workload((1, 200_000), 48_000, 512, 16, "db"),
}


def median_ms(work: Callable[[], object], wait: Callable[[], object] = lambda: None, runs: int = 11) -> float:
    times_ms = []
    for _ in range(runs + 3):
        wait()
        start = time.perf_counter()
        work()
        wait()
        times_ms.append(1000 * (time.perf_counter() - start))
    return statistics.median(times_ms[3:])


def with_hopscope(work: Workload, x: Any, **options: Any) -> Callable[[], object]:
    options.update(size=work.size, hop=work.hop, center=False, values=work.result)
    if work.bands:
        return functools.partial(hopscope.mel, x, work.rate, bands=work.bands, **options)
    return functools.partial(hopscope.stft, x, **options)


def gpu_peers_ms(work: Workload, x: Any) -> dict[str, float]:
    import jax
    import torch

    def finish(spectra: Any, power_of: Callable[[Any], Any], sum_bands: Callable[[Any], Any], log10: Any) -> Any:
        if work.result == "complex":
            return spectra
        return 10 * log10(sum_bands(power_of(spectra)) if work.bands else power_of(spectra))

    window = torch.hann_window(work.size, device="cuda")
    filters = torch.rand(work.size // 2 + 1, max(1, work.bands), device="cuda")

    def in_torch(samples: Any, power_of: Callable[[Any], Any]) -> Any:
        spectra = torch.stft(samples, work.size, work.hop, window=window, center=False, return_complex=True).mT
        return finish(spectra, power_of, lambda power: power @ filters, torch.log10)

    def in_jax(samples: Any, weights: Any, bank: Any) -> Any:
        firsts = jax.numpy.arange(0, work.shape[1] - work.size + 1, work.hop)
        frames = jax.vmap(lambda first: jax.lax.dynamic_slice_in_dim(samples, first, work.size, 1), 0, 1)(firsts)
        return finish(jax.numpy.fft.rfft(frames * weights), lambda z: z.real ** 2 + z.imag ** 2,
                      lambda power: jax.numpy.matmul(power, bank, precision="highest"), jax.numpy.log10)

    torch.compiler.reset()
    compiled = torch.compile(lambda samples: in_torch(samples, lambda z: torch.view_as_real(z).square().sum(-1)))
    times = {"torch": median_ms(lambda: in_torch(x, lambda z: z.abs().square()), torch.cuda.synchronize),
             "compiled": median_ms(lambda: compiled(x), torch.cuda.synchronize)}
    torch.cuda.empty_cache()
    jitted, arrays = jax.jit(in_jax), [jax.numpy.from_dlpack(array) for array in (x, window, filters)]
    return {**times, "jax": median_ms(lambda: jitted(*arrays).block_until_ready())}


def report(name: str, own_ms: float, peers_ms: dict[str, float]) -> None:
    peers = ", ".join(f"{peer} {ms:.3f}" for peer, ms in peers_ms.items())
    print(f"{name}: {own_ms:.3f}; {peers}; {min(peers_ms.values()) / own_ms:.2f} times as fast", flush=True)


def run_gpu(names: list[str]) -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    import torch

    print(torch.cuda.get_device_name())
    for name in names or WORKLOADS:
        x = torch.randn(WORKLOADS[name].shape, device="cuda")
        own_ms = median_ms(with_hopscope(WORKLOADS[name], x), torch.cuda.synchronize)
        report(name, own_ms, gpu_peers_ms(WORKLOADS[name], x))


def run_cpu() -> None:
    import librosa
    import scipy.fft
    import scipy.signal

    x = np.random.default_rng(0).standard_normal(HOUR // 6, np.float32)
    filters = librosa.filters.mel(sr=48_000, n_fft=2048)

    def with_scipy() -> Any:
        return scipy.signal.stft(x, nperseg=2048, noverlap=1536)[2]

    with scipy.fft.set_workers(-1):
        report("stft", median_ms(lambda: hopscope.stft(x, backend="cpu")),
               {"scipy": median_ms(with_scipy, runs=3), "librosa": median_ms(lambda: librosa.stft(x), runs=3)})
        report("mel", median_ms(lambda: hopscope.mel(x, 48_000, backend="cpu")),
               {"scipy": median_ms(lambda: filters @ np.abs(with_scipy()) ** 2, runs=3),
                "librosa": median_ms(lambda: librosa.feature.melspectrogram(y=x, sr=48_000), runs=3)})


def run_choice() -> None:
    for size, hop, result, bands in [(2048, 512, "complex", 0), (2048, 512, "db", 128), (2048, 64, "db", 128)]:
        for shape in [(1, 16_000), (1, 160_000), (1, 1_600_000), (1, 16_000_000), (1000, 16_000)]:
            x = np.random.default_rng(0).standard_normal(shape, np.float32)
            work = Workload(shape, 16_000, size, hop, result, bands)
            times = [f"{name} {median_ms(with_hopscope(work, x, backend=name), runs=5):.2f}"
                     for name in ("cuda", "cpu", "auto")]
            print(f"{'mel' if bands else 'stft'}, hop {hop}, {shape}:", *times, flush=True)


if __name__ == "__main__":
    modes: dict[str, Callable[[], None]] = {"gpu": lambda: run_gpu(sys.argv[2:]), "cpu": run_cpu, "choice": run_choice}
    if len(sys.argv) < 2 or sys.argv[1] not in modes:
        sys.exit(__doc__)
    modes[sys.argv[1]]()
