#!/usr/bin/python3
"""Measures how well `hopscope find` ranks calls from one example, by default and by plain correlation.

    search_accuracy.py HOPSCOPE BACKGROUND SET...

Each SET is a folder of recordings with a truth.csv of file, start_s, end_s, low_hz, high_hz and label. BACKGROUND is a
folder of mono recordings without those calls; one call of each kind is planted in copies of them. It needs
python3-scipy and python3-soundfile.
"""
import csv
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean, median
from typing import TypeAlias

import numpy as np
import soundfile
from scipy import signal

Samples: TypeAlias = "np.ndarray[tuple[int], np.dtype[np.float64]]"

EXAMPLES_OF_A_KIND = 3
USUAL_BAND_HZ = (500.0, 10000.0)  # For labels without one.
USUAL_THRESHOLD = 0.5
PLANTED_SNR_DB = 6.0  # Either way, in the call's band.
PLANTED_SPEED_CHANGE = 0.04


@dataclass(frozen=True)
class Call:
    file: Path
    start_s: float
    end_s: float
    low_hz: float
    high_hz: float
    label: str
    score: float = 0.0

    def holds(self, hit: "Call") -> bool:
        return self.file.name == hit.file.name and self.start_s <= (hit.start_s + hit.end_s) / 2 <= self.end_s


@dataclass(frozen=True)
class Result:
    """Of one example."""

    plain_precision: float
    default_precision: float
    recall: float  # Of the default matcher, at its usual threshold.


def read_calls(table: Path) -> list[Call]:
    with table.open(newline="") as rows:
        return [Call(table.parent / row["file"], float(row["start_s"]), float(row["end_s"]),
                     float(row["low_hz"] or USUAL_BAND_HZ[0]), float(row["high_hz"] or USUAL_BAND_HZ[1]),
                     row["label"], float(row.get("score", 0))) for row in csv.DictReader(rows)]


def by_kind(calls: list[Call]) -> list[list[Call]]:
    return [[call for call in calls if call.label == label] for label in sorted({call.label for call in calls})]


def find(hopscope: str, folder: Path, example: Call, match: str) -> list[Call]:
    """Best first, without the example itself."""
    with tempfile.TemporaryDirectory() as scratch:
        table = Path(scratch) / "hits.csv"
        subprocess.run([hopscope, "find", folder, "--like", example.file, "--match", match, "--threshold", "0",
                        "--time", f"{example.start_s}:{example.end_s}", "--freq", f"{example.low_hz}:{example.high_hz}",
                        "-o", table], check=True)
        return [hit for hit in read_calls(table) if not example.holds(hit)]


def true_hits(hits: list[Call], wanted: list[Call]) -> list[tuple[int, Call]]:
    """With their ranks, from 1. A second hit on one call is false."""
    unfound = list(wanted)
    found = []
    for rank, hit in enumerate(hits, 1):
        if call := next((call for call in unfound if call.holds(hit)), None):
            unfound.remove(call)
            found.append((rank, hit))
    return found


def judge(hopscope: str, folder: Path, example: Call, wanted: list[Call]) -> Result:
    def average_precision(found: list[tuple[int, Call]]) -> float:
        return sum(count / rank for count, (rank, _) in enumerate(found, 1)) / len(wanted)

    plain, default = (true_hits(find(hopscope, folder, example, match), wanted) for match in ("pearson", "tolerant"))
    recall = sum(hit.score >= USUAL_THRESHOLD for _, hit in default) / len(wanted)
    return Result(average_precision(plain), average_precision(default), recall)


def in_band(samples: Samples, rate_hz: int, call: Call) -> Samples:
    band = signal.butter(6, (call.low_hz, min(call.high_hz, 0.49 * rate_hz)), "bandpass", fs=rate_hz, output="sos")
    filtered: Samples = signal.sosfiltfilt(band, samples)
    return filtered


def plant(call: Call, background: Path, folder: Path, random: np.random.Generator) -> list[Call]:
    """Copies each recording into the folder with the call in it, at a random place, speed and level."""
    whole, call_rate_hz = soundfile.read(call.file)
    clean = in_band(whole, call_rate_hz, call)[int(call.start_s * call_rate_hz):int(call.end_s * call_rate_hz)]
    clean = clean * signal.windows.tukey(len(clean), 0.1)
    planted = []
    for file in sorted(background.iterdir()):
        samples, rate_hz = soundfile.read(file)
        speed = 1 + random.uniform(-PLANTED_SPEED_CHANGE, PLANTED_SPEED_CHANGE)
        sound = signal.resample(clean, round(len(clean) * rate_hz / call_rate_hz / speed))
        start = int(random.integers(len(samples) - len(sound)))
        place = slice(start, start + len(sound))
        snr_db = random.uniform(-PLANTED_SNR_DB, PLANTED_SNR_DB)
        samples[place] += sound * 10 ** (snr_db / 20) * in_band(samples, rate_hz, call)[place].std() / sound.std()
        copy = folder / f"{file.stem}.wav"
        soundfile.write(copy, samples, rate_hz, "FLOAT")
        planted.append(replace(call, file=copy, start_s=place.start / rate_hz, end_s=place.stop / rate_hz))
    return planted


def report(name: str, results: list[Result]) -> None:
    print(f"{name:12}{len(results):9}{mean(result.plain_precision for result in results):10.3f}"
          f"{mean(result.default_precision for result in results):10.3f}"
          f"{mean(result.recall for result in results):10.2f}", flush=True)


def main() -> None:
    if len(sys.argv) < 4:
        sys.exit(__doc__)
    hopscope, background, sets = sys.argv[1], Path(sys.argv[2]), [Path(name) for name in sys.argv[3:]]
    print(f"{'set':12}{'examples':>9}{'plain':>10}{'default':>10}{'recall':>10}")
    one_of_each_kind = []
    for folder in sets:
        results = []
        for kind in by_kind(read_calls(folder / "truth.csv")):
            one_of_each_kind.append(kind[len(kind) // 2])
            for example in kind[::max(1, len(kind) // EXAMPLES_OF_A_KIND)][:EXAMPLES_OF_A_KIND]:
                results.append(judge(hopscope, folder, example, [call for call in kind if call != example]))
        report(folder.name, results)

    random = np.random.default_rng(1)
    with tempfile.TemporaryDirectory() as scratch:
        copies = Path(scratch)
        report("planted", [judge(hopscope, copies, call, plant(call, background, copies, random))
                           for call in one_of_each_kind])

    hours = sum(soundfile.info(file).duration for file in background.iterdir()) / 3600
    false_hits = (find(hopscope, background, call, "tolerant") for call in one_of_each_kind)
    rates = sorted(round(sum(hit.score >= USUAL_THRESHOLD for hit in hits) / hours) for hits in false_hits)
    print(f"False hits an hour in {60 * hours:.0f} minutes of background: median {median(rates)}, of {rates}")


if __name__ == "__main__":
    main()
