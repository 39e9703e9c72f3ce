#pragma once

#include <cmath>

#include "engine/base/range.hpp"

namespace hopscope {

enum class Scale { linear, log, mel, bark, erb };

constexpr double mel_knee_hz = 700;
constexpr double bark_knee_hz = 1960;
constexpr double erb_knee_hz = 1 / 0.00437;

/// A frequency's place on a scale, up to a constant factor and offset: mel after HTK, Bark after Traunmüller,
/// ERB after Glasberg and Moore.
template <class Real>
HOPSCOPE_HOST_DEVICE Real warp(Scale scale, Real hz) {
  switch (scale) {
    case Scale::log: return std::log(hz);
    case Scale::mel: return std::log1p(hz / static_cast<Real>(mel_knee_hz));
    case Scale::bark: return hz / (hz + static_cast<Real>(bark_knee_hz));
    case Scale::erb: return std::log1p(hz / static_cast<Real>(erb_knee_hz));
    default: return hz;
  }
}

inline double unwarp(Scale scale, double place) {
  switch (scale) {
    case Scale::log: return std::exp(place);
    case Scale::mel: return mel_knee_hz * std::expm1(place);
    case Scale::bark: return bark_knee_hz * place / std::fmax(1 - place, 1e-12);
    case Scale::erb: return erb_knee_hz * std::expm1(place);
    default: return place;
  }
}

}  // namespace hopscope
