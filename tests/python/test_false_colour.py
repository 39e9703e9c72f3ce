"""Pictures of acoustic indices, against their formulas."""

from pathlib import Path

import hopscope
import numpy as np
import pytest
import scipy.signal
import scipy.stats

RATE = 16384
COLUMN = 128 * 1024  # 8 s.


def reference(sound):
    """(bins from the top, columns, 3)"""
    power = scipy.signal.spectrogram(sound.reshape(-1, COLUMN) / 32768, RATE, "hann", 1024, 0, detrend=False)[2]
    amplitude = np.sqrt(power)
    is_above = power >= 16 * scipy.stats.gmean(power, -1)[..., None]
    return np.stack([np.abs(np.diff(amplitude)).mean(-1) / amplitude.mean(-1),
                     1 - scipy.stats.entropy(power, axis=-1) / np.log(128),
                     (np.diff(1 * is_above) == 1).mean(-1) * 60 * RATE / 1024], -1).transpose(1, 0, 2)[::-1]


def dawn(columns, seed=0):
    """Wind that swells and falls below 500 Hz, and from half-way on a bird at 3 kHz."""
    random = np.random.default_rng(seed)
    time = np.arange(columns * COLUMN) / RATE
    wind = scipy.signal.lfilter([0.01], [1, -0.97], random.normal(0, 1, len(time))) * (1.2 + np.sin(time / 20))
    bird = 0.05 * (time > time[-1] / 2) * (time % 0.9 < 0.06) * np.sin(2 * np.pi * 3008 * time)
    return np.round(32768 * (wind + bird)).astype(np.int16)


def assert_close(found, expected):
    np.testing.assert_allclose(found[..., :2], expected[..., :2], rtol=0.006, atol=2e-4)
    assert np.isclose(found[..., 2], expected[..., 2], rtol=0.006).mean() > 0.999  # A frame may lie on the threshold.


def indices_of(source, width, rate=None, **options):
    return hopscope.picture(source, rate, width=width, height=513, color_by="indices", **options).hue


def test_each_pixel_has_the_mean_of_its_columns(backend):
    sound = dawn(16)
    expected = reference(sound)
    assert_close(indices_of(sound, 16, RATE, backend=backend), expected)
    assert_close(indices_of(sound, 4, RATE, backend=backend), expected.reshape(513, 4, 4, 3).mean(2))


@pytest.mark.parametrize("is_flac", [False, True])
def test_a_timeline_has_them_from_its_first_pass(write_wav, command, is_flac, backend):
    sound = dawn(16)
    Path("site").mkdir()
    for start, part in zip(["050000", "050032", "050136", "050208"], sound.reshape(4, -1)):
        path = write_wav(f"{'wavs' if is_flac else 'site'}/20240601_{start}.wav", np.stack([0 * part, part]), RATE)
        if is_flac:
            command("extract", path, "-o", f"site/20240601_{start}.flac")
    command("index", "site", "--backend", backend)
    stored = sorted(Path(".home").rglob("*"))

    found = indices_of("site", 20, channel=2, backend=backend, sensitivity=-170)
    assert np.isnan(found[:, 8:12]).all()
    assert_close(np.delete(found, np.s_[8:12], 1), reference(sound))
    assert_close(indices_of("site", 16, channel=2, gaps="close", backend=backend), reference(sound))
    assert sorted(Path(".home").rglob("*")) == stored

    # The levels that shared the read are those of the samples.
    loudest = hopscope.picture("site", width=1, channel=2, time=(0, 64), backend=backend).db
    np.testing.assert_allclose(loudest[:-9], hopscope.picture(sound[:8 * COLUMN], RATE, width=1).db[:-9], atol=0.05)


def test_song_is_bright_and_wind_is_dark(write_wav, command):
    write_wav("site/20240601_050000.wav", dawn(32), RATE)
    command("render", "site", "--timeline", "--color-by", "indices", "--width", "2", "--height", "513", "-o", "a.npy")
    before, after = np.load("a.npy").transpose(1, 0, 2)
    of_noise = (2 - np.sqrt(2), (1 - np.euler_gamma) / np.log(128))
    assert before[-30:-2, :2].mean(0) == pytest.approx(of_noise, abs=0.01) and before[-30:-2, 2].mean() < 0.5
    assert after[-1 - 188, 0] > 0.9 and after[-1 - 188, 1] > 0.4
    assert after[-1 - 188, 2] == pytest.approx(60 / 0.9, rel=0.1)

    command("render", "site", "--timeline", "--layout", "daily", "--color-by", "indices", "--freq", "2900:3100",
            "--width", "675", "--height", "1", "-o", "day.npy")
    day = np.load("day.npy")[0]
    assert day.shape == (675, 3) and np.isnan(day[:140]).all()
    assert day[140, 2] < 1 and day[142, 2] > 50


def test_a_close_view_shows_the_level_and_iq_is_refused():
    sound = dawn(16)
    close = hopscope.picture(sound, RATE, color_by="indices", time=(0, 30))
    assert close.hue is None
    np.testing.assert_array_equal(close.db, hopscope.picture(sound, RATE, time=(0, 30)).db)
    with pytest.raises(ValueError, match="IQ"):
        hopscope.picture(np.ones(RATE, complex), RATE, color_by="indices")
