#include "engine/timeline/overlaps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "engine/audio/metadata/time_clues.hpp"
#include "engine/dsp/dft.hpp"
#include "engine/timeline/grouping.hpp"

namespace hopscope {
namespace {

namespace fs = std::filesystem;

/// An excerpt may have been filtered or compressed.
constexpr double excerpt_likeness = 0.8;
constexpr double exact_likeness = 0.99999;

/// Where one file's first samples are found in another.
struct Sighting {
  std::int64_t sample = 0;
  double likeness = 0;      ///< Their correlation.
  bool is_only_one = true;  ///< A steady tone, or silence, is found everywhere.
};

std::vector<double> centred_samples(const Signal& signal, Range samples) {
  // Of IQ, the I alone is enough to know a recording by.
  std::vector<float> values(samples.size() * signal.values_per_sample());
  signal.read_values(samples, values.data());
  for (std::int64_t n = 0; n < samples.size(); ++n) values[n] = values[n * signal.values_per_sample()];
  values.resize(samples.size());
  const double mean = std::reduce(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  std::vector<double> centred(values.size());
  std::ranges::transform(values, centred.begin(), [&](float value) { return value - mean; });
  return centred;
}

/// The correlation of `probe` with each stretch of `samples` that is as long. Silence is like silence alone.
std::vector<double> likenesses(const std::vector<double>& probe, const std::vector<double>& samples) {
  const std::size_t size = std::bit_ceil(samples.size());
  RealDft dft(static_cast<int>(size));
  const auto of_probe = dft.forward(probe);
  std::vector<std::complex<double>> product(of_probe.begin(), of_probe.end());
  std::ranges::transform(dft.forward(samples), product, product.begin(),
                         [](auto a, auto b) { return a * std::conj(b); });
  const auto sums = dft.inverse(product);

  constexpr double silence = 1e-12;
  const double probe_energy = std::inner_product(probe.begin(), probe.end(), probe.begin(), 0.0);
  std::vector<double> energy_before{0};
  for (const double sample : samples) energy_before.push_back(energy_before.back() + sample * sample);

  std::vector<double> result(samples.size() - probe.size() + 1);
  for (std::size_t lag = 0; lag < result.size(); ++lag) {
    const double energy = energy_before[lag + probe.size()] - energy_before[lag];
    if (std::min(energy, probe_energy) > silence)
      result[lag] = sums[lag] / static_cast<double>(size) / std::sqrt(energy * probe_energy);
    if (std::max(energy, probe_energy) <= silence) result[lag] = 1;
  }
  return result;
}

/// Looks for the start of `later` in `earlier`, up to `slack_s` from where their stamps put it.
Sighting look_for(const FileFacts& later, const FileFacts& earlier, double offset_s, double slack_s,
                  const std::optional<PcmFormat>& raw, const std::stop_token& stop) {
  const std::int64_t expected = std::llround(offset_s * earlier.rate_hz);
  const std::int64_t slack = std::min<std::int64_t>(std::llround(slack_s * earlier.rate_hz), 1 << 20);
  // The probe must fit into the earlier file, even if it starts as late as it may.
  const std::int64_t room = std::max(earlier.length - expected - slack, (earlier.length - expected) / 4);
  const std::int64_t probe_samples = std::min({later.length, room, std::int64_t{1} << 16});
  const Range searched = Range{expected - slack, expected + slack + probe_samples}.within({0, earlier.length});
  if (probe_samples < 1 || searched.size() < probe_samples) return {};

  try {
    const auto samples_of = [&](const FileFacts& file, Range samples) {
      return centred_samples(Signal::of(open_input(file.spec(raw), stop).recording, Channel::mix()), samples);
    };
    const std::vector<double> all = likenesses(samples_of(later, {0, probe_samples}), samples_of(earlier, searched));
    const std::int64_t best = std::ranges::max_element(all) - all.begin();
    const auto is_exact = [](double likeness) { return likeness >= exact_likeness; };
    return {searched.begin + best, all[best], std::ranges::count_if(all, is_exact) <= 1};
  } catch (const FileError&) {
    return {};  // Reading it for the timeline will tell.
  }
}

/// "take_01.wav" and "take_02.wav".
bool differ_only_in_numbers(const FileFacts& a, const FileFacts& b) {
  const auto without_digits = [](const FileFacts& file) {
    std::string name(file.name());
    std::erase_if(name, [](char c) { return c >= '0' && c <= '9'; });
    return name;
  };
  return without_digits(a) == without_digits(b);
}

class OverlapSettler {
 public:
  OverlapSettler(const std::optional<PcmFormat>& raw, std::vector<FileFacts>& left_out, const std::stop_token& stop)
      : raw_(raw), left_out_(left_out), stop_(stop) {}

  void add(FileFacts file) {
    throw_if_stopped(stop_);
    const StartTime stamp = *file.start;
    const bool is_kept =
        kept_.empty() || (stamp.seconds_since(last_stamp_) == 0 ? settle_same_stamp(file) : settle_later_stamp(file));
    if (!is_kept) return;
    last_stamp_ = stamp;
    kept_.push_back(std::move(file));
  }

  std::vector<FileFacts> take_kept() { return std::move(kept_); }

 private:
  // These two return whether the file follows the last one.
  bool settle_same_stamp(FileFacts& file) {
    FileFacts& last = kept_.back();
    if (is_same_take(file, last)) {
      file.start = last.start;
      if (file.length > last.length) std::swap(file, last);
      leave_out(std::move(file), last);
      return false;
    }

    const auto named = time_in_name(file.path);
    const auto last_named = time_in_name(last.path);
    const double named_s = named && last_named ? named->seconds_since(*last_named) : 0;
    file.start = last.start->later_by(named_s > 0 ? named_s : last.duration_s());
    return true;
  }

  bool settle_later_stamp(FileFacts& file) {
    FileFacts& last = kept_.back();
    const double offset_s = file.start->seconds_since(*last.start);
    const double overlap_s = last.duration_s() - offset_s;
    if (overlap_s <= joined_overlap_s && (overlap_s < file.duration_s() || differ_only_in_numbers(file, last)))
      return true;

    const Sighting sighting = look_for(file, last, offset_s, joined_overlap_s, raw_, stop_);
    const bool is_inside = sighting.sample + file.length <= last.length || file.duration_s() <= overlap_s;
    if (is_inside && sighting.likeness >= excerpt_likeness) {
      leave_out(std::move(file), last);
      return false;
    }
    if (sighting.likeness >= exact_likeness && sighting.is_only_one && sighting.sample > 0) {
      last.repeated_samples = last.length - sighting.sample;
    } else {
      file.warnings.push_back(fmt::format(
          "Its stamp is {:.3g} s before the end of '{}', which holds other sound, so it is shown after that.",
          overlap_s, last.name()));
    }
    return true;
  }

  bool is_same_take(const FileFacts& file, const FileFacts& other) const {
    if (file.length == other.length && fs::path(file.path).stem() == fs::path(other.path).stem()) return true;
    constexpr double encoder_delay_s = 0.1;
    return !differ_only_in_numbers(file, other) &&
           look_for(file, other, 0, encoder_delay_s, raw_, stop_).likeness >= excerpt_likeness;
  }

  void leave_out(FileFacts file, const FileFacts& original) {
    file.problem = fmt::format("'{}' was left out, since '{}' holds the same sound.", file.path, original.name());
    file.is_copy = true;
    left_out_.push_back(std::move(file));
  }

  const std::optional<PcmFormat>& raw_;
  std::vector<FileFacts>& left_out_;
  const std::stop_token& stop_;
  std::vector<FileFacts> kept_;
  StartTime last_stamp_;  ///< Of the last file that was kept, as it came.
};

}  // namespace

void settle_overlaps(std::vector<FileFacts>& files, const std::optional<PcmFormat>& raw,
                     std::vector<FileFacts>& left_out, const std::stop_token& stop) {
  if (!files.front().start) return;
  OverlapSettler settler(raw, left_out, stop);
  for (FileFacts& file : files) settler.add(std::move(file));
  files = settler.take_kept();
}

}  // namespace hopscope
