"""Figures and the window come from the `hopscope` program. In a process of its own, its Qt cannot meet Python's."""

import contextlib
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from typing import IO

from . import _engine
from ._commands import with_labels_in_file
from ._sources import Files, Samples, command_words
from ._words import Options

_PROGRAM = os.fsencode(os.path.join(os.path.dirname(os.path.abspath(__file__)), "bin", "hopscope"))


def _environment() -> dict[str, str]:
    """Importing OpenCV points this variable at plugins for another Qt."""
    return {name: value for name, value in os.environ.items() if name != "QT_QPA_PLATFORM_PLUGIN_PATH"}


@contextlib.contextmanager
def _input_for(source: Files | Samples, options: Options) -> Iterator[tuple[list[bytes], IO[bytes] | int]]:
    """The program's words, and its standard input. An array goes there as a file without a name, which needs no
    removing."""
    with tempfile.TemporaryDirectory(prefix="hopscope-") as folder, tempfile.TemporaryFile() as samples:
        options = with_labels_in_file(options, folder)
        if isinstance(source, Files):
            yield command_words(options, source.paths), subprocess.DEVNULL
        else:
            yield command_words({**options, **source.write_to(samples)}, [b"-"]), samples


def render(source: Files | Samples, options: Options, output: bytes, folder: str) -> bytes:
    """Runs `hopscope render` in that folder, and returns what it has written to standard output."""
    with _input_for(source, options) as (words, samples):
        done = subprocess.run([_PROGRAM, b"render", b"-o", output, *words], stdin=samples, capture_output=True,
                              cwd=folder, env=_environment())
    is_written = done.stdout if output == b"-" else done.returncode == 0
    lines = [line.removeprefix(b"hopscope: ") for line in done.stderr.splitlines()]
    errors = [line for line in lines if not line.startswith(b"warning: ")]
    # With status 1 and only warnings, a timeline has been drawn without some of its files.
    if is_written or (done.returncode == 1 and not errors):
        return done.stdout
    cause = _engine.in_python_words(b" ".join(errors)) or f"The figure was not made (status {done.returncode})."
    raise (ValueError if done.returncode == 2 else OSError)(cause)


def open_window(source: Files | Samples, options: Options) -> "subprocess.Popen[bytes]":
    if not any(os.environ.get(name) for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")):
        raise OSError("There is no display for a window here; hopscope.picture needs none.")
    with contextlib.ExitStack() as files:
        words, samples = files.enter_context(_input_for(source, options))
        # In a session of its own, Ctrl+C at the prompt does not close it.
        window = subprocess.Popen([_PROGRAM, *words], stdin=samples, env=_environment(), start_new_session=True)
        kept = files.pop_all()

    def tidy_up() -> None:
        with kept:
            window.wait()

    threading.Thread(target=tidy_up, daemon=True).start()
    return window
