"""stft, mel and istft, with each library's arrays on each device."""

import contextlib
import importlib

import hopscope
import numpy as np
import pytest
import reference
from conftest import need_gpu
from reference import assert_near

SIZES = [8, 64, 100, 128, 255, 256, 331, 400, 480, 512, 1024, 1102, 2048, 4096, 4800, 8192, 16384, 20000, 32768]


def noise(*shape, seed=0):
    return np.random.default_rng(seed).normal(0, 0.1, shape).astype(np.float32)


def on_gpu(name):
    need_gpu()
    return pytest.importorskip(name)


class Place:
    """Where a test's arrays lie."""

    def __init__(self, name):
        self.name = name
        self.backend = {"numpy": "cpu", "numpy-gpu": "cuda"}.get(name, "auto")
        if name.endswith("-gpu"):
            need_gpu()
        self.library = pytest.importorskip(name.removesuffix("-gpu"))

    def put(self, array):
        if self.name.startswith("torch"):
            return self.library.tensor(array, device="cuda" if self.name.endswith("-gpu") else "cpu")
        if self.name.startswith("jax"):
            devices = self.library.devices("gpu" if self.name.endswith("-gpu") else "cpu")
            return self.library.device_put(array, devices[0])
        return self.library.asarray(array)

    def get(self, result, like):
        assert type(result) is type(like) and getattr(result, "device", None) == getattr(like, "device", None)
        if self.name.startswith("cupy"):
            return result.get()
        return np.asarray(result.cpu() if self.name.startswith("torch") else result)

    def call(self, function, array, *arguments, view=lambda whole: whole, **options):
        placed = view(self.put(array))
        if function is not hopscope.istft:
            options["backend"] = self.backend
        return self.get(function(placed, *arguments, **options), placed)


@pytest.fixture(params=["numpy", "numpy-gpu", "cupy-gpu", "torch", "torch-gpu", "jax", "jax-gpu"])
def place(request):
    return Place(request.param)


@pytest.fixture(params=["numpy", "numpy-gpu", "cupy-gpu"])
def path(request):
    """One for each way through the engine."""
    return Place(request.param)


