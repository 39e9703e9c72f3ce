"""Every use case on every kind of input, on both back ends, as a command and from Python.

Each kind holds the same seeded samples, and must give the numbers of a plain file, or else a clear error.
HOPSCOPE_CROSSING_SEED gives other samples. tests/ui/window/crossings_test.cpp holds the window to the commands.
"""

import csv
import dataclasses
import json
import os
import subprocess
import wave
from pathlib import Path

import hopscope
import numpy as np
import pytest
import scipy.signal
from conftest import PROGRAM
from hopscope._tables import read_table

RATE = 16000
SECONDS = 70
BAND = (200, 7000)
RANDOM = np.random.default_rng(int(os.environ.get("HOPSCOPE_CROSSING_SEED", 1)))
CALLS_S = np.round(np.arange(6, 63, 4) + RANDOM.uniform(0, 2, 15), 2)
FIRST_CALL_S = (CALLS_S[0], CALLS_S[0] + 0.3)
CUTS_S = [0, *sorted(RANDOM.choice(np.arange(5, 60), 2, replace=False)), SECONDS]


def make_sound():
    """Calls of two kinds in turn, each a glide with harmonics, over noise."""
    sound = RANDOM.normal(0, 0.003, SECONDS * RATE)
    time = np.arange(RATE * 3 // 10) / RATE
    for number, start_s in enumerate(CALLS_S):
        phase = 2 * np.pi * (220 * time + 100 * time ** 2 if number % 2 else 420 * time - 150 * time ** 2)
        call = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 9))
        sound[round(start_s * RATE):][:len(time)] += RANDOM.uniform(0.1, 0.2) * np.hanning(len(time)) * call
    return np.round(32768 * sound).astype(np.int16)


SOUND = make_sound()


@dataclasses.dataclass
class Kind:
    path: str
    options: dict = dataclasses.field(default_factory=dict)
    channel: int = 1
    start_s: float = 0  # Where the samples start.
    closed_s: float = 0  # Of the gaps before that.
    offset_db: float = 0
    is_iq: bool = False
    has_borders: bool = False  # At which indices start anew.
    pair_path: str = ""  # The same kind with two channels: the samples, and an echo of them.

    def times(self, start_s, end_s):
        return self.start_s + start_s, self.start_s + end_s


def write_wav(path, samples, rate=RATE):
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((len(np.atleast_2d(samples)), 2, rate, 0, "NONE", ""))
        file.writeframes(np.ascontiguousarray(samples.T).tobytes())
    return str(path)


