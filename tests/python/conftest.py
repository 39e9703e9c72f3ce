import csv
import functools
import io
import os
import subprocess
import wave
from pathlib import Path

import hopscope
import numpy as np
import pytest

PROGRAM = Path(hopscope.__file__).parent / "bin" / "hopscope"


@functools.cache
def gpu_problem():
    try:
        hopscope.stft(np.zeros(100), backend="cuda")
    except OSError as error:
        return str(error)


def need_gpu():
    if gpu_problem():
        (pytest.fail if os.environ.get("HOPSCOPE_REQUIRE_GPU") == "1" else pytest.skip)(gpu_problem())


@pytest.fixture(params=["cpu", "cuda"])
def backend(request):
    if request.param == "cuda":
        need_gpu()
    return request.param


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / ".home" / name))


@pytest.fixture
def write_wav():
    """From int16 that is (samples,) or (channels, samples)."""
    def write(name, samples, rate=16000):
        Path(name).parent.mkdir(exist_ok=True)
        with wave.open(str(name), "wb") as file:
            file.setparams((len(np.atleast_2d(samples)), 2, rate, 0, "NONE", ""))
            file.writeframes(np.ascontiguousarray(samples.T).tobytes())
        return str(name)
    return write


@pytest.fixture
def command():
    def run(*words):
        return subprocess.run([PROGRAM, *words], check=True, capture_output=True, text=True).stdout
    return run


@pytest.fixture
def command_rows(command):
    return lambda *words: list(csv.DictReader(io.StringIO(command(*words, "-o", "-"))))


@pytest.fixture
def calls():
    """Four seconds at 16 kHz of quiet noise, with a tone of 3 kHz for 0.1 s at 0.5, 1.5 and 2.5 s."""
    sound = np.random.default_rng(1).normal(0, 0.002, 64000)
    for start in (8000, 24000, 40000):
        sound[start:start + 1600] += 0.4 * np.hanning(1600) * np.sin(2 * np.pi * 3000 / 16000 * np.arange(1600))
    return np.round(32768 * sound).astype(np.int16)


def pytest_sessionstart():
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
