"""IQ from every kind of file, through the commands, on both back ends."""

import json
import struct
import subprocess
import tarfile
from pathlib import Path

import hopscope
import numpy as np
import pytest
import scipy.signal

RATE = 250_000
CENTER = 433_920_000


def tone(offset_hz, amplitude=0.5, seconds=0.2):
    return amplitude * np.exp(2j * np.pi * offset_hz / RATE * np.arange(round(seconds * RATE)))


def hiss(length, level=1e-3):
    return np.random.default_rng(1).normal(0, level, (length, 2)) @ [1, 1j]


def pairs(iq):
    return np.stack([iq.real, iq.imag], -1)


def sigmf(samples, name="a", datatype="cf32_le", captures=({"core:frequency": CENTER},), annotations=(), **more):
    Path(f"{name}.sigmf-data").write_bytes(samples if isinstance(samples, bytes) else samples.astype("<c8").tobytes())
    meta = {"global": {"core:datatype": datatype, "core:sample_rate": RATE, "core:version": "1.2.5", **more},
            "captures": [{"core:sample_start": 0, **capture} for capture in captures], "annotations": list(annotations)}
    Path(f"{name}.sigmf-meta").write_text(json.dumps(meta))
    return f"{name}.sigmf-meta"


def stereo_wav(name, iq, chunks=b"", rate=RATE):
    data = np.round(32768 * pairs(iq)).astype("<i2").tobytes()
    body = b"WAVEfmt " + struct.pack("<IHHIIHH", 16, 1, 2, rate, 4 * rate, 4, 16) + chunks
    body += b"data" + struct.pack("<I", len(data)) + data
    Path(name).write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    return name


@pytest.mark.parametrize("kind", "cr")
@pytest.mark.parametrize("name", ["i8", "u8", *(f"{type}_{order}" for order in ("le", "be")
                                                for type in ("f32", "f64", "i32", "u32", "i16", "u16"))])
def test_every_sigmf_datatype_gives_its_samples(kind, name):
    bits = int(name[1:].partition("_")[0])
    values = np.random.default_rng(0).integers(-128, 128, 600) / 128
    stored = values if name[0] == "f" else (values + (name[0] == "u")) * 2 ** (bits - 1)
    dtype = f"{'>' if name.endswith('be') else '<'}{name[0]}{bits // 8}"
    samples, rate = hopscope.read(sigmf(stored.astype(dtype).tobytes(), datatype=kind + name))
    assert (rate, np.iscomplexobj(samples)) == (RATE, kind == "c")
    offset = 0.6 / 128 if kind + name == "cu8" else 0  # An RTL-SDR's zero lies at 127.4.
    np.testing.assert_allclose(samples.view(np.float32), values + offset, atol=1e-6)


def test_a_pair_and_an_archive_are_the_same_recording():
    sigmf(tone(1000))
    with tarfile.open("b.sigmf", "w") as archive:
        for extension in ("meta", "data"):
            archive.add(f"a.sigmf-{extension}", f"deep/in/a.sigmf-{extension}")
    for path in ("a.sigmf-meta", "a.sigmf-data", "b.sigmf"):
        assert (hopscope.info(path)["complex"], hopscope.info(path)["center_hz"]) == (True, CENTER)
        np.testing.assert_array_equal(hopscope.read(path)[0], tone(1000).astype(np.complex64))


@pytest.mark.parametrize("name, dtype, scale", [
    ("gqrx_20240601_050000_433920000_250000_fc.raw", "<f4", 1),
    ("sigdigger_20240601_050000Z_250000_433920000_float32_iq.raw", "<f4", 1),
    ("g001_433.92M_250k.cs8", "i1", 128),
    ("RTL-SDR-20240601_050000-433,92MHz-250KSps.complex16s", "i1", 128),
    ("x_433920000Hz_250000sps.cs16", "<i2", 32768)])
def test_a_headerless_files_name_gives_its_format_rate_and_centre(name, dtype, scale):
    (scale * pairs(tone(-50_000))).astype(dtype).tofile(name)
    peak = hopscope.measure(name)
    assert peak["peak_hz"][0] == pytest.approx(CENTER - 50_000, abs=0.5)
    assert peak["peak_dbfs"][0] == pytest.approx(-6.02, abs=0.15)


