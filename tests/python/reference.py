"""The definitions, in double precision, with nothing of Hopscope's."""

import numpy as np
import scipy.signal


def stft(x, size=2048, hop=None, window="hann", fft_size=None, center=True):
    x = np.asarray(x) / (32768 if x.dtype == np.int16 else 1.0)
    fft_size = fft_size or size
    before = (fft_size - size) // 2
    weights = np.pad(scipy.signal.get_window(window, size), (before, fft_size - size - before))
    x = np.pad(x, [(0, 0)] * (x.ndim - 1) + [(fft_size // 2 if center else 0,) * 2])
    frames = np.lib.stride_tricks.sliding_window_view(x, fft_size, -1)[..., ::hop or size // 4, :]
    return np.fft.fftshift(np.fft.fft(frames * weights), -1) if np.iscomplexobj(x) else np.fft.rfft(frames * weights)


def mel_filters(rate, fft_size, bands=128, low_hz=0, high_hz=None):
    """(bins, bands)"""
    def mel(hz):
        return hz * 3 / 200 if hz < 1000 else 15 + 27 * np.log(hz / 1000) / np.log(6.4)

    steps = np.linspace(mel(low_hz), mel(high_hz or rate / 2), bands + 2)
    corners = np.where(steps < 15, steps * 200 / 3, 1000 * 6.4 ** ((steps - 15) / 27))
    hz = np.fft.rfftfreq(fft_size, 1 / rate)
    return np.stack([np.interp(hz, corners[band:band + 3], [0, 2 / (corners[band + 2] - corners[band]), 0])
                     for band in range(bands)], 1)


def istft(spectra, size, hop, window="hann"):
    """Of one signal, with frames that are not centred."""
    weights = scipy.signal.get_window(window, size)
    sums, squares = np.zeros((2, size + hop * (len(spectra) - 1)))
    for index, frame in enumerate(np.fft.irfft(spectra, size)):
        sums[index * hop:][:size] += weights * frame
        squares[index * hop:][:size] += weights ** 2
    return sums / np.where(squares > 0, squares, 1)


def assert_near(actual, expected, share_of_peak=1e-5):
    assert actual.shape == expected.shape
    assert np.abs(actual - expected).max() <= share_of_peak * np.abs(expected).max()
