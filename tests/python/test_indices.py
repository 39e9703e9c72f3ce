"""The acoustic indices against their formulas."""

import hopscope
import numpy as np
import pytest
import scipy.signal
import scipy.stats

RATE = 32000
NAMES = ["aci", "ndsi", "bi", "adi", "temporal_entropy", "spectral_entropy", "events_per_s"]


def reference(*stretches):
    stretches = [x / 32768 - np.mean(x / 32768) for x in stretches]
    powers = [scipy.signal.spectrogram(x, RATE, "hann", 1024, 512, detrend=False)[2][:-1] for x in stretches]
    envelopes = [np.abs(x[:512 * own.shape[1]]).reshape(-1, 512).max(1) for x, own in zip(stretches, powers)]
    power, envelope, hz = np.hstack(powers), np.hstack(envelopes), np.arange(512) * RATE / 1024
    amplitude = np.sqrt(power)

    def band(low_hz, high_hz):
        return (hz >= low_hz) & (hz < high_hz)

    changes = sum(np.abs(np.diff(np.sqrt(own))).sum(1) for own in powers)
    machines, animals = power[band(0, 1000)].sum(), power[band(1000, 10000)].sum()
    mean_db = 20 * np.log10(amplitude[band(2000, 15000)].mean(1))
    is_loud = 20 * np.log10(amplitude / amplitude.max()) >= -50
    levels_db, frames = np.unique(np.round(20 * np.log10(envelope)), return_counts=True)
    starts = sum(np.sum(np.diff(1 * (20 * np.log10(own) >= levels_db[frames.argmax()] + 3)) == 1) for own in envelopes)
    return [np.sum(changes / amplitude.sum(1)), (animals - machines) / (animals + machines),
            np.sum(mean_db - mean_db.min()) / hz[1],
            scipy.stats.entropy([is_loud[band(low_hz, low_hz + 1000)].mean() for low_hz in range(0, 16000, 1000)]),
            scipy.stats.entropy(envelope ** 2) / np.log(len(envelope)), scipy.stats.entropy(power.sum(1)) / np.log(512),
            starts / (len(envelope) * 512 / RATE)]


def chorus(seconds, seed=0):
    """A rumble and a DC offset, under a bird that sings twice a second."""
    random = np.random.default_rng(seed)
    time = np.arange(seconds * RATE) / RATE
    sound = 0.05 + scipy.signal.lfilter([0.001], [1, -0.95], random.normal(0, 1, len(time)))
    sound += 0.2 * (time % 0.5 > 0.4) * np.sin(2 * np.pi * (4000 * time + 100 * np.sin(9 * time)))
    return np.round(32768 * sound).astype(np.int16)


def assert_row(table, row, expected, tolerance=2e-4):
    np.testing.assert_allclose([table[name][row] for name in NAMES], expected, rtol=tolerance, atol=2e-5)


def test_each_minute_has_the_indices_of_its_samples(write_wav, backend):
    sound = chorus(70)
    table = hopscope.indices(write_wav("20240601_050000.wav", np.stack([0 * sound, sound]), RATE), channel=2,
                             backend=backend)
    assert table["start_time"].tolist() == ["2024-06-01T05:00:00", "2024-06-01T05:01:00"]
    assert table["end_s"].tolist() == [60, 70]
    assert_row(table, 0, reference(sound[:60 * RATE]))
    assert_row(table, 1, reference(sound[60 * RATE:]))


def test_a_long_interval_is_one(backend):
    sound = chorus(150)
    assert_row(hopscope.indices(sound, RATE, every=150, backend=backend), 0, reference(sound), 2e-3)


def test_gaps_and_the_borders_of_files_add_nothing(write_wav, backend):
    parts = [chorus(8, 1), -chorus(8, 2), chorus(8, 3) // 4, chorus(8, 4)]
    for start, part in zip(["050000", "050008", "050030", "070000"], parts):
        write_wav(f"site/20240601_{start}.wav", part, RATE)
    table = hopscope.indices("site", timeline=True, backend=backend)
    assert (table["start_s"].tolist(), table["recorded_s"].tolist()) == ([0, 7200], [24, 8])
    assert_row(table, 0, reference(*parts[:3]))
    assert_row(table, 1, reference(parts[3]))
    assert_row(hopscope.indices("site", backend=backend), 3, reference(parts[3]))


def test_silence_has_no_indices_and_iq_is_refused():
    assert np.isnan([hopscope.indices(np.zeros(RATE), RATE)[name][0] for name in NAMES]).all()
    with pytest.raises(ValueError, match="IQ"):
        hopscope.indices(np.ones(RATE, complex), RATE)


def test_a_calibrations_response_is_undone():
    with open("response.csv", "w") as file:
        file.write("hz,db\n990,0\n999,-20\n")
    sound = chorus(8)
    plain, corrected = (hopscope.indices(sound, RATE, sensitivity=-170, **more)["ndsi"][0]
                        for more in ({}, {"response": "response.csv"}))
    ratio = 100 * (1 + plain) / (1 - plain)
    assert corrected == pytest.approx((ratio - 1) / (ratio + 1), abs=2e-5)


@pytest.mark.parametrize("function", [hopscope.indices, hopscope.levels])
@pytest.mark.parametrize("every_s", [3, 60])
def test_closing_the_gaps_changes_no_interval(write_wav, function, every_s):
    """The window closes them unasked for a recorder that mostly sleeps."""
    for seed, start in enumerate(["050000", "050020", "050058", "051500"]):
        write_wav(f"site/20240601_{start}.wav", chorus(4, seed), RATE)
    kept, closed = (function("site", timeline=True, every=every_s, gaps=gaps) for gaps in ("keep", "close"))

    recorded_s = [3, 1, 1, 3, 2, 2, 3, 1] if every_s == 3 else [10, 2, 4]
    assert (closed["end_s"] - closed["start_s"]).tolist() == recorded_s
    for name in set(kept) - {"file", "start_s", "end_s", "start_time"}:
        np.testing.assert_array_equal(closed[name], kept[name], name)
