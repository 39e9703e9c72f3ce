#include "engine/cuda/chirp_plan.hpp"

#include "engine/cuda/plan_math.hpp"

namespace hopscope::cuda {
namespace {

using Values = std::vector<Phasor>;

Phasor chirp(std::int64_t n, std::int64_t points) {
  return turned(static_cast<double>(n * n % (2 * points)) / static_cast<double>(2 * points));
}

/// A DFT of a length with small factors. FFTW would need the planner's lock, which lives outside this module.
Values dft_of(Values values) {
  const std::size_t length = values.size();
  Values roots(length);
  for (std::size_t n = 0; n < length; ++n) roots[n] = turned(static_cast<double>(n) / static_cast<double>(length));

  // Between the steps, values[k x parts + p] is bin k of the samples p, p + parts, p + 2 parts and so on.
  Values joined(length);
  for (std::size_t parts = length; parts > 1; values.swap(joined)) {
    std::size_t radix = 2;
    while (parts % radix != 0) ++radix;
    const std::size_t bins = length / parts;
    parts /= radix;
    std::ranges::fill(joined, 0);
    for (std::size_t k = 0; k < bins * radix; ++k) {
      for (std::size_t r = 0; r < radix; ++r) {
        const Phasor root = roots[k * r * parts % length];
        const Phasor* const from = &values[(k % bins * radix + r) * parts];
        for (std::size_t part = 0; part < parts; ++part) joined[k * parts + part] += root * from[part];
      }
    }
  }
  return values;
}

int wanted_points(const ChirpShape& shape) { return shape.is_paired() ? shape.points() : shape.bins(); }

double row_shift(const ChirpShape& shape, int row) { return 1.0 * row / shape.radix; }
double line_shift(const ChirpShape& shape, int row, int line) { return (line + row_shift(shape, row)) / chirp_side; }
double column_shift(int column) { return 1.0 * column / chirp_side; }

/// Takes off the factor that a centred FFT with this shift puts on its results.
Phasor uncentring(double shift) { return turned(shift / 2); }

std::vector<float4> response_of(const ChirpShape& shape) {
  const int length = shape.radix * chirp_threads;
  Values kernel(length);
  for (int lag = 1 - shape.points(); lag < wanted_points(shape); ++lag)
    kernel[(lag + length) % length] = std::conj(chirp(lag, shape.points())) / static_cast<double>(length);
  const Values spectrum = dft_of(std::move(kernel));

  std::vector<float4> response;
  for (int row = 0; row < shape.radix; ++row) {
    for (int column = 0; column < chirp_side; column += 2) {
      for (int line = 0; line < chirp_side; ++line) {
        const int bin = row + shape.radix * (line + chirp_side * column);
        const Phasor phase = uncentring(row_shift(shape, row)) * uncentring(line_shift(shape, row, line));
        response.push_back(packed(phase * spectrum[bin], phase * spectrum[bin + shape.radix * chirp_side]));
      }
    }
  }
  return response;
}

std::vector<float4> twiddles_of(const ChirpShape& shape) {
  std::vector<double> shifts;
  for (int row = 0; row < shape.radix; ++row) {
    for (int line = 0; line < chirp_side; ++line) shifts.push_back(line_shift(shape, row, line));
  }
  for (int row = 0; row < shape.radix; ++row) shifts.push_back(row_shift(shape, row));
  for (int column = 0; column < chirp_side; ++column) shifts.push_back(column_shift(column));

  constexpr int pairs = chirp_side / 4;
  std::vector<float4> twiddles(std::size_t{pairs} * most_twiddle_sets);
  for (int pair = 0; pair < pairs; ++pair) {
    for (int set = 0; set < std::ssize(shifts); ++set) {
      const double turns = shifts[set] / chirp_side;
      twiddles[pair * most_twiddle_sets + set] = packed(turned((2 * pair + 1) * turns), turned((2 * pair + 2) * turns));
    }
  }
  return twiddles;
}

/// A real frame's bin from the DFT of its pairs, with the chirp that follows the convolution folded in.
std::vector<float4> unpacking_of(const ChirpShape& shape) {
  const int points = shape.points();
  const auto ending = [&](int point) {
    return chirp(point, points) * std::conj(uncentring(column_shift(point % chirp_side)));
  };
  std::vector<float4> factors;
  for (int bin = 0; bin <= points; ++bin) {
    const Phasor odd = Phasor(0, 1) * turned(1.0 * bin / shape.fft_size);
    factors.push_back(packed(0.5 * (1.0 - odd) * ending(bin % points),
                             0.5 * (1.0 + odd) * std::conj(ending((points - bin) % points))));
  }
  return factors;
}

}  // namespace

std::optional<ChirpShape> choose_chirp_shape(int fft_size, bool sums_tapers, int most_shared_bytes) {
  ChirpShape shape{.fft_size = fft_size, .sums_tapers = sums_tapers};
  for (const int radix : listed(ChirpRadices())) {
    if (radix * chirp_threads < shape.points() + wanted_points(shape) - 1) continue;
    shape.radix = radix;
    // A block convolves 16 rows at a time. Two rounds wait less at its barriers, if three blocks still fit.
    shape.slots = std::max(1, 2 * chirp_side / radix);
    while (shape.slots > std::max(1, chirp_side / radix) && 3 * shape.shared_bytes() > most_shared_bytes) --shape.slots;
    if (shape.shared_bytes() <= most_shared_bytes) return shape;
  }
  return std::nullopt;
}

HostChirpTables HostChirpTables::of(const ChirpShape& shape) {
  HostChirpTables tables{.twiddles = twiddles_of(shape), .response = response_of(shape)};
  for (int thread = 0; thread < chirp_threads; ++thread)
    tables.turns.push_back(twiddles_for(1.0 * thread / (shape.radix * chirp_threads)));
  if (shape.is_paired()) tables.unpack = unpacking_of(shape);
  return tables;
}

std::vector<float> chirped_tapers(const ChirpShape& shape, const Tapers& tapers) {
  std::vector<float> weights(static_cast<std::size_t>(tapers.count) * shape.taper_floats());
  for (int n = 0; n < tapers.size; ++n) {
    Phasor factor = chirp(shape.is_paired() ? n / 2 : n, shape.points());
    if (shape.is_paired() && n % 2 == 1) factor *= Phasor(0, 1);
    for (int taper = 0; taper < tapers.count; ++taper) {
      const Phasor weight = factor * static_cast<double>(tapers.taper(taper)[n]);
      weights[taper * shape.taper_floats() + 2 * n] = static_cast<float>(weight.real());
      weights[taper * shape.taper_floats() + 2 * n + 1] = static_cast<float>(weight.imag());
    }
  }
  return weights;
}

}  // namespace hopscope::cuda
