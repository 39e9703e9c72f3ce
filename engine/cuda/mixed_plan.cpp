#include "engine/cuda/mixed_plan.hpp"

#include <algorithm>
#include <span>

#include "engine/cuda/plan_math.hpp"

namespace hopscope::cuda {
namespace {

constexpr int warp_threads = 32;
/// Each group reads the whole frame again. With more of them cuFFT is faster.
constexpr int most_groups = 4;
constexpr int most_slots = 64;

int warps_for(int tasks) { return static_cast<int>(ceil_div(tasks, warp_threads)); }

/// Roughly, for each real value of a DFT.
double dft_instructions(int radix) {
  double sum = 0;
  for (int prime = 2; radix > 1; ++prime) {
    for (; radix % prime == 0; radix /= prime) sum += prime == 2 ? 1.3 : 1.1 + prime / 2.0;
  }
  return sum;
}

/// A multiprocessor's cycles for each frame, by a model whose constants are fitted to measurements.
double cost_of(const MixedShape& shape, int most_shared_bytes) {
  constexpr int bytes_beside_block = 1024;
  const int block_warps = shape.threads / warp_threads;
  const int resident_blocks =
      std::min(most_mixed_threads / shape.threads,
               (most_shared_bytes + bytes_beside_block) / (shape.shared_bytes() + bytes_beside_block));

  double busy_cycles = 0;     // Of the multiprocessor, which issues four instructions a cycle.
  double elapsed_cycles = 0;  // For a block that had it to itself, but only one warp at a time.
  const auto add_pass = [&](int tasks, double instructions, double waiting_cycles) {
    busy_cycles += warps_for(tasks) * instructions / 4;
    elapsed_cycles += static_cast<double>(ceil_div(warps_for(tasks), block_warps)) * (instructions + waiting_cycles);
  };
  add_pass(shape.slots * shape.row_length, 100 + shape.real_radix * (8 + dft_instructions(shape.real_radix)), 600);
  for (const MixedPass& pass : std::span(shape.passes, shape.pass_count))
    add_pass(pass.tasks, 50 + 2 * pass.radix * (7 + dft_instructions(pass.radix)), 200);
  // Many slots are seldom all filled at a column's end, and a large block waits longer for its slowest warp.
  // Four schedulers share a block's warps, evenly or not.
  const bool is_uneven = block_warps > 2 && block_warps % 4 != 0;
  const double waste = 1 + 0.003 * shape.slots + 0.004 * block_warps + (is_uneven ? 0.03 : 0);
  return (busy_cycles + elapsed_cycles / resident_blocks) * waste * shape.groups / shape.slots;
}

void set_slots(MixedShape& shape, int slots) {
  shape.slots = slots;
  int first_task = 0;
  for (MixedPass& pass : std::span(shape.passes, shape.pass_count)) {
    pass.tasks = slots * shape.group_rows * shape.row_length / pass.radix;
    pass.first_task = first_task;
    first_task += pass.tasks;
  }
}

class ShapeSearch {
 public:
  explicit ShapeSearch(int most_shared_bytes) : most_shared_bytes_(most_shared_bytes) {}

  /// Tries the ways to finish rows whose pieces are still this long. Radices never fall, as their order hardly matters.
  void add_passes(const MixedShape& begun, int length, int least_radix) {
    if (length == 1 && begun.pass_count > 0) return share_out(begun);
    if (begun.pass_count == most_complex_passes) return;
    for (const int radix : listed(ComplexRadices())) {
      if (radix < least_radix || length % radix != 0 || (radix == 1 && length > 1)) continue;
      MixedShape shape = begun;
      shape.passes[shape.pass_count++] = {.radix = radix, .stride = length / radix};
      add_passes(shape, length / radix, radix);
    }
  }

  std::optional<MixedShape> best() const { return best_; }

 private:
  /// Tries numbers of slots and threads, with the fewest groups that fit.
  void share_out(MixedShape shape) {
    const auto fits = [&] { return shape.shared_bytes() <= most_shared_bytes_; };
    for (shape.groups = 1;; ++shape.groups) {
      if (shape.groups > most_groups) return;
      shape.group_rows = static_cast<int>(ceil_div(shape.real_radix / 2 + 1, shape.groups));
      set_slots(shape, 1);
      if (fits()) break;
    }

    for (; fits() && shape.slots <= most_slots; set_slots(shape, shape.slots + 1)) {
      for (const int threads : {32, 64, 96, 128, 160, 192, 320, most_mixed_threads}) {
        shape.threads = threads;
        const double cost = cost_of(shape, most_shared_bytes_);
        if (best_ && cost >= best_cost_) continue;
        best_ = shape;
        best_cost_ = cost;
      }
    }
  }

