#pragma once

#include <vector_types.h>

#include <array>
#include <complex>
#include <numbers>
#include <utility>

/// For making the kernels' tables on the host, in double precision.
namespace hopscope::cuda {

using Phasor = std::complex<double>;

inline Phasor turned(double turns) { return std::polar(1.0, -2 * std::numbers::pi * turns); }

inline float4 packed(Phasor first, Phasor second) {
  return {static_cast<float>(first.real()), static_cast<float>(first.imag()), static_cast<float>(second.real()),
          static_cast<float>(second.imag())};
}

/// What `twist` takes: a twiddle and its fourth power.
inline float4 twiddles_for(double turns) {
  const Phasor first = turned(turns);
  return packed(first, first * first * first * first);
}

template <int... Radices>
constexpr std::array<int, sizeof...(Radices)> listed(std::integer_sequence<int, Radices...> /*radices*/) {
  return {Radices...};
}

}  // namespace hopscope::cuda
