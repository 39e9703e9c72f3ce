#!/usr/bin/env python3
"""Times PyTorch and Hopscope in turn on one GPU, each from resident samples to 1,920 pooled columns, or to a search.

    gpu_peer.py build/bin/hopscope_benchmarks

It needs PyTorch with CUDA, and about 33 GB of GPU memory for the densest hop; what does not fit is left blank.
"""
import json
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import torch

COLUMNS = 1920
WARM_UP_RUNS = 3
TIMED_RUNS = 11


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


def pooled_levels(signal: torch.Tensor, taper: torch.Tensor, hop: int) -> torch.Tensor:
    spectra = torch.stft(signal, n_fft=taper.numel(), hop_length=hop, window=taper, center=False, return_complex=True)
    amplitudes = spectra.transpose(0, 1).abs()  # Frame by frame, as they lie in memory.
    whole_columns = amplitudes[: amplitudes.shape[0] // COLUMNS * COLUMNS]
    return 20 * torch.log10(whole_columns.unflatten(0, (COLUMNS, -1)).amax(dim=1))


def correlation(signal: torch.Tensor, taper: torch.Tensor) -> torch.Tensor:
    """Pearson's, in dB, of 64 bins by 64 frames with every other place in that band."""
    spectra = torch.stft(signal, n_fft=512, hop_length=256, window=taper, center=False, return_complex=True)
    levels = 20 * torch.log10(spectra[32:96].abs().clamp(min=1e-10))
    example = levels[:, 1000:1064]
    example = example - example.mean()
    products = torch.nn.functional.conv1d(levels.unsqueeze(0), example.unsqueeze(0)).flatten()
    moments = torch.stack((levels.mean(dim=0), levels.square().mean(dim=0)))
    means, squares = torch.nn.functional.avg_pool1d(moments, kernel_size=64, stride=1)
    return products / torch.sqrt(example.numel() * example.square().sum() * (squares - means.square()))


def median_ms(work: Callable[[], torch.Tensor]) -> float:
    times_ms: list[float] = []
    for _ in range(WARM_UP_RUNS + TIMED_RUNS):
        torch.cuda.synchronize()
        started = perf_counter()
        work()
        torch.cuda.synchronize()
        times_ms.append(1000 * (perf_counter() - started))
    return statistics.median(times_ms[WARM_UP_RUNS:])


def time_torch_ms(workload: Workload) -> float:
    signal = torch.empty(workload.samples, device="cuda").uniform_(-0.5, 0.5)
    taper = torch.hann_window(workload.size, device="cuda")
    if workload.name == "search":
        return median_ms(lambda: correlation(signal, taper))
    return median_ms(lambda: pooled_levels(signal, taper, workload.hop))


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    workloads = run_hopscope(sys.argv[1:])
    if not workloads:
        sys.exit("Hopscope's benchmarks found no GPU; `hopscope backends` says why.")

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}")
    print(f"{'workload':12}{'size/hop':>14}{'Hopscope, ms':>14}{'PyTorch, ms':>14}{'times faster':>14}")
    for workload in workloads:
        row = f"{workload.name:12}{f'{workload.size}/{workload.hop}':>14}{workload.hopscope_ms:14.3f}"
        try:
            torch_ms = time_torch_ms(workload)
            print(f"{row}{torch_ms:14.3f}{torch_ms / workload.hopscope_ms:14.1f}")
        except torch.cuda.OutOfMemoryError:
            print(row)
        torch.cuda.empty_cache()


if __name__ == "__main__":
    main()