  int most_shared_bytes_;
  std::optional<MixedShape> best_;
  double best_cost_ = 0;
};

/// A pass cuts each piece of a row into `radix` pieces. The bins that come out of a piece are evenly spaced, and this
/// gives the lowest for each piece, less the row's number.
std::vector<int> bins_after(const MixedPass& pass, const std::vector<int>& piece_bins, int bin_spacing) {
  std::vector<int> bins;
  for (const int bin : piece_bins) {
    for (int output = 0; output < pass.radix; ++output) bins.push_back(bin + output * bin_spacing);
  }
  return bins;
}

/// Neighbouring tasks take the same place in neighbouring rows, which keeps them in different banks.
void add_tasks(const MixedShape& shape, const MixedPass& pass, const std::vector<int>& piece_bins, int bin_spacing,
               HostTables& tables) {
  std::vector<float4> of_row(static_cast<std::size_t>(shape.groups) * shape.group_rows);
  for (int piece = 0; piece < std::ssize(piece_bins); ++piece) {
    for (int row = 0; row < std::ssize(of_row); ++row)
      of_row[row] = twiddles_for(static_cast<double>(piece_bins[piece] + row) / bin_spacing / pass.radix);

    for (int t = 0; t < pass.stride; ++t) {
      for (int row = 0; row < shape.slots * shape.group_rows; ++row) {
        tables.offsets.push_back(row * shape.row_pitch + piece * pass.radix * pass.stride + t);
        for (int group = 0; group < shape.groups; ++group)
          tables.twiddles.push_back(of_row[group * shape.group_rows + row % shape.group_rows]);
      }
    }
  }
}

/// `value_bins` has the bin of each value in row 0.
void locate_bins(const MixedShape& shape, const std::vector<int>& value_bins, HostTables& tables) {
  const int fft_size = shape.real_radix * shape.row_length;
  const int radix = shape.last_pass().radix;
  tables.places.resize(fft_size / 2 + 1);
  tables.values.resize(fft_size / 2 + 1);
  for (int row = 0; row <= shape.real_radix / 2; ++row) {
    for (int value = 0; value < shape.row_length; ++value) {
      const int bin = value_bins[value] + row;
      const int sign = bin == 0 || 2 * bin == fft_size ? 0 : (2 * bin < fft_size ? 1 : -1);
      tables.values[std::min(bin, fft_size - bin)] = {
          .offset = static_cast<std::uint16_t>(row % shape.group_rows * shape.row_pitch + value),
          .imaginary_sign = static_cast<std::int8_t>(sign),
          .group = static_cast<std::uint8_t>(row / shape.group_rows)};
      tables.places[std::min(bin, fft_size - bin)] = {
          .task = static_cast<std::uint16_t>(value / radix * shape.slots * shape.group_rows + row % shape.group_rows),
          .output = static_cast<std::uint8_t>(value % radix),
          .group = static_cast<std::uint8_t>(row / shape.group_rows)};
    }
  }
}

}  // namespace

std::optional<MixedShape> choose_mixed_shape(int fft_size, bool sums_tapers, int most_shared_bytes) {
  ShapeSearch search(most_shared_bytes);
  for (const int radix : listed(RealRadices())) {
    if (fft_size % radix != 0) continue;
    const int length = fft_size / radix;
    search.add_passes({.real_radix = radix, .row_length = length, .row_pitch = length | 1, .sums_tapers = sums_tapers},
                      length, 1);
  }
  return search.best();
}

HostTables HostTables::of(const MixedShape& shape) {
  HostTables tables;
  std::vector<int> piece_bins{0};
  int bin_spacing = shape.real_radix;
  for (const MixedPass& pass : std::span(shape.passes, shape.pass_count)) {
    add_tasks(shape, pass, piece_bins, bin_spacing, tables);
    piece_bins = bins_after(pass, piece_bins, bin_spacing);
    bin_spacing *= pass.radix;
  }
  locate_bins(shape, piece_bins, tables);
  tables.chunks.resize(ceil_div(std::ssize(tables.values), usual_chunk_bins));
  for (std::size_t bin = 0; bin < tables.values.size(); ++bin)
    tables.chunks[bin / usual_chunk_bins].of_bins[bin % usual_chunk_bins] = tables.values[bin].offset;
  return tables;
}

}  // namespace hopscope::cuda
