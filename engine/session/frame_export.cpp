#include "engine/session/frame_export.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "engine/audio/bytes.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/parallel.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/render/layers.hpp"
#include "engine/render/stretches.hpp"

namespace hopscope {
namespace {

std::string csv_header(const FrameTable& table) {
  const bool is_plain_density = table.scale == LevelScale{Unit::psd};
  std::string header = "time (s)";
  for (auto bin = table.bins.begin; bin < table.bins.end; ++bin) {
    header +=
        fmt::format(",{} Hz ({})", static_cast<double>(bin) * table.job.signal.rate_hz() / table.job.tapers->fft_size,
                    is_plain_density ? "dB FS^2/Hz" : table.scale.label());
  }
  return header + '\n';
}

void append_csv_row(std::string& text, double seconds, std::span<const float> levels) {
  text += fmt::format("{}", seconds);
  for (const float db : levels) {  // Whole numbers format several times faster than floats.
    if (std::isnan(db)) {
      text += ',';
      continue;
    }
    const auto thousandths = std::lround(std::abs(db) * 1000.0);
    fmt::format_to(std::back_inserter(text), FMT_COMPILE(",{}{}.{:03}"), db < 0 && thousandths > 0 ? "-" : "",
                   thousandths / 1000, thousandths % 1000);
  }
  text += '\n';
}

}  // namespace

std::string npy_header(std::int64_t rows, std::int64_t columns) {
  auto description = fmt::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  description.resize(128 - 10 - 1, ' ');
  return std::string("\x93NUMPY\1\0", 8) + to_little_endian(description.size() + 1, 2) + description + '\n';
}

FrameTable FrameTable::of(const Signal& signal, const Analysis& analysis, const Box& box, const std::stop_token& stop) {
  validate(analysis);
  if (!method_info(analysis.method).has_frame_spectra) {
    throw UsageError({Setting{"method"}, " ", name_of(analysis.method),
                      " makes a picture and has no table of frames and bins; use 'render -o OUT.npy'."});
  }
  const double rate_hz = signal.rate_hz();
  const Range frames = FrameGrid::of(signal.length, analysis.size, analysis.nominal_hop(), analysis.centered)
                           .between(box.start_s * rate_hz, box.end_s * rate_hz);
  const Range bins = bins_between(box.low_hz, box.high_hz, analysis.fft_size(), rate_hz);
  if (frames.empty() && analysis.centered) {
    throw UsageError({Setting{"time"}, " holds no frame; widen it or use a smaller ", Setting{"hop"}, "."});
  }
  if (frames.empty()) {
    throw UsageError({"With ", Setting{"no-center"}, " no whole frame fits; use a smaller ", Setting{"size"},
                      " or a longer ", Setting{"time"}, "."});
  }
  if (bins.empty()) {
    throw UsageError({Setting{"freq"}, " holds no bin; widen it or use a larger ", Setting{"fft-size"}, "."});
  }
  check_work(static_cast<double>(frames.size()) * analysis.fft_size() * analysis.taper_count());
  return {frame_job(signal, analysis, analysis.nominal_hop(), stop), frames, bins, {analysis.unit}};
}

StageTimes FrameTable::write(Backend& backend, TableFormat format, OutputFile& output,
                             const std::stop_token& stop) const {
  constexpr std::int64_t block_floats = 1 << 21;
  output.append(format == TableFormat::npy ? npy_header(frames.size(), bins.size()) : csv_header(*this));
  const auto block_frames = std::clamp<std::int64_t>(block_floats / job.values, 1, frames.size());
  const auto columns = backend.allocate(block_frames * job.values, Backend::Contents::undefined);
  std::vector<float> levels(block_frames * job.values);
  std::vector<std::string> pieces(available_threads());
  const double hz_per_bin = job.signal.rate_hz() / job.tapers->fft_size;
  StageTimes times;
  for (auto first = frames.begin; first < frames.end; first += block_frames) {
    const Range block = frames.within({first, first + block_frames});
    times += backend.analyse(job, block, *columns, 0, stop);
    columns->read(0, std::span(levels).first(block.size() * job.values));
    ColumnJob now = job;
    now.gaps = job.signal.recording->gaps();  // Reading may have found more.
    const auto piece_frames = ceil_div(block.size(), std::ssize(pieces));
    parallel_for(std::ssize(pieces), [&](std::int64_t piece, int) {
      pieces[piece].clear();
      for (auto i = piece * piece_frames; i < std::min(block.size(), (piece + 1) * piece_frames); ++i) {
        const auto row = std::span(levels).subspan(i * job.values + bins.begin, bins.size());
        cpu::to_db(row.data(), row.size());
        scale.apply(row, hz_per_bin, static_cast<double>(bins.begin) * hz_per_bin);
        if (!now.gaps->empty() && count_frames(now, {first + i, first + i + 1}) == 0) std::ranges::fill(row, NAN);
        if (format == TableFormat::npy) {
          pieces[piece].append(reinterpret_cast<const char*>(row.data()), row.size_bytes());
        } else {
          append_csv_row(pieces[piece], job.frames.position(first + i) / job.signal.rate_hz(), row);
        }
      }
    });
    for (const auto& piece : pieces) output.append(piece);
  }
  times.frames = frames.size();
  return times;
}

}  // namespace hopscope
