#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>

#include "engine/audio/recording.hpp"
#include "engine/base/progress.hpp"
#include "engine/dsp/grid.hpp"
#include "engine/dsp/reassignment.hpp"
#include "engine/dsp/tapers.hpp"
#include "engine/render/match_jobs.hpp"
#include "engine/render/picture_jobs.hpp"

namespace hopscope {

/// Floats in a back end's own memory. Any thread may read or release a buffer.
class Buffer {
 public:
  virtual ~Buffer() = default;
  virtual void read(std::size_t offset, std::span<float> out) const = 0;
  /// Null where the floats are on a GPU.
  virtual const float* host_data() const = 0;
};

/// All that is needed to compute pooled columns of linear power.
struct ColumnJob {
  Signal signal;
  std::shared_ptr<const Tapers> tapers;
  FrameGrid frames;
  ColumnGrid grid;
  Pool pool = Pool::max;
  int values = 0;  ///< Floats per column: the lowest bins, or the pixel rows of a reassignment from the bottom up.
  std::optional<Reassignment> reassignment;
  SharedGaps gaps = nullptr;  ///< The signal's, as they were when the job was planned. Back ends know nothing of them.

  /// Samples that go through an FFT for one column: the measure of work.
  double work_per_column() const {
    return static_cast<double>(grid.frames_per_column) * tapers->fft_size * tapers->count;
  }
  /// The frames that these columns depend on.
  Range frames_of(Range columns) const {
    return reassignment ? reassignment->frames(reassignment->cells(columns), frames.count) : grid.frames(columns);
  }
};

/// Where time went. The stages overlap, so each is its share of the elapsed time, and they add up to it.
struct StageTimes {
  double read_ms = 0;
  double upload_ms = 0;
  double analyse_ms = 0;
  double compose_ms = 0;
  std::int64_t frames = 0;  ///< Frames transformed; 0 where every column came from the cache.

  double total_ms() const { return read_ms + upload_ms + analyse_ms + compose_ms; }
  StageTimes& operator+=(const StageTimes& other) {
    read_ms += other.read_ms;
    upload_ms += other.upload_ms;
    analyse_ms += other.analyse_ms;
    compose_ms += other.compose_ms;
    frames += other.frames;
    return *this;
  }
};

/// An OpenGL R32F texture that a back end writes directly. Make, use and destroy it with its GL context current.
class TextureLink {
 public:
  virtual ~TextureLink() = default;
  /// Fills the texture's first width x height texels from one of the back end's buffers.
  virtual void write(const Buffer& picture, int width, int height) = 0;
};

/// The CPU or a GPU. Any thread may call. Each call sees the results of those before it, and all but `compose` and
/// `describe` have finished their work when they return. Failures of the device throw BackendError, a lack of its
/// memory OutOfMemory, and stop requests Cancelled.
class Backend {
 public:
  virtual ~Backend() = default;

  virtual bool is_gpu() const = 0;
  const char* name() const { return is_gpu() ? "cuda" : "cpu"; }
  virtual std::string description() const = 0;
  /// How much memory the cached columns of one picture may take.
  virtual std::size_t column_budget_bytes() const = 0;
  /// GPU memory taken by all programs; 0 for the CPU.
  virtual std::size_t device_bytes_in_use() const { return 0; }
  /// A rough cost of one column, which decides on previews and on how work is sliced.
  virtual double estimate_column_ms(const ColumnJob& job) const = 0;
  /// What it would take on top of that to bring these columns' samples to the device, from a file in the page cache.
  virtual double estimate_upload_ms(const ColumnJob& /*job*/, Range /*columns*/) const { return 0; }

  enum class Contents { undefined, zeros };
  virtual std::shared_ptr<Buffer> allocate(std::size_t floats, Contents contents) = 0;

  virtual void store(std::span<const float> values, Buffer& buffer, std::size_t offset) = 0;

  /// Writes `columns` into consecutive places of `out`, from `first_slot` on.
  virtual StageTimes analyse(const ColumnJob& job, Range columns, Buffer& out, std::int64_t first_slot,
                             const std::stop_token& stop, const Progress& progress = {}) = 0;
  virtual void compose(const ComposeJob& job, const Buffer& columns, Buffer& picture) = 0;
  virtual PictureLevels finish(const FinishJob& job, Buffer& picture) = 0;
  /// Takes one finished picture from another, in place. The histogram has the pixels at which both reach that level.
  virtual LevelHistogram subtract(Buffer& picture, const Buffer& other, std::size_t pixels, float counted_from_db) = 0;
  /// Laid out [span of columns][span of bins]. The spans of bins must rise.
  virtual std::vector<CellSums> sum_cells(const CellJob& job, const Buffer& columns) = 0;

  /// `features` has room for the job's rows, each a pitch long.
  virtual void describe(const FeatureJob& job, const Buffer& columns, Buffer& features) = 0;
  /// By rising position.
  virtual std::vector<ScorePeak> correlate(const CorrelationJob& job, const Buffer& features) = 0;

  /// Makes in advance what the size slider's stops need. It may run while other threads analyse.
  virtual void prepare(const std::stop_token& /*stop*/) {}
  /// Drops copies of samples, so that the next analysis pays for its transfers again.
  virtual void forget_samples() {}
  /// Throws BackendError, with the reason, where the current GL context cannot share textures with this back end.
  virtual std::unique_ptr<TextureLink> link_texture(unsigned texture) = 0;
};

/// Runs work on a back end. Where a GPU fails, it runs the work again on the CPU, so the work must allow for that.
using OnBackend = std::function<void(const std::function<void(Backend&)>& work)>;

}  // namespace hopscope