@pytest.mark.filterwarnings("ignore:.*hold no bin")
@pytest.mark.parametrize("size", SIZES)
def test_all_values_are_the_definitions_at_every_kind_of_size(path, size):
    x = noise(3, 9 * size + 11)
    for hop in (size // 4, size // 3 + 1):
        spectra = reference.stft(x, size, hop)
        assert_near(path.call(hopscope.stft, x, size=size, hop=hop), spectra)
        assert_near(path.call(hopscope.stft, x, size=size, hop=hop, values="power"), np.abs(spectra) ** 2)
        bands = np.abs(spectra) ** 2 @ reference.mel_filters(16000, size, 70)
        assert_near(path.call(hopscope.mel, x, 16000, size=size, hop=hop, bands=70), bands)
        in_db = path.call(hopscope.mel, x, 16000, size=size, hop=hop, bands=70, values="db")
        assert_near(10 ** (in_db / 10), bands)


@pytest.mark.parametrize("seed", range(24))
def test_random_settings_give_the_definition_and_the_way_back(path, seed):
    random = np.random.default_rng(seed)
    size = int(random.choice([random.integers(8, 700), 2 ** random.integers(4, 12)]))
    settings = dict(size=size, hop=int(random.integers(1, size // 2)), center=bool(seed % 3),
                    window=["hamming", "hann", ("kaiser", 5.0), "blackman"][seed % 4],
                    fft_size=[None, None, 2 * size + 1, 2048][seed // 4 % 4])
    x = noise(*random.integers(1, 4, seed % 3), 2048 + size * 3 + seed, seed=seed)
    spectra = path.call(hopscope.stft, x, **settings)
    assert_near(spectra, reference.stft(x, **settings))

    back = path.call(hopscope.istft, spectra, length=x.shape[-1], **settings)
    covered = slice(None) if settings["center"] else slice(1024 + size, -1024 - size)
    assert_near(back[..., covered], x[..., covered])


@pytest.mark.parametrize("dtype", ["float32", "float64", "int16"])
def test_any_type_and_strides_give_the_same(place, dtype):
    x = (noise(4, 3, 3001) * (32768 if dtype == "int16" else 1)).astype(dtype)
    views = [lambda a: a, lambda a: a[1, 2], lambda a: a[..., 3:], lambda a: a[::2, :, ::3], lambda a: a[:, 1, 1:-1],
             lambda a: a.swapaxes(0, 1)]
    if not place.name.startswith("torch"):
        views += [lambda a: a[::-1, 0], lambda a: a[..., ::-1]]
    for view in views:
        for size in (256, 400, 331):
            spectra = place.call(hopscope.stft, x, view=view, size=size)
            assert spectra.dtype == np.complex64
            assert_near(spectra, reference.stft(view(x), size))


def test_each_library_gets_its_own_arrays_back(place):
    x = noise(2, 5000)
    bands = place.call(hopscope.mel, x, 22050, size=512, bands=40, low_hz=50, high_hz=8000)
    assert_near(bands, np.abs(reference.stft(x, 512)) ** 2 @ reference.mel_filters(22050, 512, 40, 50, 8000))
    bins_first = np.ascontiguousarray(reference.stft(x, 512).swapaxes(1, 2), np.complex64)
    assert_near(place.call(hopscope.istft, bins_first, view=lambda a: a.swapaxes(1, 2), size=512), x[:, :4992])
    assert place.call(hopscope.stft, x[:0]).shape == (0, 10, 1025)


def test_long_rows_and_many_short_ones_have_no_seams(path):
    for x, size in [(noise(2_600_000), 1024), (noise(300, 900), 256), (noise(150, 4000), 400)]:
        spectra = path.call(hopscope.stft, x, size=size)
        assert_near(spectra, reference.stft(x, size))
        assert_near(path.call(hopscope.istft, spectra, size=size, length=x.shape[-1]), x)


def test_changed_spectra_come_back_by_least_squares(path):
    spectra = noise(40, 129, seed=1) + 1j * noise(40, 129, seed=2)
    expected = reference.istft(spectra, 256, 100, "hamming")
    settings = dict(size=256, hop=100, window="hamming")
    assert_near(path.call(hopscope.istft, spectra, center=False, **settings), expected)
    assert_near(path.call(hopscope.istft, spectra, **settings), expected[128:-128])
    assert_near(path.call(hopscope.istft, spectra, length=600_000, **settings),
                np.pad(expected[128:], (0, 600_128 - len(expected))))


@pytest.mark.parametrize("size", [400, 512, 331])
def test_db_is_the_commands(path, write_wav, command, calls, size):
    calls[:2000] = 0
    command("stft", write_wav("a.wav", calls), "--size", str(size), "--hop", "99", "--backend", "cpu", "-o", "a.npy")
    levels = path.call(hopscope.stft, calls, size=size, hop=99, values="db")
    assert_near(10 ** (levels / 20), 10 ** (np.load("a.npy") / 20))
    assert (levels[:10] == -200).all()


@pytest.mark.parametrize("size", [400, 512, 331])
def test_a_sample_that_is_no_number_shows_in_its_frames_and_no_others(path, size):
    x = noise(2, 9000)
    x[1, 5003] = np.nan
    expected = np.isnan(reference.stft(x, size)).any(-1)
    for values in ("complex", "power", "db"):
        assert (np.isnan(path.call(hopscope.stft, x, size=size, values=values)).any(-1) == expected).all()
    assert (np.isnan(path.call(hopscope.mel, x, 8000, size=size, bands=20, values="db")).all(-1) == expected).all()


def test_results_equal_librosas(path):
    librosa = pytest.importorskip("librosa")
    x = noise(2, 30001)
    for size, fft_size, hop, center in [(2048, 2048, 512, True), (400, 512, 160, True), (401, 1024, 77, False),
                                        (255, 255, 19, True)]:
        own = dict(size=size, fft_size=fft_size, hop=hop, center=center)
        theirs = dict(win_length=size, n_fft=fft_size, hop_length=hop, center=center)
        spectra = librosa.stft(x, **theirs)
        assert_near(path.call(hopscope.stft, x, **own), spectra.swapaxes(1, 2))
        assert_near(path.call(hopscope.mel, x, 16000, bands=64, **own),
                    librosa.feature.melspectrogram(y=x, sr=16000, n_mels=64, **theirs).swapaxes(1, 2))
        inner = slice(None) if center else slice(fft_size, -fft_size)
        assert_near(path.call(hopscope.istft, spectra.swapaxes(1, 2), **own)[:, inner],
                    librosa.istft(spectra, **theirs)[:, inner])


@pytest.mark.parametrize("call, words", [
    (lambda x: hopscope.stft(x, size=4), "size needs"),
    (lambda x: hopscope.stft(x, size=10 ** 30), "size"),
    (lambda x: hopscope.stft(x, size=100.5), "size"),
    (lambda x: hopscope.stft(x, hop=0), "hop needs"),
    (lambda x: hopscope.stft(x, fft_size=100), "fft_size needs"),
    (lambda x: hopscope.stft(x, window="haan"), "hann"),
    (lambda x: hopscope.stft(x, window=np.hanning(2048)), "window must be a name"),
    (lambda x: hopscope.stft(x, values="phase"), "values"),
    (lambda x: hopscope.stft(x, backend="tpu"), "backend"),
    (lambda x: hopscope.stft(x, center=False), "less than one frame"),
    (lambda x: hopscope.stft(x[:0]), "no samples"),
    (lambda x: hopscope.stft(x[0]), "at least one axis"),
    (lambda x: hopscope.stft(x.astype(np.int32)), "not int32"),
    (lambda x: hopscope.mel(x, 0), "rate"),
    (lambda x: hopscope.mel(x, float("nan")), "rate"),
    (lambda x: hopscope.mel(x, 8000, high_hz=5000), "high_hz"),
    (lambda x: hopscope.mel(x, 8000, low_hz=4000), "low_hz"),
    (lambda x: hopscope.mel(x, 8000, bands=0), "bands"),
    (lambda x: hopscope.mel(x, 8000, values="complex"), "no phase"),
    (lambda x: hopscope.istft(np.abs(hopscope.stft(x))), "must be complex"),
    (lambda x: hopscope.istft(hopscope.stft(x).T), "frames, bins"),
    (lambda x: hopscope.istft(hopscope.stft(x), hop=3000), "no way back"),
    (lambda x: hopscope.istft(hopscope.stft(x), length=-1), "length"),
])
def test_bad_input_raises_a_value_error_with_its_cause(call, words):
    with pytest.raises(ValueError, match=words) as raised:
        call(noise(1000))
    assert "--" not in str(raised.value)


def test_numpys_odd_arrays_read_like_plain_ones():
    x = noise(3000)
    unaligned = np.frombuffer(b"\0" + x.tobytes(), np.float32, offset=1)
    for odd in (x.astype(">f4"), unaligned, x.tolist(), x.astype(np.longdouble), np.broadcast_to(x, (2, 3000))):
        assert_near(hopscope.stft(odd).reshape(-1, 6, 1025)[-1], reference.stft(x))


def test_bands_without_a_bin_are_warned_of():
    with pytest.warns(UserWarning, match="hold no bin"):
        hopscope.mel(noise(1000), 48000, size=128)


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_work_is_ordered_on_the_callers_stream_and_is_not_waited_for(name):
    library = on_gpu(name)
    torch = importlib.import_module("torch") if name == "torch" else None
    stream = torch.cuda.Stream() if torch else library.cuda.Stream(non_blocking=True)
    place = Place(name + "-gpu")
    x = noise(50_000)
    with torch.cuda.stream(stream) if torch else contextlib.nullcontext(stream.use()):
        source, slow = place.put(x), place.put(np.zeros((8192, 8192), np.float32))
        for _ in range(2):  # The first round loads the kernels, which waits.
            stream.synchronize()
            late = source + (slow @ slow @ slow @ slow)[0, 0]
            back = hopscope.istft(hopscope.stft(late), length=len(x)) * 2
        assert not (stream.query() if torch else stream.done)
        assert_near(place.get(back, source), 2 * x)
    if not torch:
        library.cuda.Stream.null.use()


def test_no_gradient_flows():
    torch = pytest.importorskip("torch")
    x = torch.rand(3000, requires_grad=True)
    assert not hopscope.mel(x, 16000).requires_grad
    assert_near(hopscope.istft(hopscope.stft(x).conj().resolve_conj().conj(), length=3000).numpy(), x.detach().numpy())


@pytest.mark.parametrize("name", ["cupy-gpu", "torch-gpu", "jax-gpu"])
def test_an_array_on_a_gpu_has_the_same_picture_and_levels(name, calls):
    x = calls / np.float32(32768)
    placed = Place(name).put(x)
    assert_near(10 ** (hopscope.picture(placed, 16000).db / 20), 10 ** (hopscope.picture(x, 16000).db / 20))
    assert hopscope.levels(placed, 16000)["level_db"] == hopscope.levels(x, 16000)["level_db"]


@pytest.mark.parametrize("size, fft_size", [(64, None), (255, None), (400, 512), (4096, None), (16384, None)])
def test_complex_samples_have_two_sided_spectra_and_come_back(place, size, fft_size):
    x = noise(2, 5 * size) + 1j * noise(2, 5 * size, seed=1)
    frames = {"size": size, "fft_size": fft_size}
    expected = reference.stft(x, **frames)
    spectra = place.call(hopscope.stft, x, **frames)
    assert_near(spectra, expected)
    assert_near(place.call(hopscope.stft, x, values="power", **frames), np.abs(expected) ** 2)
    assert_near(place.call(hopscope.istft, spectra, length=5 * size, **frames), x)
