#include "engine/tables/frame_table.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include "engine/audio/bytes.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/table.hpp"
#include "engine/cpu/vector_ops.hpp"
#include "engine/dsp/methods.hpp"
#include "engine/scan/box_in_signal.hpp"
#include "engine/scan/scan.hpp"
#include "engine/scan/stretches.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace {

std::string csv_header(const FrameTable& table) {
  const LevelScale scale{table.scale.unit, table.scale.calibration, table.job.signal.unit()};
  const std::string unit = scale == LevelScale{Unit::psd} ? "dB FS^2/Hz" : scale.label();
  std::string header = "time (s)";
  for (auto bin = table.bins.begin; bin < table.bins.end; ++bin) {
    const double hz = table.job.signal.frequencies().hz_of_bin(static_cast<double>(bin), table.job.tapers->fft_size);
    header += ',' + table::quote(fmt::format("{} Hz ({})", hz, unit), ',');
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

struct FrameBlock {
  SampleRange samples;
  FrameRange frames;
};

struct WrittenRows {
  std::vector<std::string> pieces;
  StageTimes times;
};

/// Writes a table's rows, a block of frames at a time.
class RowWriter final : public Reducer<FrameBlock, WrittenRows> {
 public:
  RowWriter(const FrameTable& table, TableFormat format, OutputFile& output)
      : table_(table), format_(format), output_(output), rest_(table.frames) {}

  const StageTimes& times() const { return times_; }

  ScanPlan plan(const Backend& /*backend*/) const override {
    return {table_.job.signal, table_.job.frames.samples(table_.frames)};
  }

  std::optional<FrameBlock> next_part(const PartAdvice& /*advice*/) override {
    if (rest_.empty()) return std::nullopt;
    constexpr int block_floats = 1 << 21;
    const FrameRange frames = rest_.within({rest_.begin, rest_.begin + std::max(1, block_floats / table_.job.values)});
    rest_.begin = frames.end;
    return FrameBlock{table_.job.frames.samples(frames), frames};
  }

  WrittenRows reduce(const FrameBlock& block, const FrameReader& reader) const override {
    ColumnJob job = table_.job;
    job.gaps = job.signal.recording->gaps();
    WrittenRows rows{.pieces = std::vector<std::string>(available_threads())};
    const ColumnRange columns(block.frames.begin, block.frames.end);  // One for each frame.
    const auto power = HostBuffer::fetch(reader.columns(job, columns, &rows.times), columns.size() * job.values);

    const std::int64_t piece_frames = ceil_div(block.frames.size(), std::ssize(rows.pieces));
    parallel_for(std::ssize(rows.pieces), [&](std::int64_t piece, int /*worker*/) {
      const std::int64_t first = block.frames.begin + piece * piece_frames;
      const FrameRange own = block.frames.within({first, first + piece_frames});
      if (own.empty()) return;
      const float* const values = power->host_data() + piece * piece_frames * job.values;
      rows.pieces[piece] =
          job.kind == ColumnKind::complex ? bytes_of_spectra(job, own, values) : text_of(job, own, values);
    });
    return rows;
  }

  void merge(const FrameBlock& /*block*/, WrittenRows&& rows) override {
    for (const std::string& piece : rows.pieces) output_.append(piece);
    times_ += rows.times;
  }

 private:
  std::string bytes_of_spectra(const ColumnJob& job, FrameRange frames, const float* column) const {
    const std::vector<float> unknown(2 * table_.bins.size(), NAN);
    std::string bytes;
    for (auto frame = frames.begin; frame < frames.end; ++frame, column += job.values) {
      const bool is_in_gap = !job.gaps->empty() && count_frames(job, {frame, frame + 1}) == 0;
      const float* const row = is_in_gap ? unknown.data() : column + 2 * table_.bins.begin;
      bytes.append(reinterpret_cast<const char*>(row), unknown.size() * sizeof(float));
    }
    return bytes;
  }

  /// The rows of these frames, from their columns of power.
  std::string text_of(const ColumnJob& job, FrameRange frames, const float* column) const {
    const FrequencyAxis axis = job.signal.frequencies();
    const int fft_size = job.tapers->fft_size;
    const double first_hz = axis.hz_of_bin(static_cast<double>(table_.bins.begin), fft_size);
    std::vector<float> row(table_.bins.size());
    std::string text;
    text.reserve(frames.size() * row.size() * (format_ == TableFormat::npy ? sizeof(float) : sizeof(",-100.000")));
    for (auto frame = frames.begin; frame < frames.end; ++frame, column += job.values) {
      std::copy_n(column + table_.bins.begin, row.size(), row.begin());
      cpu::to_db(row.data(), row.size());
      table_.scale.apply(row, axis.hz_per_bin(fft_size), first_hz);
      if (!job.gaps->empty() && count_frames(job, {frame, frame + 1}) == 0) std::ranges::fill(row, NAN);
      if (format_ == TableFormat::npy) {
        text.append(reinterpret_cast<const char*>(row.data()), row.size() * sizeof(float));
      } else {
        append_csv_row(text, job.frames.position(frame) / job.signal.rate_hz(), row);
      }
    }
    return text;
  }

  const FrameTable& table_;
  TableFormat format_;
  OutputFile& output_;
  FrameRange rest_;
  StageTimes times_;
};

}  // namespace

std::string npy_header(std::int64_t rows, std::int64_t columns, bool is_complex, int depth) {
  auto description = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}, {}{}), }}",
                                 is_complex ? "c8" : "f4", rows, columns, depth > 1 ? fmt::format(", {}", depth) : "");
  description.resize(128 - 10 - 1, ' ');
  return std::string("\x93NUMPY\1\0", 8) + to_little_endian(description.size() + 1, 2) + description + '\n';
}

FrameTable FrameTable::of(const Signal& whole, const Analysis& analysis, const Box& box, const std::stop_token& stop) {
  const Signal signal = tuned_for(whole, box);
  validate(analysis);
  if (!method_info(analysis.method).has_frame_spectra) {
    throw UsageError({Setting{"method"}, " ", name_of(analysis.method),
                      " makes a picture and has no table of frames and bins; use 'render -o OUT.npy'."});
  }
  const double rate_hz = signal.rate_hz();
  const FrameRange frames = FrameGrid::of(signal.length, analysis.size, analysis.nominal_hop(), analysis.centered)
                                .between(box.start_s * rate_hz, box.end_s * rate_hz);
  const BinRange bins = signal.frequencies().bins_between(box.low_hz, box.high_hz, analysis.fft_size());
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

FrameTable FrameTable::as_complex(const Analysis& analysis) const {
  FrameTable table = *this;
  table.job.tapers = unscaled_taper(make_window(analysis.window, analysis.size), analysis.fft_size());
  table.job = table.job.as_complex();
  return table;
}

StageTimes FrameTable::write(const Backends& backends, TableFormat format, OutputFile& output,
                             const std::stop_token& stop, const Progress& progress) const {
  output.append(format == TableFormat::npy ? npy_header(frames.size(), bins.size(), job.kind == ColumnKind::complex)
                                           : csv_header(*this));
  RowWriter writer(*this, format, output);
  scan(backends, writer, stop, progress);
  return writer.times();
}

}  // namespace hopscope
