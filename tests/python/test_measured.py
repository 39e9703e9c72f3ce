"""NPY and MAT files, as NumPy and SciPy write them."""

import numpy as np
import pytest
import scipy.io

import hopscope

TIME = np.arange(2000) / 250
SIGNALS = np.random.default_rng(1).integers(0, 120, (2, 2000))


def samples_in(path, **options):
    return np.stack([hopscope.read(path, channel=number, **options)[0] for number in (1, 2)])


@pytest.mark.parametrize("dtype", ["<f8", ">f8", "<f4", "i1", "u1", ">i2", "<u2", "<i4", "<i8"])
@pytest.mark.parametrize("arrange",
                         [np.asarray, np.transpose, np.asfortranarray, lambda x: x.T.copy(), lambda x: x[None]])
def test_an_array_gives_its_numbers_in_any_type_and_order(tmp_path, dtype, arrange):
    values = (SIGNALS - (0 if "u" in dtype else 60)).astype(dtype)
    np.save(tmp_path / "a.npy", arrange(values))
    np.testing.assert_array_equal(samples_in(tmp_path / "a.npy", rate=10), values)


def test_an_arrays_first_row_may_be_its_time(tmp_path):
    np.save(tmp_path / "a.npy", np.vstack([TIME, SIGNALS]).astype(np.float32))
    info = hopscope.info(tmp_path / "a.npy")
    assert (info["sample_rate"], info["channel_names"]) == (250, ["row 1", "row 2"])
    np.testing.assert_array_equal(samples_in(tmp_path / "a.npy"), SIGNALS)


@pytest.mark.parametrize("is_compressed", [False, True])
@pytest.mark.parametrize("variables, names", [
    ({"run": {"rate": 25, "x": SIGNALS[0] / 1, "y": SIGNALS[1].astype(np.int16), "sr": np.uint8(250)}},
     ["run.x", "run.y"]),
    ({"data": SIGNALS.T.astype(np.float32), "Fs": 250.0, "note": "a remark"}, ["data 1", "data 2"]),
    ({"data": SIGNALS, "t": TIME}, ["data 1", "data 2"]),
    ({"a": SIGNALS[0], "b": SIGNALS[1], "dt": 0.004}, ["a", "b"]),
])
def test_a_mat_files_longest_arrays_are_its_channels(tmp_path, variables, names, is_compressed):
    scipy.io.savemat(tmp_path / "a.mat", variables, do_compression=is_compressed)
    info = hopscope.info(tmp_path / "a.mat")
    assert (info["sample_rate"], info["channel_names"]) == (250, names)
    np.testing.assert_array_equal(samples_in(tmp_path / "a.mat"), SIGNALS)


def test_other_arrays_of_a_mat_file_are_named(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"x": SIGNALS[0], "taps": np.ones(32), "fs": 250})
    info = hopscope.info(tmp_path / "a.mat")
    assert info["channels"] == 1
    assert "not taps" in info["warnings"][0]


@pytest.mark.parametrize("array, cause", [
    (SIGNALS * 1j, "complex"), (np.zeros((9, 9, 9)), "3 dimensions"), (np.zeros(9, "f4,f4"), "records"),
    (np.array(["a"] * 9), "not integers"), (np.zeros((0, 2)), "no samples"), (np.zeros((300, 300)), "256 channels"),
    (SIGNALS, "does not say its sample rate"),
])
def test_an_array_that_is_no_signal_is_refused(tmp_path, array, cause):
    np.save(tmp_path / "a.npy", array)
    with pytest.raises(OSError, match=cause):
        hopscope.info(tmp_path / "a.npy")


def test_an_oversized_array_is_refused_from_its_header(tmp_path):
    with open(tmp_path / "a.npy", "wb") as file:
        np.lib.format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": (1 << 40,)})
    with pytest.raises(OSError, match="limit"):
        hopscope.info(tmp_path / "a.npy")


@pytest.mark.parametrize("name", ["a.npy", "a.mat", "packed.mat"])
def test_a_file_that_is_cut_short_is_refused(tmp_path, name):
    np.save(tmp_path / "a.npy", SIGNALS)
    scipy.io.savemat(tmp_path / "a.mat", {"x": SIGNALS})
    scipy.io.savemat(tmp_path / "packed.mat", {"x": SIGNALS}, do_compression=True)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-100])
    with pytest.raises(OSError, match="cut short"):
        hopscope.info(tmp_path / name, rate=10)


def test_a_damaged_mat_file_opens_or_is_refused(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"run": {"x": SIGNALS[:, :20], "fs": 250}, "note": "a remark"})
    whole = np.fromfile(tmp_path / "a.mat", np.uint8)
    random = np.random.default_rng(2)
    causes = set()
    for _ in range(150):
        damaged = whole.copy()
        damaged[random.integers(128, 330, 3)] = random.choice([0, 14, 127, 255], 3)
        damaged.tofile(tmp_path / "a.mat")
        try:
            assert hopscope.info(tmp_path / "a.mat", rate=10)["frames"] > 0
        except OSError as error:
            causes.add(str(error).split("': ")[1])
    assert "it is a MAT file that is damaged or cut short." in causes


def test_a_table_keeps_its_unit_in_python(tmp_path):
    np.savetxt(tmp_path / "a.csv", np.c_[TIME, 5 * np.sin(2 * np.pi * 20 * TIME)], delimiter=",", header="t (s),U (V)")
    row = hopscope.measure(tmp_path / "a.csv", channel="U")
    assert row["unit"][0] == "V"
    assert row["peak_amplitude"][0] == pytest.approx(5, 1e-3)
    assert hopscope.picture(tmp_path / "a.csv", size=128).unit == "dB re 1 V peak"