def test_stereo_is_iq_only_where_something_says_so():
    auxi = struct.pack("<8H16xI", 2024, 6, 6, 1, 5, 0, 0, 0, CENTER).ljust(164, b"\0")
    info = hopscope.info(stereo_wav("a.wav", tone(1000), b"auxi" + struct.pack("<I", len(auxi)) + auxi))
    assert (info["complex"], info["center_hz"], info["start_time"]) == (True, CENTER, "2024-06-01T05:00:00")
    assert hopscope.info(stereo_wav("SDRSharp_20240601_050000Z_7100kHz_IQ.wav", tone(1000)))["center_hz"] == 7_100_000
    for name in ("song.wav", "SDRSharp_20240601_050000Z_7100kHz_AF.wav", "unique.wav"):
        assert not hopscope.info(stereo_wav(name, tone(1000)))["complex"]
    assert hopscope.info("song.wav", iq=True, center_freq="7M")["center_hz"] == 7_000_000

    for doubtful in (stereo_wav("my_iq.wav", tone(1000)), stereo_wav("fast.wav", tone(1000), rate=2_400_000)):
        with pytest.raises(OSError, match="I and Q"):
            hopscope.info(doubtful)
        assert [hopscope.info(doubtful, iq=is_iq)["channels"] for is_iq in (True, False)] == [1, 2]


def test_a_fraction_of_a_hertz_is_kept_at_ten_gigahertz(backend):
    path = sigmf(tone(-1234.56, 1, 1), captures=[{"core:frequency": 10e9}])
    box = hopscope.measure(path, time=(0.2, 0.8), size=16384, backend=backend)
    assert box["peak_hz"][0] == pytest.approx(10e9 - 1234.56, abs=0.01)
    assert [box[name][0] for name in ("peak_dbfs", "band_dbfs")] == pytest.approx([0, 0], abs=0.01)
    assert box["rms"][0] == pytest.approx(1)
    track = hopscope.track(path, kind="peak", time=(0.2, 0.8), size=16384, backend=backend)
    np.testing.assert_allclose(track["peak_hz"], 10e9 - 1234.56, atol=0.3)
    levels = hopscope.levels(path, freq=(10e9 - 5000, 10e9), backend=backend)
    assert levels["level_db"][0] == pytest.approx(0, abs=0.02)


def test_the_stft_command_gives_bins_from_the_lowest_up(command, backend):
    iq = hiss(3000, 0.1).astype(np.complex64)
    command("stft", sigmf(iq), "--size", "256", "--hop", "100", "--values", "complex", "--no-center", "--backend",
            backend, "-o", "x.npy")
    frames = np.lib.stride_tricks.sliding_window_view(iq, 256)[::100] * scipy.signal.get_window("hann", 256)
    np.testing.assert_allclose(np.load("x.npy"), np.fft.fftshift(np.fft.fft(frames), 1), atol=2e-5)


def test_captures_keep_their_tunings_and_gaps(backend):
    captures = [{"core:frequency": CENTER, "core:global_index": 0},
                {"core:sample_start": 50_000, "core:frequency": CENTER + 100_000, "core:global_index": 75_000}]
    path = sigmf(np.concatenate([tone(20_000), tone(20_000)]), captures=captures)
    assert hopscope.info(path)["gaps"] == [{"start_s": 0.2, "end_s": 0.3}]
    picture = hopscope.picture(path, width=50, height=350, backend=backend)
    assert picture.hz[[np.nanargmax(picture.db[:, x]) for x in (10, 40)]] == pytest.approx(
        [CENTER + 20_000, CENTER + 120_000], abs=1000)
    assert np.isnan(picture.db[:, 25]).all()
    peaks = [hopscope.measure(path, time=time, backend=backend)["peak_hz"][0] for time in ((0.05, 0.15), (0.35, 0.45))]
    assert peaks == pytest.approx([CENTER + 20_000, CENTER + 120_000], abs=0.1)


