#!/usr/bin/env python3
"""Times Hopscope and its peers in turn on one GPU, each from resident samples to 1,920 pooled columns, or to a search.

    gpu_peer.py build/bin/hopscope_benchmarks

The peers are PyTorch as it is, PyTorch under torch.compile, and JAX under jit. Their compiling is not timed. It needs
both with CUDA, and about 33 GB of GPU memory for the densest hop.
"""
import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import jax
import jax.numpy as jnp
import torch

COLUMNS = 1920
WARM_UP_RUNS = 3
TIMED_RUNS = 11
# The search's example.
BINS = slice(32, 96)
FRAMES = slice(1000, 1064)


@dataclass(frozen=True)
class Workload:
    name: str
    samples: int
    size: int
    hop: int
    hopscope_ms: float


def run_hopscope(command: list[str]) -> list[Workload]:
    """The benchmarks report their own settings, so both sides always do the same work."""
    flags = ["--benchmark_filter=^gpu/|^gpu-search/hour", "--benchmark_format=json"]
    report = json.loads(subprocess.run(command + flags, check=True, stdout=subprocess.PIPE).stdout)
    medians = [row for row in report["benchmarks"] if row.get("aggregate_name") == "median"]
    workloads = []
    for row in medians:
        name = "search" if row["name"].startswith("gpu-search") else row["name"].split("/")[1]
        if not re.search("-int16|-mean", name):
            workloads.append(Workload(name, int(row["samples"]), int(row["size"]), int(row["hop"]), row["real_time"]))
    return workloads


def torch_power(signal: torch.Tensor, taper: torch.Tensor, hop: int, bins: slice) -> torch.Tensor:
    """Frame by frame, as they lie in memory. The compiler fuses only real arithmetic; without it `abs` is quicker."""
    spectra = torch.stft(signal, taper.numel(), hop, window=taper, center=False, return_complex=True).T[:, bins]
    return torch.view_as_real(spectra).square().sum(-1) if torch.compiler.is_compiling() else spectra.abs().square()


def torch_columns(signal: torch.Tensor, taper: torch.Tensor, hop: int) -> torch.Tensor:
    power = torch_power(signal, taper, hop, slice(None))
    return 10 * power[: len(power) // COLUMNS * COLUMNS].unflatten(0, (COLUMNS, -1)).amax(1).log10()


def torch_search(signal: torch.Tensor, taper: torch.Tensor, hop: int) -> torch.Tensor:
    """Pearson's correlation, in dB, of the example with every other place in its band."""
    levels = 10 * torch_power(signal, taper, hop, BINS).clamp(min=1e-20).log10().T
    example = levels[:, FRAMES] - levels[:, FRAMES].mean()
    products = torch.nn.functional.conv1d(levels.unsqueeze(0), example.unsqueeze(0)).flatten()
    moments = torch.stack((levels.mean(dim=0), levels.square().mean(dim=0)))
    means, squares = torch.nn.functional.avg_pool1d(moments, kernel_size=example.shape[1], stride=1)
    return products / torch.sqrt(example.numel() * example.square().sum() * (squares - means.square()))


def jax_power(signal: jax.Array, taper: jax.Array, hop: int) -> jax.Array:
    starts = hop * jnp.arange(1 + (signal.size - taper.size) // hop)
    frames = jax.vmap(lambda start: jax.lax.dynamic_slice(signal, (start,), taper.shape))(starts)
    spectra = jnp.fft.rfft(frames * taper)
    return jnp.square(spectra.real) + jnp.square(spectra.imag)


def jax_columns(signal: jax.Array, taper: jax.Array, hop: int) -> jax.Array:
    power = jax_power(signal, taper, hop)
    return 10 * jnp.log10(power[: len(power) // COLUMNS * COLUMNS].reshape(COLUMNS, -1, power.shape[1]).max(1))


def jax_search(signal: jax.Array, taper: jax.Array, hop: int) -> jax.Array:
    levels = 10 * jnp.log10(jnp.maximum(jax_power(signal, taper, hop)[:, BINS], 1e-20)).T
    example = levels[:, FRAMES] - levels[:, FRAMES].mean()
    products = jax.lax.conv(levels[None], example[None], (1,), "VALID").ravel()
    moments = jnp.stack((levels.mean(0), jnp.square(levels).mean(0)))
    length = example.shape[1]
    means, squares = jax.lax.reduce_window(moments, 0.0, jax.lax.add, (1, length), (1, 1), "VALID") / length
    return products / jnp.sqrt(example.size * jnp.square(example).sum() * (squares - jnp.square(means)))


def median_ms(work: Callable[[], object]) -> float:
    times_ms: list[float] = []
    for _ in range(WARM_UP_RUNS + TIMED_RUNS):
        torch.cuda.synchronize()
        started = perf_counter()
        work()
        torch.cuda.synchronize()
        times_ms.append(1000 * (perf_counter() - started))
    torch.cuda.empty_cache()
    return statistics.median(times_ms[WARM_UP_RUNS:])


def time_peers_ms(workload: Workload) -> dict[str, float]:
    signal = torch.empty(workload.samples, device="cuda").uniform_(-0.5, 0.5)
    taper = torch.hann_window(workload.size, device="cuda")
    is_search = workload.name == "search"
    eager = torch_search if is_search else torch_columns
    torch.compiler.reset()
    compiled = torch.compile(eager, dynamic=False)
    jitted = jax.jit(jax_search if is_search else jax_columns, static_argnums=2)
    jax_signal, jax_taper = jnp.from_dlpack(signal), jnp.from_dlpack(taper)
    return {
        "eager": median_ms(lambda: eager(signal, taper, workload.hop)),
        "compiled": median_ms(lambda: compiled(signal, taper, workload.hop)),
        "JAX": median_ms(lambda: jitted(jax_signal, jax_taper, workload.hop).block_until_ready()),
    }


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"  # Or JAX leaves PyTorch too little.
    workloads = run_hopscope(sys.argv[1:])
    if not workloads:
        sys.exit("Hopscope's benchmarks found no GPU; `hopscope backends` says why.")

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, JAX {jax.__version__}; milliseconds")
    print(f"{'workload':12}{'size/hop':>14}{'Hopscope':>10}{'eager':>10}{'compiled':>10}{'JAX':>10}{'lead':>8}")
    for workload in workloads:
        peers_ms = time_peers_ms(workload)
        times = "".join(f"{ms:10.3f}" for ms in (workload.hopscope_ms, *peers_ms.values()))
        lead = min(peers_ms.values()) / workload.hopscope_ms
        print(f"{workload.name:12}{f'{workload.size}/{workload.hop}':>14}{times}{lead:8.1f}", flush=True)


if __name__ == "__main__":
    main()
