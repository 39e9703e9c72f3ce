"""What takes a source gives what the command gives."""

import json
import os
import struct
from pathlib import Path

import hopscope
import numpy as np
import pytest

CASES = [
    ("measure", dict(time=(0.4, 0.7), freq=(2000, 4000)), "--time 0.4:0.7 --freq 2000:4000"),
    ("measure", dict(calibration=94, tracks=["pitch", "formants"]), "--calibration 94 --tracks pitch,formants"),
    ("levels", dict(bands="octave", every=1, percentiles=(10, 90)), "--bands octave --every 1 --percentiles 10,90"),
    ("levels", dict(channel=2, time=(1, None), weighting="A"), "--channel 2 --time 1: --weighting A"),
    ("detect", dict(freq=("2k", "4k"), label="=1+1"), "--freq 2k:4k --label =1+1"),
    ("find", dict(time=(0.5, 0.6), freq=(2000, 4000), top=3), "--like a.wav --time 0.5:0.6 --freq 2k:4k --top 3"),
    ("track", dict(kind="peak", step=0.1, center=False), "--kind peak --step 0.1 --no-center"),
]


def assert_same_table(table, rows, but=()):
    assert rows and list(table) == list(rows[0])
    for name in table.keys() - set(but):
        cells = [row[name] for row in rows]
        if table[name].dtype.kind == "U":
            assert list(table[name]) == [cell.removeprefix("'") for cell in cells]
        else:
            np.testing.assert_array_equal(table[name], [float(cell or "nan") for cell in cells])


