#!/usr/bin/env python3
"""Times whole processes on a folder of one-minute FLAC files in the page cache, with each back end.

    archives.py build/bin/hopscope [--minutes 4600 ...] [--backends cpu ...] [--commands index ...] [--format wav]
                                   [--channels 2] [--from-disk]

It needs `flac`, and 2.3 MB of temporary space for each minute of a channel.
Every run starts with an empty cache of summaries.
"""
import argparse
import array
import math
import os
import random
import shutil
import statistics
import subprocess
import tempfile
import wave
from datetime import datetime, timedelta
from pathlib import Path
from time import perf_counter

RATE_HZ = 48_000
CALL_START_S = 5.0
CALL_LENGTH_S = 0.3

FIND = ["find", "site", "--like", "minute.flac", "--time", "4.98:5.32", "--freq", "3000:6000", "-o", "out.csv"]
LEVELS = ["levels", "site", "-o", "out.csv"]
COMMANDS = {
    "index": ["index", "site"],
    "find": FIND,
    "levels": LEVELS,
    "find-timeline": [*FIND, "--timeline"],
    "levels-timeline": [*LEVELS, "--timeline", "--every", "60"],
    "levels-bands": [*LEVELS, "--bands", "third-octave"],
    "levels-seconds": [*LEVELS, "--every", "1"],
}


def channel_samples(channel: int) -> "array.array[int]":
    """Rumble and hiss that compress as a field recording does, with one rising call."""
    noise = random.Random(1 + channel)
    samples = array.array("h")
    last = before_last = 0.0
    for index in range(60 * RATE_HZ):
        last, before_last = 1.3 * last - 0.35 * before_last + noise.gauss(0, 18), last
        call_s = index / RATE_HZ - CALL_START_S
        is_in_call = 0 <= call_s < CALL_LENGTH_S
        call = 2000 * math.sin(2 * math.pi * call_s * (3500 + 3000 * call_s)) if is_in_call else 0
        samples.append(round(last + call))
    return samples


def write_minute(path: Path, channels: int) -> None:
    samples = array.array("h", bytes(2 * 60 * RATE_HZ * channels))
    for channel in range(channels):
        samples[channel::channels] = channel_samples(channel)
    with wave.open(str(path.with_suffix(".wav")), "wb") as out:
        out.setparams((channels, 2, RATE_HZ, 0, "NONE", ""))
        out.writeframes(samples)
    subprocess.run(["flac", "--silent", "-o", path, path.with_suffix(".wav")], check=True)


def fill_site(minute_file: Path, minutes: int) -> None:
    """With copies, since links would share one file's pages and never leave the processor's cache."""
    site = minute_file.parent / "site"
    site.mkdir(exist_ok=True)
    for minute in range(minutes):
        copy = site / f"A_{datetime(2024, 6, 1) + timedelta(minutes=minute):%Y%m%d_%H%M%S}{minute_file.suffix}"
        if not copy.exists():
            shutil.copyfile(minute_file, copy)


def drop_from_page_cache(folder: Path) -> None:
    for path in folder.iterdir():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def time_process_s(command: list[str], work: Path, is_from_disk: bool) -> float:
    if is_from_disk:
        drop_from_page_cache(work / "site")
    with tempfile.TemporaryDirectory(dir=work) as cache:
        started = perf_counter()
        environment = os.environ | {"XDG_CACHE_HOME": cache}
        subprocess.run(command, cwd=work, env=environment, check=True, stdout=subprocess.DEVNULL)
        return perf_counter() - started


def median_s(command: list[str], work: Path, is_from_disk: bool) -> float:
    """Of three runs, or of fewer once they have taken some seconds."""
    times_s: list[float] = []
    while len(times_s) < 3 and sum(times_s) < 4:
        times_s.append(time_process_s(command, work, is_from_disk))
    return statistics.median(times_s)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("hopscope", type=Path)
    parser.add_argument("--minutes", type=int, nargs="+", default=[4600])
    parser.add_argument("--backends", nargs="+", default=["cpu", "cuda", "auto"])
    parser.add_argument("--commands", nargs="+", default=list(COMMANDS), choices=COMMANDS)
    parser.add_argument("--format", default="flac", choices=["flac", "wav"])
    parser.add_argument("--channels", type=int, default=1)
    parser.add_argument("--from-disk", action="store_true")
    options = parser.parse_args()

    print(f"{'seconds':16}{'files':>7}{'GB':>7}" + "".join(f"{backend:>8}" for backend in options.backends))
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        write_minute(work / "minute.flac", options.channels)
        minute_file = work / f"minute.{options.format}"
        for minutes in sorted(options.minutes):
            fill_site(minute_file, minutes)
            os.sync()  # Or the disk would still be busy with the copies.
            gigabytes = minutes * minute_file.stat().st_size / 1e9
            for name in options.commands:
                command = [str(options.hopscope.resolve()), *COMMANDS[name], "--backend"]
                times_s = [median_s([*command, backend], work, options.from_disk) for backend in options.backends]
                row = "".join(f"{time_s:8.2f}" for time_s in times_s)
                print(f"{name:16}{minutes:7}{gigabytes:7.2f}{row}", flush=True)


if __name__ == "__main__":
    main()
