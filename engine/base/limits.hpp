#pragma once

#include <cstdint>

/// Input past these limits is refused before any work starts. docs/reference.md lists them for users.
namespace hopscope::limits {

constexpr int min_size = 8;
constexpr int max_size = 1 << 20;
constexpr int max_fft_size = 1 << 22;
constexpr std::int64_t max_hop = 1 << 30;
constexpr int max_channels = 256;
constexpr double min_rate_hz = 1e-5;  ///< A little less than a sample a day.
constexpr int max_rate_hz = 2'000'000'000;
constexpr double max_frequency_hz = 1e12;  ///< On either side of zero.
constexpr int max_tunings = 256;           ///< Different centre frequencies in one recording.
constexpr std::int64_t max_frames = std::int64_t{1} << 42;
constexpr std::int64_t max_timeline_frames = std::int64_t{1} << 48;
constexpr int max_image_side_px = 32768;
constexpr std::int64_t max_image_pixels = 1 << 27;
constexpr int max_sweep_cells = 64;
/// Measured data is held in memory while it is read.
constexpr std::int64_t max_measured_values = 1 << 27;
constexpr std::int64_t max_sample_table_bytes = std::int64_t{2} << 30;
constexpr double max_measured_magnitude = 1e12;  ///< Sums of squares must fit a float.
/// Together these keep a label table under 1 GB in memory.
constexpr std::int64_t max_label_table_bytes = 64 << 20;
constexpr std::int64_t max_table_labels = 1'000'000;
constexpr std::int64_t max_table_columns = 10'000;
constexpr std::int64_t max_table_extra_cells = 4'000'000;  ///< Rows times the columns that are not a label's own.
constexpr std::int64_t max_sigmf_meta_bytes = 64 << 20;
/// Hopscope's own file, where it is imported or converted. A recording's own labels open at any size.
constexpr std::int64_t max_label_file_bytes = 256 << 20;
/// Samples that go through an FFT for one picture, measurement, search or table: frames x FFT size x tapers.
constexpr double max_work_samples = 2e12;
/// A timeline of any length may be gone through with this much work for each recorded sample.
constexpr double usual_work_per_sample = 128;
/// What writing one row of a table counts as.
constexpr double work_samples_per_row = 500;

}  // namespace hopscope::limits