def test_files_make_a_timeline_with_the_same_numbers(backend):
    iq = hiss(2 * RATE) + tone(30_000, seconds=2)
    Path("site").mkdir()
    for second in (0, 1):
        sigmf(iq[second * RATE:][:RATE], f"site/{second}",
              captures=[{"core:frequency": CENTER, "core:datetime": f"2024-06-01T05:00:0{second}Z"}])
    whole, joined = (hopscope.picture(source, width=40, height=64, size=256, hop=128, backend=backend)
                     for source in (sigmf(iq), "site"))
    np.testing.assert_array_equal(joined.hz, whole.hz)
    np.testing.assert_allclose(joined.db, whole.db, atol=0.6)


def test_a_second_channel_and_an_array_are_like_a_file(backend):
    iq = tone(-70_000) + hiss(50_000)
    two = sigmf(np.stack([hiss(50_000), iq], 1), "two", **{"core:num_channels": 2})
    options = {"width": 30, "height": 64, "backend": backend}
    expected = hopscope.picture(sigmf(iq), **options)
    for other in (hopscope.picture(two, channel=2, **options),
                  hopscope.picture(iq.astype(np.complex64), RATE, center_freq=CENTER, **options)):
        np.testing.assert_allclose(other.db, expected.db, atol=1e-3)
        np.testing.assert_array_equal(other.hz, expected.hz)
    other.save("array.png", width=640, height=360)


def test_bursts_are_detected_and_found_and_their_mirror_images_are_not(backend):
    iq = hiss(4 * RATE)
    for start_s, offset_hz in ((0.5, -40_000), (1.5, -40_000), (2, 40_000), (3, -40_000)):
        iq[int(start_s * RATE):][:5000] += tone(offset_hz, seconds=0.02) * np.hanning(5000)
    band = (CENTER - 45_000, CENTER - 35_000)
    events = hopscope.detect(sigmf(iq), freq=band, backend=backend)
    assert events["start_s"] == pytest.approx([0.5, 1.5, 3], abs=0.005)
    hits = hopscope.find("a.sigmf-meta", time=(0.5, 0.52), freq=band, backend=backend)
    assert sorted(hits["start_s"]) == pytest.approx([0.5, 1.5, 3], abs=0.002)


@pytest.mark.parametrize("work", [
    lambda path: hopscope.picture(path, scale="mel"), lambda path: hopscope.picture(path, preset="birds"),
    lambda path: hopscope.track(path, kind="pitch"), lambda path: hopscope.levels(path, weighting="A"),
    lambda path: hopscope.levels(path, calibration=100), lambda path: hopscope.mel(tone(0), RATE)])
def test_what_has_no_meaning_is_refused(work):
    with pytest.raises(ValueError, match="IQ"):
        work(sigmf(tone(0)))


def test_annotations_are_labels_and_go_back_whole(command, command_rows):
    annotation = {"core:sample_start": 2500, "core:sample_count": 25_000, "core:label": "ping",
                  "core:freq_lower_edge": CENTER - 2000.0, "core:freq_upper_edge": CENTER + 0.5,
                  "antenna:gain": 3.5, "own:list": [1, {"a": None}], "own:text": "12"}
    path = sigmf(tone(-1000), annotations=[annotation], **{"own:kept": {"deep": [True]}})
    row, = command_rows("labels", path, "--format", "csv")
    assert [float(row[name]) for name in ("start_s", "end_s", "high_hz")] == [0.01, 0.11, CENTER + 0.5]
    assert hopscope.measure(path, labels=path)["peak_hz"] == pytest.approx([CENTER - 1000], abs=0.1)

    command("labels", path, "-o", "a.csv")
    command("labels", path, "-o", "b.sigmf-meta")
    command("labels", "a.csv", "--recording", path, "-o", "c.sigmf-meta")
    for name in ("b.sigmf-meta", "c.sigmf-meta"):
        assert json.loads(Path(name).read_text()) == json.loads(Path(path).read_text())