@pytest.fixture
def stereo(calls):
    return np.stack([calls, calls[::-1] // 2])


@pytest.fixture
def site(write_wav, calls):
    """Two files with a gap of six seconds."""
    write_wav("site/20240601_050000.wav", calls)
    write_wav("site/20240601_050010.wav", calls // 2)
    return "site"


@pytest.mark.parametrize("name, options, words", CASES)
def test_a_file_and_its_samples_give_the_commands_table(write_wav, command_rows, stereo, name, options, words):
    rows = command_rows(name, write_wav("a.wav", stereo), *words.split())
    function = getattr(hopscope, name)
    assert_same_table(function(Path("a.wav"), **options), rows)
    for samples in (stereo, stereo / 32768, np.asfortranarray(stereo / np.float32(32768))):
        assert_same_table(function(samples, 16000, **options), rows, but=["file"])


def test_many_files_are_each_alone_or_a_timeline(site, command_rows):
    assert_same_table(hopscope.levels(site), command_rows("levels", site))
    hits = hopscope.detect(sorted(Path(site).iterdir()), timeline=True, freq=(2000, 4000), from_="05:00:05")
    assert [text[11:19] for text in hits["start_time"]] == ["05:00:10", "05:00:11", "05:00:12"]
    assert hopscope.info(site)["gaps"] == [{"start_s": 4, "end_s": 10}]


def test_info_is_the_commands(write_wav, command, stereo):
    assert hopscope.info(write_wav("-a.wav", stereo)) == json.loads(command("info", "--json", "--", "-a.wav"))
    assert hopscope.info(stereo, 100.5)["duration"] == pytest.approx(64000 / 100.5)


def test_read_gives_channels_first_and_gaps_as_zeros(write_wav, stereo, site, calls):
    samples, rate = hopscope.read(write_wav(os.fsdecode(b"\xff.wav"), stereo))
    assert (rate, samples.dtype) == (16000, np.float32)
    np.testing.assert_array_equal(samples, stereo / 32768)
    np.testing.assert_array_equal(hopscope.read(b"\xff.wav", channel=2, time=(1, 2))[0], stereo[1, 16000:32000] / 32768)
    np.testing.assert_array_equal(hopscope.read(site)[0] * 32768, np.concatenate([calls, np.zeros(96000), calls // 2]))
    assert hopscope.read(b"\xff.wav", time_expansion=10)[1] == 160000


def test_hits_are_labels_and_their_names_stay_text(calls):
    hits = hopscope.detect(calls, 16000, freq=(2000, 4000), label="007")
    measured = hopscope.measure(calls, 16000, labels=hits)
    assert list(measured["label"]) == ["007"] * 3
    np.testing.assert_allclose(measured["peak_hz"], 3000, atol=2)
    nothing = hopscope.detect(calls, 16000, freq=(6000, 7000))
    assert nothing["start_s"].shape == (0,) and nothing["label"].dtype.kind == "U"


def test_the_example_may_be_an_array_and_the_source_a_file(write_wav, calls):
    hits = hopscope.find(write_wav("a.wav", calls), 16000, like=calls[:16000], time=(0.5, 0.6), freq=(2000, 4000))
    np.testing.assert_allclose(np.sort(hits["start_s"]), [0.5, 1.5, 2.5], atol=0.02)


def test_a_bad_file_among_many_is_a_warning_and_alone_an_error(site):
    Path("site/bad.wav").write_bytes(b"RIFF")
    with pytest.warns(UserWarning, match="bad.wav"):
        assert len(hopscope.levels(site)["file"]) == 2
    for source in ("site/bad.wav", ["site/bad.wav", "site/bad.wav"]):
        with pytest.raises(OSError, match="bad.wav"):
            hopscope.levels(source)
    with pytest.raises(FileNotFoundError, match="none.wav"):
        hopscope.picture("none.wav")


@pytest.mark.parametrize("call, words", [
    (lambda x: hopscope.levels(x), "needs its rate"),
    (lambda x: hopscope.levels(x, -1), "rate must be"),
    (lambda x: hopscope.levels(np.stack([x, x], 1), 16000), "transpose"),
    (lambda x: hopscope.levels(x[None, None], 16000), "channels, samples"),
    (lambda x: hopscope.levels([]), "empty"),
    (lambda x: hopscope.levels(x, 16000, weighing="A"), "no option weighing"),
    (lambda x: hopscope.levels(x, 16000, output="a.csv"), "no option output"),
    (lambda x: hopscope.levels(x, 16000, channel=2), "channel 2 does not exist"),
    (lambda x: hopscope.levels(x, 16000, time_expansion=10), "true rate"),
    (lambda x: hopscope.picture(x, 16000, fft_size=9), "fft_size"),
    (lambda x: hopscope.picture(x, 16000, width=0), "width"),
    (lambda x: hopscope.picture(x, 16000, width=32768, height=32768), "pixels"),
    (lambda x: hopscope.picture(x, 16000).save("a.gif"), ".png"),
    (lambda x: hopscope.show(x, 16000, window="haan"), "hann"),
])
def test_bad_input_raises_a_value_error_with_its_cause(calls, call, words):
    with pytest.raises(ValueError, match=words) as raised:
        call(calls)
    assert "--" not in str(raised.value)


def test_samples_that_are_no_numbers_are_warned_of(calls):
    x = calls / 32768
    x[100] = np.inf
    with pytest.warns(UserWarning, match="NaN or infinite"):
        assert np.isfinite(hopscope.levels(x, 16000)["level_db"]).all()


@pytest.mark.parametrize("options, words", [
    ({}, ""),
    (dict(scale="log", freq=(100, None), calibration=94), "--scale log --freq 100: --calibration 94"),
    (dict(channel="mix", method="reassigned", preset="birds"), "--channel mix --method reassigned --preset birds"),
    (dict(color_by="balance"), "--color-by balance"),
])
def test_a_picture_is_the_commands(write_wav, command, stereo, options, words):
    command("render", write_wav("a.wav", stereo), "--width", "300", "--height", "101", "-o", "a.npy", *words.split(),
            "--backend", "cpu")
    for source in (("a.wav",), (stereo, 16000)):
        made = hopscope.picture(*source, width=300, height=101, backend="cpu", **options)
        np.testing.assert_array_equal(made.hue if "color_by" in options else made.db, np.load("a.npy"))


def test_a_pictures_axes_place_its_sounds_and_its_gaps(site):
    made = hopscope.picture(site, width=700, height=200, size=256, scale="mel")
    row, column = np.unravel_index(np.nanargmax(made.db[:, :50]), (200, 50))
    assert (made.hz[row], made.seconds[column]) == (pytest.approx(3000, abs=50), pytest.approx(0.55, abs=0.02))
    assert (np.isnan(made.db[0]) == ((made.seconds > 4) & (made.seconds < 10))).all()
    assert made.unit == "dBFS" and set(made.channel) == {"1"}


def test_a_picture_saves_and_shows_the_commands_figure(write_wav, command, stereo):
    command("render", write_wav("a.wav", stereo), "--title", "A & B", "--size", "256", "-o", "command.svg")
    made = hopscope.picture(stereo, 16000, size=256, title="A & B")
    os.chdir("..")
    made.save(Path(made._figure.folder) / "python.svg")
    os.chdir(made._figure.folder)
    assert Path("python.svg").read_text() == Path("command.svg").read_text()
    assert struct.unpack(">II", hopscope.picture(stereo, 100.5, width=9)._repr_png_()[16:24]) == (640, 900)

    with pytest.raises(OSError, match="does not exist"):
        made.save("nowhere/a.png")
    stereo //= 2
    with pytest.raises(ValueError, match="has changed"):
        made.save("a.png")


def test_show_returns_while_the_window_works(calls, monkeypatch):
    if "DISPLAY" not in os.environ:
        monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    window = hopscope.show(calls, 16000, size=256, screenshot="window.png", labels={"start_s": [1], "end_s": [2]})
    assert window.poll() is None
    assert window.wait(60) == 0 and Path("window.png").stat().st_size > 10_000

    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, False)
    with pytest.raises(OSError, match="no display"):
        hopscope.show(calls, 16000)
