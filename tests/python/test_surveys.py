"""Reviews of a detector's table, counts and groups."""

import csv
from pathlib import Path

import hopscope
import numpy as np
import pytest

RATE = 16000
BIRDNET = ["Start (s)", "End (s)", "Scientific name", "Common name", "Confidence", "File"]


def write_table(name, header, rows, delimiter=","):
    with open(name, "w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([header, *rows])
    return name


def rows_of(table, *columns):
    return list(zip(*(table[column].tolist() for column in columns)))


@pytest.fixture
def site(write_wav):
    """20 s across noon, 20 s across midnight, and 10 s on the next morning, in which nothing calls."""
    for name, seconds in (("20240601_115950", 20), ("20240601_235950", 20), ("20240602_050000", 10)):
        write_wav(f"site/{name}.wav", np.ones(seconds * RATE, np.int16))
    return write_table("birdnet.csv", BIRDNET, [
        (0, 3, "T. t.", "Wren", 0.9, "D:\\site\\20240601_115950.wav"),
        (12, 15, "T. t.", "Wren", 0.3, "D:\\site\\20240601_115950.wav"),
        (9, 12, "S. a.", "=Owl", 0.8, "D:\\site\\20240601_235950.wav"),
        (10, 13, "S. a.", "=Owl", 0.7, "D:\\site\\20240601_235950.wav")])


@pytest.mark.parametrize("way", [{}, {"timeline": True}, {"timeline": True, "gaps": "close"}])
def test_counts_have_their_recorded_time_and_tell_none_heard_from_not_listening(site, way):
    def count(by, name, **options):
        table = hopscope.count("site", labels=site, by=by, **way, **options)
        np.testing.assert_allclose(table["per_hour"], 3600 * table["count"] / table["recorded_s"])
        return [row[1:] for row in rows_of(table, "label", "period", "count", "recorded_s") if row[0] == name]

    assert count("hour", "Wren") == [("2024-06-01T11:00", 1, 10), ("2024-06-01T12:00", 1, 10),
                                     ("2024-06-01T23:00", 0, 10), ("2024-06-02T00:00", 0, 10),
                                     ("2024-06-02T05:00", 0, 10)]
    assert count("day", "=Owl") == [("2024-06-01", 1, 30), ("2024-06-02", 1, 20)]
    assert count("night", "=Owl") == [("2024-05-31", 0, 10), ("2024-06-01", 2, 40)]
    assert count("hour-of-day", "Wren", min_score=0.5) == [(0, 0, 10), (5, 0, 10), (11, 1, 10), (12, 0, 10),
                                                           (23, 0, 10)]


@pytest.mark.parametrize("by", ["hour", "night", "hour-of-day"])
def test_counts_are_figures_too(site, command, by):
    command("count", "site", "--labels", site, "--by", by, "-o", "a.svg")
    assert all(words in Path("a.svg").read_text() for words in ("Wren", "=Owl", "n = 2", "Calls per hour"))


def test_counting_needs_a_date_and_leaves_out_what_was_not_recorded(write_wav):
    path = write_wav("a.wav", np.ones(RATE, np.int16))
    labels = {"start_s": [0.5, 7], "end_s": [0.6, 8], "label": ["a", "a"]}
    with pytest.raises(ValueError, match="start_time"):
        hopscope.count(path, labels=labels)
    with pytest.warns(UserWarning, match="1 of the calls"):
        assert hopscope.count(path, labels=labels, start_time="2024-06-01T05:00:00")["count"].tolist() == [1]
    with pytest.raises(ValueError, match="needs scores"):
        hopscope.count(path, labels={"start_s": [0], "end_s": [1]}, start_time="2024-06-01T05:00:00", min_score=0.5)


def test_a_no_break_space_makes_no_other_species(write_wav):
    path = write_wav("20240601_050000.wav", np.ones(RATE, np.int16))
    labels = {"start_s": [0, 0.2, 0.4], "end_s": [1, 1, 1], "label": ["Barn\u00a0Owl", "Barn Owl", "Barn Owl\u00a0"]}
    assert rows_of(hopscope.count(path, labels=labels), "label", "count") == [("Barn Owl", 3)]


def test_a_reviewed_table_is_the_same_table_and_counts_by_its_verdicts(site, command):
    header = ["INDIR", "IN FILE", "OFFSET", "DURATION", "AUTO ID", "MATCH RATIO", "Fc", "verdict", "renamed_to"]
    rows = [["C:\\site", "20240601_115950.wav", "1,5", "2", "PIPPIP", "0,9", "45,1", "accepted", ""],
            ["C:\\site", "20240601_115950.wav", "4", "2", "PIPPIP", "0,5", "a;b", "rejected", ""],
            ["C:\\site", "20240601_235950.wav", "4", "2", "PIPPIP", "0,4", "55", "rejected", "PIPPYG"],
            ["C:\\site", "elsewhere.wav", "4", "2", "PIPPIP", "0,4", "55", "accepted", ""]]
    write_table("id.csv", header, rows, ";")
    command("review", "site", "--labels", "id.csv", "-o", "again.csv")
    assert Path("again.csv").read_text() == Path("id.csv").read_text()
    with pytest.warns(UserWarning, match="other files"):
        assert rows_of(hopscope.count("site", labels="id.csv", by="day"), "label", "count")[:2] == [("PIPPIP", 1),
                                                                                                    ("PIPPYG", 1)]


def scored_table(scores, verdicts):
    return write_table("t.csv", ["start_s", "end_s", "label", "score", "verdict"],
                       [(row / 1e3, 9, "wren", *cells) for row, cells in enumerate(zip(scores, verdicts))])


def test_samples_are_repeatable_and_a_stratified_one_covers_the_scores(write_wav):
    path = write_wav("a.wav", np.ones(10 * RATE, np.int16))
    table = scored_table(np.linspace(0, 1, 4000) ** 4, [""] * 4000)
    small, large, even = (hopscope.review(path, labels=table, sample=size, stratified=size == 50)["score"]
                          for size in (100, 400, 50))
    assert len(small) == 100 and set(small) < set(large)
    assert np.mean(large < 0.1) == pytest.approx(0.1 ** 0.25, abs=0.08)
    assert np.histogram(even, 10, (0, 1))[0].tolist() == [5] * 10


def test_the_range_of_a_threshold_holds_the_truth_about_nine_times_in_ten(write_wav):
    path = write_wav("a.wav", np.ones(10 * RATE, np.int16))
    scores = 0.1 + 0.89 * np.linspace(0, 1, 2000) ** 2
    chances = 1 / (1 + np.exp(-0.5 - 1.5 * np.log(scores / (1 - scores))))
    precisions = np.cumsum(chances[::-1])[::-1] / np.arange(2000, 0, -1)
    truth = scores[np.argmax(precisions >= 0.9)]
    random = np.random.default_rng(2)
    results = []
    for _ in range(40):
        is_judged = random.random(2000) < 0.2 * scores  # Mostly the good ones, which must not bias it.
        verdicts = np.where(is_judged, np.where(random.random(2000) < chances, "accepted", "rejected"), "")
        results += rows_of(hopscope.review(path, labels=scored_table(scores, verdicts), precision=0.9),
                           "threshold_low", "threshold", "threshold_high")
    low, median, high = np.transpose(results)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.8
    assert np.mean(median) == pytest.approx(truth, abs=0.02)
    assert np.mean(high - low) < 0.25


def test_groups_are_the_kinds_of_call_across_files_whatever_their_level_and_name(write_wav):
    random = np.random.default_rng(3)
    sweeps_hz = [(1000, 3000), (3000, 1000), (5000, 5000), (2000, 6500)]
    rows, kinds = [], []
    for name in ("20240601_050000", "20240601_060000"):
        sound = random.normal(0, 0.002, 20 * RATE)
        for start_s in np.arange(0.2, 19.5, 0.4):
            kinds.append(random.choice(4, p=[0.5, 0.25, 0.15, 0.1]))
            length = int(1600 * random.uniform(0.95, 1.05))
            phase = np.cumsum(np.linspace(*sweeps_hz[kinds[-1]], length)) * 2 * np.pi / RATE
            sound[int(start_s * RATE):][:length] += random.uniform(0.03, 0.5) * np.hanning(length) * np.sin(phase)
            rows.append((f"{name}.wav", start_s, start_s + length / RATE, random.choice(["a", "b"])))
        write_wav(f"site/{name}.wav", np.round(32768 * sound).astype(np.int16))
    order = random.permutation(len(rows))
    table = write_table("t.csv", ["file", "start_s", "end_s", "label"], [rows[row] for row in order])

    groups = hopscope.group("site", labels=table)
    np.testing.assert_allclose(groups["start_s"], [rows[row][1] for row in order])
    assert len(set(zip(groups["group"], np.array(kinds)[order]))) == groups["group"].max() == 4
    assert np.all(np.diff(np.bincount(groups["group"])[1:]) <= 0)
    on_timeline = hopscope.group("site", labels=table, timeline=True)
    np.testing.assert_array_equal(on_timeline["group"], groups["group"])
    np.testing.assert_allclose(on_timeline["distance"], groups["distance"], atol=0.01)
    assert hopscope.group("site", labels=table, groups=7)["group"].max() == 7
