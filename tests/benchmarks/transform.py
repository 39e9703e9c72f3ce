#!/usr/bin/env python3
"""Times an hour through the STFT and back against SciPy, and the aligning of two songs.

    transform.py build/bin/hopscope

Both round trips read a cached 16-bit WAV and write 32-bit floats. SciPy works in floats, on all cores, and a minute
at a time.
"""
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from time import perf_counter

import numpy
from scipy import signal
from scipy.io import wavfile

RATE_HZ = 48_000


def report(name: str, work: Callable[[], object]) -> None:
    times_s = []
    for _ in range(3):
        start_s = perf_counter()
        work()
        times_s.append(perf_counter() - start_s)
    print(f"{name:40} {statistics.median(times_s):7.2f} s")


def scipy_round_trip(source: Path, target: Path) -> None:
    samples = wavfile.read(source, mmap=True)[1]
    back = numpy.empty(len(samples), numpy.float32)
    piece = 60 * RATE_HZ

    def transform(first: int) -> None:
        sound = samples[first:first + piece].astype(numpy.float32) / 32768
        spectra = signal.stft(sound, nperseg=2048, noverlap=1536)[2]
        back[first:first + piece] = signal.istft(spectra, nperseg=2048, noverlap=1536)[1][:len(sound)]

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(transform, range(0, len(samples), piece)))
    wavfile.write(target, RATE_HZ, back)


def main() -> None:
    def hopscope(*words: object) -> None:
        subprocess.run([sys.argv[1], *map(str, words), "--backend", "cpu"], check=True, stdout=subprocess.DEVNULL)

    with tempfile.TemporaryDirectory() as name:
        hour, back, song_a, song_b = (Path(name) / f"{stem}.wav" for stem in ("hour", "back", "a", "b"))
        noise = numpy.random.default_rng(1).integers(-8000, 8000, 3600 * RATE_HZ, numpy.int16)
        wavfile.write(hour, RATE_HZ, noise)
        song = noise[:240 * 44_100]
        wavfile.write(song_a, 44_100, song)
        wavfile.write(song_b, 44_100, numpy.roll(song + numpy.roll(song, 1), 30_000))

        report("An hour and back: Hopscope", lambda: hopscope("resynth", hour, "-o", back))
        report("An hour and back: SciPy", lambda: scipy_round_trip(hour, back))
        report("Aligning two songs", lambda: hopscope("compare", song_a, song_b))


if __name__ == "__main__":
    main()
