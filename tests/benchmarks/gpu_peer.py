#!/usr/bin/env python3
"""Times PyTorch and Hopscope in turn on one GPU, each from resident samples to 1,920 pooled columns.

    gpu_peer.py build/bin/hopscope_benchmarks

It needs PyTorch with CUDA, and about 33 GB of GPU memory for the densest hop; what does not fit is left blank.
"""
import json
import re
import statistics
import subprocess
import sys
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
    flags = ["--benchmark_filter=^gpu/", "--benchmark_format=json"]
    report = json.loads(subprocess.run(command + flags, check=True, stdout=subprocess.PIPE).stdout)
    medians = [row for row in report["benchmarks"] if row.get("aggregate_name") == "median"]
    return [
        Workload(row["name"].split("/")[1], int(row["samples"]), int(row["size"]), int(row["hop"]), row["real_time"])
        for row in medians
        if not re.search("-int16|-mean", row["name"])
    ]


def pooled_levels(signal: torch.Tensor, taper: torch.Tensor, hop: int) -> torch.Tensor:
    spectra = torch.stft(signal, n_fft=taper.numel(), hop_length=hop, window=taper, center=False, return_complex=True)
    amplitudes = spectra.transpose(0, 1).abs()  # Frame by frame, as they lie in memory.
    whole_columns = amplitudes[: amplitudes.shape[0] // COLUMNS * COLUMNS]
    return 20 * torch.log10(whole_columns.unflatten(0, (COLUMNS, -1)).amax(dim=1))


def time_torch_ms(workload: Workload) -> float:
    signal = torch.empty(workload.samples, device="cuda").uniform_(-0.5, 0.5)
    taper = torch.hann_window(workload.size, device="cuda")
    times_ms: list[float] = []
    for _ in range(WARM_UP_RUNS + TIMED_RUNS):
        torch.cuda.synchronize()
        started = perf_counter()
        pooled_levels(signal, taper, workload.hop)
        torch.cuda.synchronize()
        times_ms.append(1000 * (perf_counter() - started))
    return statistics.median(times_ms[WARM_UP_RUNS:])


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