def make_kinds(folder, samples):
    """For samples that are (channels, samples)."""
    name = "A_20240601_050000"
    plain = write_wav(folder / f"{name}.wav", samples)
    other = RANDOM.integers(-3000, 3000, samples.shape, np.int16)
    for start_s, end_s in zip(CUTS_S, CUTS_S[1:]):
        write_wav(folder / f"cut/A_20240601_0500{start_s:02}.wav", samples[:, start_s * RATE:end_s * RATE])
    for start, own in (("050000", other[:, :3 * RATE]), ("050208", samples), ("050330", other[:, :3 * RATE])):
        write_wav(folder / f"gaps/A_20240601_{start}.wav", own)
    subprocess.run([PROGRAM, "extract", plain, "--channel", "all", "-o", folder / f"{name}.flac"], check=True)
    columns = [[f"signal {number}", *map(repr, row)] for number, row in enumerate((samples / 32768).tolist())]
    (folder / "table.csv").write_text("\n".join(map(",".join, zip(*columns))))
    scipy.signal.hilbert(samples[0] / 32768).astype(np.complex64).tofile(folder / "radio.cf32")
    undated = {"rate": RATE, "start_time": "2024-06-01T05:00:00"}
    two_channels = write_wav(folder / f"two/{name}.wav", np.vstack([other, samples])[-2:])
    return {"file": Kind(plain),
            "timeline": Kind(str(folder / "cut"), {"timeline": True}, has_borders=True),
            "gaps": Kind(str(folder / "gaps"), {"timeline": True}, start_s=128),
            "closed gaps": Kind(str(folder / "gaps"), {"timeline": True, "gaps": "close"}, start_s=3, closed_s=125),
            "second channel": Kind(two_channels, channel=2),
            "calibrated": Kind(plain, {"sensitivity": -170}, offset_db=170),
            "expanded": Kind(write_wav(folder / f"slow/{name}.wav", samples, RATE // 10), {"time_expansion": 10}),
            "flac": Kind(str(folder / f"{name}.flac")),
            "table": Kind(str(folder / "table.csv"), undated),
            "iq": Kind(str(folder / "radio.cf32"), {**undated, "center_freq": 0}, is_iq=True)}


@pytest.fixture(scope="module")
def kinds(tmp_path_factory):
    alone = make_kinds(tmp_path_factory.mktemp("alone"), SOUND[None])
    pairs = make_kinds(tmp_path_factory.mktemp("pairs"), np.stack([SOUND, np.roll(SOUND, 5) // 2]))
    return {name: dataclasses.replace(kind, pair_path=pairs[name].path) for name, kind in alone.items()}


class Command:
    """Runs a use case as a command, and gives its numbers by name."""

    def __init__(self, kind, backend):
        self.kind = kind
        self.backend = backend

    def options(self, time=(4, 66), takes_signal=True, **more):
        signal = {"channel": self.kind.channel, "backend": self.backend} if takes_signal else {}
        return {**self.kind.options, **signal, **({"time": self.kind.times(*time)} if time else {}), **more}

    def run(self, name, output, paths=(), **options):
        words = []
        for option, value in self.options(**options).items():
            text = ":".join(map(str, value)) if isinstance(value, tuple) else value
            words.append("--" + option.replace("_", "-") + ("" if value is True else f"={text}"))
        words += ["-o", output] if output else []
        done = subprocess.run([PROGRAM, name, *(paths or [self.kind.path]), *words], capture_output=True, text=True)
        if done.returncode == 2:
            raise ValueError(done.stderr)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def table(self, name, **options):
        self.run(name, "out.csv", **options)
        return read_table("out.csv")

    def picture(self, **options):
        self.run("render", "out.npy", **options)
        return np.load("out.npy")

    def clip(self, **options):
        self.run("extract", "out.sigmf" if self.kind.is_iq else "out.wav", **options)


class Python(Command):
    def table(self, name, **options):
        if not hasattr(hopscope, name):
            return super().table(name, **options)
        return getattr(hopscope, name)(self.kind.path, **self.options(**options))

    def picture(self, **options):
        made = hopscope.picture(self.kind.path, **self.options(**options), interpolate="none")
        return made.db if made.hue is None else made.hue

    def clip(self, **options):
        hopscope.extract(self.kind.path, "out.sigmf" if self.kind.is_iq else "out.wav", **self.options(**options))


def labels_for(kind):
    with open("calls.csv", "w", newline="") as file:
        rows = [[*kind.times(start_s, start_s + 0.3), *BAND, "ab"[number % 2], kind.channel, 0.5 + number / 100]
                for number, start_s in enumerate(CALLS_S)]
        csv.writer(file).writerows([["start_s", "end_s", "low_hz", "high_hz", "label", "channel", "score"], *rows])
    return "calls.csv"


def of_labels(front, name, **options):
    return front.table(name, labels=labels_for(front.kind), time=None, takes_signal=False, **options)


def on_one_axis(front, table):
    """A table of labels or hits has each row's times in its own file. This counts them as the timeline does."""
    starts_s = np.array([60 * int(name[-8:-6]) + int(name[-6:-4]) if name.endswith(".wav") else 0
                         for name in table["file"]]) - front.kind.closed_s
    order = np.argsort(table["start_s"] + starts_s)
    return {name: (column + starts_s if name in PLACES else column)[order] for name, column in table.items()}


def found(front):
    return on_one_axis(front, front.table("find", freq=BAND, like=front.kind.path, time=FIRST_CALL_S))


def frames(front, **options):
    front.run("stft", "out.npy", time=(9.984, 12), freq=BAND, **options)
    return np.load("out.npy")


def clip(front):
    front.clip(time=(10, 12), takes_signal=False, channel=front.kind.channel)
    return {"samples": hopscope.read("out.sigmf" if front.kind.is_iq else "out.wav")[0].real}


def resynthesis(front):
    front.run("resynth", "out.wav", time=(10, 12), remove="::1000:2000")
    return {"samples": hopscope.read("out.wav")[0]}


def samples(front):
    options = front.options(time=(10, 12), takes_signal=False, channel=front.kind.channel)
    return {"samples": hopscope.read(front.kind.path, **options)[0].real}


def plot(front):
    front.run("levels", "out.svg", plot="time", every=2, percentiles="", freq=BAND)
    mean = next(text for text in Path("out.svg").read_text().split(">") if text.startswith("Mean (Leq)"))
    return {"level_db": np.array([float(mean.split()[2].replace("−", "-"))])}


def pair_of(kind):
    return [kind.pair_path] * (2 if kind.is_iq else 1)


def alignment(front):
    result = json.loads(front.run("compare", None, pair_of(front.kind), takes_signal=False, backend=front.backend,
                                  json=True))
    return {name: np.array([value], float) for name, value in result.items()}


def transfer(front):
    front.run("compare", "out.csv", pair_of(front.kind), takes_signal=False, backend=front.backend, freq=BAND)
    return read_table("out.csv")


def false_colour(front):
    return {"index": front.picture(width=2, height=8, time=(0, 131.072), color_by="indices", freq=BAND)[:, 0]}


USES = {
    "samples": samples,
    "picture": lambda front: {"bin_db": front.picture(freq=BAND, width=200, height=100, time=(4, 29.6))},
    "phase": lambda front: {"turn": np.cos(np.radians(front.picture(freq=BAND, width=200, height=100, time=(4, 10.4),
                                                                    color_by="phase")))},
    "false colour": false_colour,
    "frames": lambda front: {"bin_db": frames(front)},
    "complex frames": lambda front: {"value": np.abs(frames(front, values="complex"))},
    "spectrum": lambda front: front.table("spectrum", freq=BAND),
    "box": lambda front: on_one_axis(front, front.table("measure", time=FIRST_CALL_S, freq=BAND)),
    "labels": lambda front: on_one_axis(front, of_labels(front, "measure")),
    "levels": lambda front: front.table("levels", every=10, freq=BAND, percentiles=50),
    "meter": lambda front: front.table("levels", every=10, weighting="A"),
    "bands": lambda front: front.table("levels", bands="octave", freq=BAND),
    "plot": plot,
    "indices": lambda front: front.table("indices", every=31),
    "find": found,
    "detect": lambda front: on_one_axis(front, front.table("detect", freq=BAND)),
    **{kind: lambda front, kind=kind: front.table("track", kind=kind, time=(CALLS_S[1] + 0.1, CALLS_S[1] + 0.2))
       for kind in ("pitch", "formants", "intensity", "peak")},
    "count": lambda front: {"count": of_labels(front, "count")["count"]},
    "group": lambda front: on_one_axis(front, of_labels(front, "group", groups=2)),
    "review": lambda front: of_labels(front, "review"),
    "clip": clip,
    "resynthesis": resynthesis,
    "alignment": alignment,
    "transfer": transfer,
}
OF_SOUND_ALONE = {"false colour", "meter", "bands", "indices", "pitch", "formants", "intensity", "resynthesis",
                  "alignment", "transfer"}
PLACES = {"start_s", "end_s", "time_s", "peak_s", *(f"time_{percent}_s" for percent in (5, 25, 50, 75, 95))}
MEAN_SQUARES = {"level_db", "p50_db", "exposure_db", "peak_db", "max_fast_db", "rms_db", "intensity_db",
                "sample_peak_db"}
BIN_LEVELS = {"bin_db", "mean_db", "max_db"}
# The magnitude of IQ has other peaks than its real part, and it has no harmonics below zero to weigh.
OTHER_IN_IQ = {"sample_peak_db", "thd_percent", "distance", "max_fast_db"}
HALF_DB = 10 * np.log10(2)
EXPECTED = {}
KINDS = ["file", "timeline", "gaps", "closed gaps", "second channel", "calibrated", "expanded", "flac", "table", "iq"]
# These show the timeline's own frames. After a closed gap those are other frames than the file's.
OF_FIXED_FRAMES = {"picture", "phase", "false colour", "frames", "complex frames", "resynthesis"}
CROSSINGS = [(use, kind) for use in USES for kind in KINDS if kind != "closed gaps" or use not in OF_FIXED_FRAMES]


def as_of_a_file(name, values, kind):
    """Undoes what the manual says is different. A tone has half its squared amplitude as its mean square, and all of
    it in IQ; a bin has the amplitude, or with a calibration the mean square."""
    if name in PLACES:
        return values - kind.start_s
    if name in MEAN_SQUARES:
        return values - kind.offset_db - HALF_DB * kind.is_iq
    if name in BIN_LEVELS and kind.offset_db:
        return values - kind.offset_db + HALF_DB
    if name in ("rms", "peak_amplitude") and kind.offset_db:
        return values / 10 ** ((kind.offset_db - 120) / 20)
    return values / ({"rms": np.sqrt(2), "value": 2}.get(name, 1) if kind.is_iq else 1)


@pytest.mark.parametrize("front_end", [Command, Python])
@pytest.mark.parametrize(("use", "kind_name"), CROSSINGS)
def test_equal_samples_give_equal_numbers(use, kind_name, front_end, backend, kinds):
    kind = kinds[kind_name]
    if kind.is_iq and use in OF_SOUND_ALONE:
        with pytest.raises(ValueError, match="IQ"):
            USES[use](front_end(kind, backend))
        return

    if use not in EXPECTED:
        EXPECTED[use] = USES[use](Command(kinds["file"], "cpu"))
    result = USES[use](front_end(kind, backend))
    numbers = {name: own for name, own in EXPECTED[use].items() if own.dtype.kind in "fi" and name != "channel"}
    assert numbers and all(column.size > 0 for column in numbers.values())
    for name, expected in numbers.items():
        if kind.is_iq and (name in OTHER_IN_IQ or (use, name) == ("levels", "peak_db")):
            continue
        within = {"atol": 0.06 if name.endswith("_db") or use == "plot" else 1e-3, "rtol": 1e-3}
        if kind.has_borders and use in ("indices", "false colour"):
            within = {"atol": 0.05 if use == "indices" else 0.1 * expected.max(0), "rtol": 0.2}
        if kind.is_iq and name == "score":
            within = {"rtol": 0.005}
        own = as_of_a_file(name, result[name], kind)
        assert own.shape == expected.shape and np.allclose(own, expected, **within, equal_nan=True), name
