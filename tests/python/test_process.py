"""Threads, forks, Ctrl+C and memory."""

import concurrent.futures
import multiprocessing
import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import hopscope
import numpy as np
import pytest

ENDLESS = "np.broadcast_to(np.float32(0.5), (10 ** 11,))"


def python(code):
    return subprocess.Popen([sys.executable, "-c", "import hopscope, numpy as np\n" + code], text=True,
                            stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                            env={**os.environ, "PYTHONPATH": str(Path(hopscope.__file__).parents[1])})


def work(seed):
    x = np.random.default_rng(seed).normal(0, 0.1, 20_000)
    size = 200 + 7 * seed
    return hopscope.mel(x, 16000, size=size, bands=20).sum(), hopscope.levels(x, 16000, size=size)["level_db"][0]


def test_threads_get_what_one_alone_gets():
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        assert list(pool.map(work, range(40))) == list(map(work, range(40)))


@pytest.mark.filterwarnings("ignore:.*fork")
def test_workers_can_be_forked_while_other_threads_work():
    has_ended = threading.Event()

    def keep_busy():
        x = np.zeros(3000)
        while not has_ended.is_set():
            for size in range(1001, 1200):  # Each makes tapers and a plan, under the process's locks.
                hopscope.stft(x, size=size, values="db")

    expected = list(map(work, range(12)))
    busy = threading.Thread(target=keep_busy)
    busy.start()
    try:
        with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
            assert pool.map_async(work, range(12), 1).get(120) == expected
    finally:
        has_ended.set()
        busy.join()


@pytest.mark.parametrize("call", [f"hopscope.picture({ENDLESS}, 48000)", f"hopscope.levels({ENDLESS}, 48000)",
                                  f"hopscope.mel({ENDLESS}, 48000, size=65536, hop=65536, bands=1)"])
def test_other_threads_run_during_a_call_and_ctrl_c_ends_it(call):
    child = python(f"""
import signal, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
hopscope.picture, hopscope.mel
threading.Timer(0.3, print, ["working"], dict(flush=True)).start()
try:
    {call}
except KeyboardInterrupt:
    print("stopped", hopscope.stft(np.ones(9)).shape)
""")
    assert child.stdout.readline() == "working\n"
    child.send_signal(signal.SIGINT)
    assert child.communicate(timeout=30) == ("stopped (1, 1025)\n", "")


def test_python_ends_cleanly_while_a_daemon_thread_is_in_a_call():
    child = python(f"""
import threading, time
threading.Thread(target=hopscope.levels, args=({ENDLESS}, 48000), daemon=True).start()
time.sleep(0.3)
""")
    assert (child.communicate(timeout=30), child.returncode) == (("", ""), 0)


def test_a_picture_of_a_long_array_takes_little_memory_and_no_qt():
    child = python("""
hopscope.picture(np.broadcast_to(np.float64(0.5), (4 * 10 ** 8,)), 48000, hop=2048, backend="cpu")
hopscope.istft(hopscope.stft(np.ones(9000)))
hopscope.track(np.ones(9000), 8000)
print([line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")][0])
print("libQt" in open("/proc/self/maps").read())
""")
    peak_kb, has_qt = child.communicate(timeout=120)[0].split()
    assert int(peak_kb) < 300_000 and has_qt == "False"


def test_the_manuals_examples_run(write_wav, calls, monkeypatch):
    write_wav("dawn.wav", calls)
    write_wav("site/20240601_050000.wav", calls)
    page = (Path(__file__).parents[2] / "docs" / "python.md").read_text()
    blocks = [block for block in re.findall(r"```python\n(.*?)```", page, re.S) if "cuda" not in block]
    names = {}
    monkeypatch.setattr(hopscope, "show", lambda *arguments, **options: None)
    exec(blocks[0], names)
    assert names["levels"].shape == (12501, 257)
    assert names["levels"][6000].argmax() * 48000 / 512 == 3000
    assert names["levels"][6000].max() == pytest.approx(0, abs=0.001)
    assert os.path.getsize("sine.png") > 10_000
    for block in blocks[1:]:
        exec(block, names)
    assert len(names["hits"]["start_s"]) == 3
