"""The functions that give what a command gives. They run the command's own code, in this process."""

import contextlib
import json
import os
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine
from ._sources import Files, Path, Source, command_words, options_for, pass_on_warnings, source_of
from ._tables import Table, read_table, write_table
from ._words import Options


def info(source: Source, rate: float | None = None, **options: Any) -> dict[str, Any]:
    """What a recording holds, and what was wrong with it, as `hopscope info --json` gives it.

    `source` is a path, a list of paths, or an array with its `rate` in Hz. Several files, or a folder, are a timeline.
    """
    with _output_of("info", _engine.Caller(), source, rate, options) as path, open(path, encoding="utf-8") as file:
        return dict(json.load(file))


def read(path: Path | list[Path], **options: Any) -> tuple[NDArray[np.float32 | np.complex64], float]:
    """A recording's samples, with a full scale of 1, and their rate in Hz.

    They are (samples,) for one channel, and otherwise (channels, samples). Gaps are zeros. IQ is complex.
    `channel` picks one, and `time=(start_s, end_s)` a part. The options that say how to open a file hold too.
    """
    files = Files(path if isinstance(path, (list, tuple)) else [path], None)
    if not files.paths:
        raise ValueError("The list of files is empty.")
    caller = _engine.Caller()
    reading = _engine.Reading(caller, command_words(options_for(files, options, True), files.paths))
    channels, length, rate_hz = reading.channels_length_and_rate()
    shape = (length,) if channels == 1 else (channels, length)
    samples = np.empty(shape, "complex64" if reading.is_complex() else "float32")
    reading.copy_to(samples)
    pass_on_warnings(caller, 2)
    return samples, int(rate_hz) if rate_hz.is_integer() else rate_hz


def measure(source: Source, rate: float | None = None, **options: Any) -> Table:
    """Measures the box of `time` and `freq`, or each of `labels`, as `hopscope measure` does.

    `source` is a path, a list of paths, or an array with its `rate` in Hz. `labels` is a file, "saved", or a table such
    as `detect` gives. The result is a dict of NumPy columns, which pandas.DataFrame takes.
    """
    return _table_of("measure", _engine.Caller(), source, rate, options)


def levels(source: Source, rate: float | None = None, **options: Any) -> Table:
    """Sound levels, a row for each interval and band, as `hopscope levels` gives them.

    For example: `levels("site", timeline=True, bands="third-octave", every=60, percentiles=[10, 90])`.
    """
    return _table_of("levels", _engine.Caller(), source, rate, options)


def indices(source: Source, rate: float | None = None, **options: Any) -> Table:
    """The usual acoustic indices for each minute, or `every` so many seconds, as `hopscope indices` gives them."""
    return _table_of("indices", _engine.Caller(), source, rate, options)


def find(source: Source, rate: float | None = None, **options: Any) -> Table:
    """The sounds that look like an example, best first, as `hopscope find` gives them.

    The example is the box of `time` and `freq`, or the `labels`, in `like`: a path, or an array at the same `rate`.
    By default that is the source itself.
    """
    like = source_of(source if options.get("like") is None else options["like"], rate)
    caller = _engine.Caller()
    words = like.operands(caller, "example")
    if len(words) > 1:
        raise ValueError("like must name the one recording that holds the example.")
    if isinstance(source_of(source, rate), Files) and not options.get("raw_format"):
        rate = rate if isinstance(like, Files) else None  # It is the example's.
    return _table_of("find", caller, source, rate, {**options, "like": words[0]})


def detect(source: Source, rate: float | None = None, **options: Any) -> Table:
    """Events that stand out in the band `freq=(low_hz, high_hz)`, as `hopscope detect` gives them."""
    return _table_of("detect", _engine.Caller(), source, rate, options)


def track(source: Source, rate: float | None = None, **options: Any) -> Table:
    """A row for each step, as `hopscope track` gives it. `kind` is "pitch", "formants", "intensity" or "peak"."""
    return _table_of("track", _engine.Caller(), source, rate, options)


def review(source: Source, rate: float | None = None, **options: Any) -> Table:
    """The detector's table `labels` with the verdicts that were given in the window, as `hopscope review` gives it.

    `sample=50` draws so many rows of each name, and `precision=0.9` gives each name's threshold instead.
    """
    return _table_of("review", _engine.Caller(), source, rate, options)


def count(source: Source, rate: float | None = None, **options: Any) -> Table:
    """The `labels` of each name `by` "hour", "day", "night" or "hour-of-day", as `hopscope count` gives them."""
    return _table_of("count", _engine.Caller(), source, rate, options)


def group(source: Source, rate: float | None = None, **options: Any) -> Table:
    """The `labels` in their order, each with its `group` and `distance`, as `hopscope group` gives them."""
    return _table_of("group", _engine.Caller(), source, rate, options)


def extract(source: Source, output: Path, rate: float | None = None, **options: Any) -> None:
    """Saves the box of `time` and `freq`, or each of `labels`, as a recording, as `hopscope extract` does.

    With labels, `output` is a folder, or a name such as "clips/{label}/{file}_{start}.wav".
    """
    caller = _engine.Caller()
    opened = source_of(source, rate)
    with tempfile.TemporaryDirectory(prefix="hopscope-") as folder:
        options = options_for(opened, with_labels_in_file(options, folder), options.get("labels") is None)
        caller.run("extract", [b"-o", os.fsencode(output), *command_words(options, opened.operands(caller))])
    pass_on_warnings(caller, 2)


def with_labels_in_file(options: Options, folder: str) -> Options:
    """Where the labels are a table, it is written into that folder."""
    if not hasattr(options.get("labels"), "keys"):
        return options
    path = os.path.join(folder, "labels.csv")
    write_table(options["labels"], path)
    return {**options, "labels": path}


@contextlib.contextmanager
def _output_of(command: str, caller: _engine.Caller, source: Source, rate: float | None,
               options: Options) -> Iterator[str]:
    """The path of what the command has written."""
    opened = source_of(source, rate)
    with tempfile.TemporaryDirectory(prefix="hopscope-") as folder:
        output = os.path.join(folder, "output")
        options = options_for(opened, with_labels_in_file(options, folder), command in ("info", "track"))
        caller.run(command, [b"-o", os.fsencode(output), *command_words(options, opened.operands(caller))])
        yield output


def _table_of(command: str, caller: _engine.Caller, source: Source, rate: float | None, options: Options) -> Table:
    with _output_of(command, caller, source, rate, options) as path:
        table = read_table(path)
    if not any(len(column) for column in table.values()) and (errors := caller.take_errors()):
        raise OSError(" ".join(errors[:3]))
    pass_on_warnings(caller, 3)
    return table
