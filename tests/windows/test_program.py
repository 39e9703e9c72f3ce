"""The Windows bundle under Wine, beside this build for Linux. scripts/test-windows runs it."""

import csv
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BUNDLE = Path(os.environ["HOPSCOPE_WINDOWS_FOLDER"])
COMMAND = {"linux": [ROOT / "build/bin/hopscope"], "windows": ["wine", BUNDLE / "hopscope.com"]}
WINDOW = {"linux": COMMAND["linux"], "windows": ["wine", BUNDLE / "hopscope.exe"]}
RECORDING = "утро 鳥 1.wav"


def run(system, *words, status=0):
    done = subprocess.run([*COMMAND[system], *words], capture_output=True, stdin=subprocess.DEVNULL, timeout=60)
    assert done.returncode == status, done.stderr.decode()
    return (done.stderr if status else done.stdout).decode()


def rows_of(system, *words):
    return list(csv.DictReader(run(system, *words, "-o", "-").splitlines()))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return found


def xdotool(*words):
    return subprocess.run(["xdotool", *map(str, words)], capture_output=True, text=True).stdout


class Window:
    def __init__(self, system, *words):
        def on_show():
            return set(xdotool("search", "--onlyvisible", "--name", "Hopscope").split())

        others = on_show()
        self.process = subprocess.Popen([*WINDOW[system], *words, "--width", "1200", "--height", "700"])
        self.id = wait_until(lambda: on_show() - others).pop()
        time.sleep(3)  # For the picture.

    def keys(self, *keys):
        xdotool("windowactivate", "--sync", self.id)
        for key in keys:
            xdotool("key", key, "sleep", 0.4)

    def add_label(self, x, name):
        self.keys("Escape")
        xdotool("mousemove", "--window", self.id, x, 250, "mousedown", 1, "sleep", 0.2, "mousemove_relative", 40, 60,
                "sleep", 0.2, "mousemove_relative", 40, 60, "sleep", 0.2, "mouseup", 1, "sleep", 0.4)
        self.keys("ctrl+b", *name, "Return")

    def close(self):
        self.keys("ctrl+q")
        assert self.process.wait(30) == 0


@pytest.fixture(scope="session", autouse=True)
def window_manager():
    with subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL) as process:
        yield
        process.terminate()


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path / ".home" / name))
    run("linux", "synth", "--chirp", "200:20000:-6", "--noise", "-50", "-o", RECORDING)


def labels_on(system, recording=RECORDING):
    return [row["label"] for row in rows_of(system, "measure", recording, "--labels", "saved")]


@pytest.mark.parametrize("words", [["measure"], ["levels", "--weighting", "A"], ["indices"], ["spectrum"]])
def test_both_systems_give_the_same_numbers(words):
    ours, theirs = (rows_of(system, *words, RECORDING) for system in ("windows", "linux"))
    assert len(ours) == len(theirs) > 0
    for own, other in zip(ours, theirs):
        for name in other:
            assert own[name] == other[name] or float(own[name]) == pytest.approx(float(other[name]), 1e-3, 0.01), name


def test_wildcards_long_paths_and_a_pipe():
    deep = Path(*["a folder with a long name"] * 12)
    deep.mkdir(parents=True)
    shutil.copy(RECORDING, "b.wav")
    assert [row["file"] for row in rows_of("windows", "measure", "*.wav")] == ["b.wav", RECORDING]
    run("windows", "extract", RECORDING, "-o", deep / "a.flac")
    assert json.loads(run("windows", "info", deep / "a.flac", "--json"))["duration"] == 10
    piped = subprocess.run([*COMMAND["windows"], "info", "-", "--json"], input=Path(RECORDING).read_bytes(),
                           capture_output=True)
    assert json.loads(piped.stdout)["duration"] == 10


def test_the_program_with_a_window_also_writes_to_a_pipe():
    done = subprocess.run([*WINDOW["windows"], "--version"], capture_output=True)
    assert done.stdout.decode() == run("linux", "--version")


def test_settings_lie_in_appdata(monkeypatch):
    monkeypatch.delenv("XDG_CONFIG_HOME")
    settings = next(Path(os.environ["WINEPREFIX"]).glob("drive_c/users/*/AppData/Roaming")) / "Hopscope/settings.json"
    settings.unlink(missing_ok=True)
    Window("windows", RECORDING).close()
    assert json.loads(settings.read_text())["recent_files"][0].endswith(RECORDING)


def test_labels_pass_between_the_systems_and_between_two_windows():
    on_linux = Window("linux", RECORDING)
    on_linux.add_label(200, "a")
    on_linux.close()
    assert labels_on("windows") == ["a"]

    first, second = Window("windows", RECORDING), Window("windows", RECORDING)
    first.add_label(350, "b")
    second.add_label(500, "c")
    first.add_label(650, "d")
    first.close()
    second.close()
    assert labels_on("linux") == ["a", "b", "c", "d"]
    assert json.loads(Path(".home/XDG_CONFIG_HOME/hopscope/settings.json").read_text())["recent_files"]
    assert sorted(path.name for path in Path().iterdir()) == [".home", RECORDING, RECORDING + ".hopscope-labels.json"]


def test_a_file_that_is_open_elsewhere_is_replaced_or_else_left_whole():
    window = Window("windows", RECORDING)
    done = subprocess.run([*COMMAND["windows"], "synth", "--sine", "440", "--duration", "1", "-o", RECORDING],
                          capture_output=True)
    window.close()
    assert done.returncode == 0 or b"another program has it open" in done.stderr
    assert json.loads(run("windows", "info", RECORDING, "--json"))["duration"] == (10 if done.returncode else 1)
    assert not list(Path().glob(".hopscope-*"))


def test_the_window_takes_its_own_screenshot():
    done = subprocess.run([*COMMAND["windows"], RECORDING, "--timing", "--screenshot", "a.png"], capture_output=True)
    assert done.returncode == 0 and b"path: cpu" in done.stderr
    assert Path("a.png").stat().st_size > 100_000
