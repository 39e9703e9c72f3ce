"""A sound level meter's figures, against IEC 61672-1 and against SciPy's filters."""

import hopscope
import numpy as np
import pytest
import scipy.signal

RATE = 48000
# Table 4: a 4 kHz toneburst's greatest level with Fast, less the steady tone's level.
FAST_DB_BY_MS = {1000: 0.0, 500: -0.1, 200: -1.0, 100: -2.6, 50: -4.8, 20: -8.3, 10: -11.1, 5: -14.1, 2: -18.0,
                 1: -21.0, 0.5: -24.0, 0.25: -27.0}


def tone(hz, seconds, rate=RATE):
    return 0.5 * np.sin(2 * np.pi * hz / rate * np.arange(round(seconds * rate)))


def alone(burst, rate=RATE):
    return np.concatenate([np.zeros(rate + 17), burst, np.zeros(rate)])


def figures(*words, **options):
    table = hopscope.levels(*words, **options)
    return np.stack([table[name] for name in ("level_db", "exposure_db", "peak_db", "max_fast_db")], 1)


def a_weighted(sound):
    """By the analogue filter's poles."""
    poles = -2 * np.pi * np.array([20.598997, 20.598997, 107.65265, 737.86223, 12194.217, 12194.217])
    hz = np.fft.rfftfreq(2 * len(sound), 1 / RATE)
    gains = scipy.signal.freqs_zpk([0] * 4, poles, 1, 2 * np.pi * np.append(hz, 1000))[1]
    return np.fft.irfft(np.fft.rfft(sound, 2 * len(sound)) * gains[:-1] / abs(gains[-1]))[:len(sound)]


def fast(sound):
    kept = np.exp(-1 / (0.125 * RATE))
    return scipy.signal.lfilter([1 - kept], [1, -kept], sound ** 2)


def bangs(seconds, seed=0):
    """Quiet noise, with a bang every 0.7 s on average."""
    random = np.random.default_rng(seed)
    strikes = (random.random(seconds * RATE) < 1 / (0.7 * RATE)) * random.random(seconds * RATE)
    return random.normal(0, 0.1, seconds * RATE) * (0.02 + scipy.signal.lfilter([1], [1, -0.999], strikes))


@pytest.mark.parametrize("weighting", "ACZ")
@pytest.mark.parametrize("ms", FAST_DB_BY_MS)
def test_tonebursts_have_the_standards_responses(ms, weighting, backend):
    steady_db = figures(tone(4000, 2), RATE, weighting=weighting, backend=backend)[0, 0]
    burst = alone(tone(4000, ms / 1000))
    _, exposure_db, _, max_fast_db = figures(burst, RATE, weighting=weighting, backend=backend)[0]
    within_db = 0.1 if ms >= 2 else 0.25  # The shortest bursts spread to where the weighting differs.
    assert max_fast_db - steady_db == pytest.approx(FAST_DB_BY_MS[ms], abs=within_db)
    assert exposure_db - steady_db == pytest.approx(10 * np.log10(ms / 1000), abs=within_db)


@pytest.mark.parametrize("hz, cycles, sign, expected_db", [(31.5, 1, 1, 2.5), (500, 1, 1, 3.5), (8000, 1, 1, 3.4),
                                                           (500, 0.5, 1, 2.4), (500, 0.5, -1, 2.4)])
def test_c_weighted_peaks_are_those_of_table_5(hz, cycles, sign, expected_db, backend):
    rate = 192000
    steady_db = figures(tone(hz, 2, rate), rate, weighting="C", backend=backend)[0, 0]
    peak_db = figures(alone(sign * tone(hz, cycles / hz, rate), rate), rate, weighting="C", backend=backend)[0, 2]
    assert peak_db - steady_db == pytest.approx(expected_db, abs=0.1)


@pytest.mark.parametrize("hz", [20, 101, 1001, 12501, 20001])
def test_a_steady_tone_over_an_offset_has_no_click_at_its_ends(hz, backend):
    level_db, exposure_db, peak_db, max_fast_db = figures(0.3 + np.roll(tone(hz, 3), 77), RATE, weighting="A",
                                                          backend=backend)[0]
    assert (exposure_db, peak_db) == pytest.approx((level_db + 10 * np.log10(3), level_db + 3.01), abs=0.1)
    assert max_fast_db == pytest.approx(level_db, abs=0.2 if hz == 20 else 0.05)  # Fast follows a slow tone's ripple.


@pytest.mark.parametrize("weighting, every_s", [("Z", 0.5), ("A", 0.5), ("Z", 100), ("A", 100)])
def test_the_display_runs_on_through_intervals_and_pieces(weighting, every_s, backend):
    sound = bangs(100)
    heard = a_weighted(sound) if weighting == "A" else sound
    found = figures(sound, RATE, weighting=weighting, every=every_s, backend=backend)
    np.testing.assert_allclose(found[:, 2], 10 * np.log10((heard ** 2).reshape(len(found), -1).max(1)), atol=0.1)
    np.testing.assert_allclose(found[:, 3], 10 * np.log10(fast(heard).reshape(len(found), -1).max(1)), atol=0.1)


def test_a_band_leaves_out_what_lies_beside_it(backend):
    sound = tone(1000, 4) + tone(1301, 4) / 100
    level_db, _, peak_db, max_fast_db = figures(sound, RATE, freq=(1200, 1400), backend=backend)[0]
    assert (level_db, peak_db, max_fast_db) == pytest.approx((-49.03, -46.02, -49.03), abs=0.2)


def test_a_gap_counts_for_nothing_and_a_calibration_for_all(write_wav, backend):
    for start, amplitude in (("050000", 1), ("050010", 0.1)):
        write_wav(f"site/20240601_{start}.wav", np.round(32768 * amplitude * tone(1001, 2)).astype(np.int16), RATE)
    with open("response.csv", "w") as file:
        file.write("hz,db\n10,-6\n20000,-6\n")
    plain = figures("site", timeline=True, backend=backend)[0]
    np.testing.assert_allclose(plain, [-9.03 + 10 * np.log10(1.01 / 2), -9.03 + 10 * np.log10(2.02), -6.02, -9.03],
                               atol=0.02)
    calibrated = figures("site", timeline=True, sensitivity=-170, response="response.csv", backend=backend)[0]
    np.testing.assert_allclose(calibrated - plain, 176, atol=0.02)
    each_file = figures("site", timeline=True, every=10, backend=backend)
    np.testing.assert_allclose(each_file[:, 3], [-9.03, -29.03], atol=0.02)


def test_welchs_method_has_the_same_meter():
    sound = bangs(4)
    np.testing.assert_array_equal(figures(sound, RATE, every=1, size=1024, hop=512)[:, 2:],
                                  figures(sound, RATE, every=1)[:, 2:])


def test_iq_has_its_magnitude_and_a_density_or_a_band_set_no_meter(backend):
    iq = 0.5 * np.exp(2j * np.pi * 0.1 * np.arange(6 * RATE))
    np.testing.assert_allclose(figures(iq, RATE, backend=backend)[0, 2:], -6.02, atol=0.01)
    assert np.isnan(figures(tone(1000, 1), RATE, unit="psd")[0, 2:]).all()
    assert "peak_db" not in hopscope.levels(tone(1000, 1), RATE, bands="octave")
