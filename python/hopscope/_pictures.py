"""Pooled pictures, as numbers, as figures and in the window."""

import dataclasses
import os
import subprocess
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _engine, _program
from ._sources import Files, Path, Samples, Source, command_words, options_for, pass_on_warnings, source_of
from ._words import Options

_OF_LABELS = {"labels", "label_column", "columns", "recording", "rejected"}
_OF_FIGURES = _OF_LABELS | {"dpi", "theme", "title", "caption", "font_size", "no_colorbar", "raw", "waveform",
                            "waveform_height", "waveform_band", "waveform_of", "waveform_freq"}
_OF_THE_WINDOW = _OF_LABELS | {"theme", "width", "height", "minus", "align", "sweep", "layout", "screenshot",
                               "review"}


class _Figure:
    """All that the program needs to draw a picture again, at the size that its axes leave."""

    def __init__(self, source: Files | Samples, options: Options) -> None:
        self.source = source
        self.options = options
        self.folder = os.getcwd()
        self.glimpse = source.glimpse() if isinstance(source, Samples) else None

    def render(self, output: bytes, changes: Options) -> bytes:
        options = {**self.options, **changes}
        if isinstance(self.source, Samples):
            if self.source.glimpse() != self.glimpse:
                raise ValueError("The array has changed since its picture was made, so the figure would not show it.")
            options.setdefault("title", "")
        return _program.render(self.source, options, output, self.folder)


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Picture:
    """What `picture` gives. In a notebook it shows itself as a figure."""

    db: NDArray[np.float32]
    """(height, width), with the highest frequency first. Gaps are NaN."""
    seconds: NDArray[np.float64]
    """Of the middle of each column."""
    hz: NDArray[np.float64]
    """Of the middle of each row."""
    channel: NDArray[np.str_]
    """Of each row. A stereo recording has both, one above the other, unless `channel` chooses."""
    unit: str
    """Of `db`, such as "dBFS"."""
    hue: NDArray[np.float32] | None
    """What `color_by` asks for, for each pixel. Indices have a last axis of three, and a close view has none."""
    _figure: _Figure

    def save(self, path: Path, **options: Any) -> None:
        """Writes a figure with axes: .png, .svg or .pdf. Options such as `title` or `width="18cm"` may be added."""
        self._figure.render(os.path.abspath(os.fsencode(path)), options)

    def _repr_png_(self) -> bytes:
        height, width = self.db.shape
        return self._figure.render(b"-", {"width": max(width, 640), "height": max(height, 360)})

    def __repr__(self) -> str:
        height, width = self.db.shape
        return f"<hopscope.Picture, {width} x {height} in {self.unit}>"


def picture(source: Source, rate: float | None = None, *, width: int = 1600, height: int = 900,
            **options: Any) -> Picture:
    """The spectrogram of a recording of any length, pooled into `width` x `height` pixels in bounded memory.

    Every frame counts: by default a pixel shows the loudest. `source` is a path, a list of paths, or an array with its
    `rate` in Hz. Several files, or a folder, are a timeline. Options are those of `hopscope render`, with underscores,
    and a range is a pair: `picture("dawn.wav", size=512, freq=(1000, 8000), scale="log")`.
    """
    opened = source_of(source, rate)
    options = options_for(opened, options, True)
    of_levels = _without(options, _OF_FIGURES)
    caller = _engine.Caller()
    on_gpu = opened.operands_on_gpu(caller) if isinstance(opened, Samples) and options.get("backend") != "cpu" else None
    words = command_words({**of_levels, "backend": "cuda"} if on_gpu else of_levels, on_gpu or opened.operands(caller))
    made = _engine.Pictures(caller, words, str(width), str(height))
    pass_on_warnings(caller, 2)

    seconds = np.array(made.seconds())
    channels, hz = zip(*made.rows())

    def values(wants_hues: bool) -> NDArray[np.float32]:
        depth = (made.hue_depth(),) if wants_hues and made.hue_depth() > 1 else ()
        out = np.empty((len(hz), len(seconds), *depth), np.float32)
        made.copy_to(out, wants_hues)
        return out

    figure = _Figure(opened, {**options, "width": width, "height": height})
    return Picture(values(False), seconds, np.array(hz), np.array(channels), made.unit(),
                   values(True) if made.hue_depth() else None, figure)


def show(source: Source, rate: float | None = None, **options: Any) -> "subprocess.Popen[bytes]":
    """Opens Hopscope's window on a recording, and returns at once with the window's process.

    The window gets its own copy of an array, and stays open when Python ends. Options are those of `hopscope`.
    """
    opened = source_of(source, rate)
    options = options_for(opened, options, True)
    caller = _engine.Caller()
    caller.check_picture_options(command_words(_without(options, _OF_THE_WINDOW), opened.operands(caller)))
    for path in opened.paths if isinstance(opened, Files) else []:
        os.stat(os.fsdecode(path))
    return _program.open_window(opened, options)


def _without(options: Options, names: set[str]) -> Options:
    return {name: value for name, value in options.items() if name not in names}