@pytest.mark.parametrize("output", ["box.sigmf-meta", "box.sigmf"])
def test_a_box_is_saved_tuned_filtered_and_decimated(output):
    iq = tone(51_000, seconds=1) + tone(70_000, seconds=1)
    path = sigmf(iq, captures=[{"core:frequency": CENTER, "core:datetime": "2024-06-01T05:00:00Z"}])
    hopscope.extract(path, output, time=(0.25, 0.75), freq=(CENTER + 45_000, CENTER + 55_000))
    info = hopscope.info(output)
    assert (info["center_hz"], info["start_time"]) == (CENTER + 50_000, "2024-06-01T05:00:00.25")
    samples, rate = hopscope.read(output)
    assert 10_000 < rate <= 25_000 and len(samples) / rate == pytest.approx(0.5, abs=1 / rate)
    # Its phase too is the recording's, and the other tone is 60 dB down.
    np.testing.assert_allclose(samples, 0.5 * np.exp(2j * np.pi * 1000 * (0.25 + np.arange(len(samples)) / rate)),
                               atol=1e-3)


@pytest.mark.parametrize("way, band", [("am", (-5000, 5000)), ("fm", (-8000, 8000)), ("usb", (0, 3000)),
                                       ("lsb", (-3000, 0))])
def test_each_demodulator_gives_back_the_sound(way, band):
    phase = 2 * np.pi * 700 / RATE * np.arange(RATE)
    message = {"am": 1 + 0.5 * np.sin(phase), "fm": np.exp(4j * np.sin(phase)), "usb": np.exp(1j * phase),
               "lsb": np.exp(-1j * phase)}[way]
    path = sigmf(tone(40_000, 0.2, 1) * message + tone(65_000, seconds=1))
    hopscope.extract(path, "heard.wav", freq=[CENTER + 40_000 + hz for hz in band], demodulate=way)
    sound, rate = hopscope.read("heard.wav")
    power = np.abs(np.fft.rfft(sound[rate // 4:][:rate // 2] * np.hanning(rate // 2))) ** 2
    assert (rate, len(sound)) == (48000, pytest.approx(48000, abs=5))
    assert power[348:353].sum() > 0.999 * power[10:].sum()


def test_each_label_of_a_sound_becomes_a_clip_with_its_time_and_calibration(write_wav, calls, command):
    path = write_wav("site/20240601_050000.wav", calls)
    labels = {"start_s": [0.5, 1.5, 1.5, 9], "end_s": [0.6, 1.6, 1.6, 10], "label": ["wren", "../up", "../up", "late"]}
    with pytest.warns(UserWarning, match="'late' at 9 s was left out"):
        hopscope.extract(path, "clips", labels=labels, pad=0.1, calibration=120)
    assert sorted(str(one.relative_to("clips")) for one in Path("clips").glob("*/*.wav")) == [
        "_up/20240601_050000_1.500-2.wav", "_up/20240601_050000_1.500.wav", "wren/20240601_050000_0.500.wav"]
    clip = "clips/wren/20240601_050000_0.500.wav"
    assert hopscope.info(clip)["start_time"] == "2024-06-01T05:00:00.4"
    np.testing.assert_array_equal(hopscope.read(clip)[0], calls[6400:11200] / 32768)
    own, of_source = hopscope.levels(clip), hopscope.levels(path, time=(0.4, 0.7), calibration=120)
    assert own["level_db"] == pytest.approx(of_source["level_db"], abs=0.01)

    with pytest.raises(subprocess.CalledProcessError):
        command("extract", path, "--time", "0:1", "-o", path)


def test_a_box_of_sound_is_band_passed(write_wav):
    seconds = np.arange(16000) / 16000
    kept = 0.25 * np.sin(2 * np.pi * 3000 * seconds)
    path = write_wav("a.wav", np.round(32768 * (kept + 0.25 * np.sin(2 * np.pi * 500 * seconds))).astype(np.int16))
    hopscope.extract(path, "box.wav", time=(0.25, 0.75), freq=(2000, 4000))
    np.testing.assert_allclose(hopscope.read("box.wav")[0], kept[4000:12000], atol=2e-4)
