#include "engine/source/splice.hpp"

#include "engine/source/origin.hpp"

#include <algorithm>

namespace hopscope {
namespace {

class SplicedRecording final : public Recording {
 public:
  SplicedRecording(Signal signal, std::vector<SplicePiece> pieces, std::int64_t length)
      : Recording(signal.frequencies(), 1), signal_(std::move(signal)), pieces_(std::move(pieces)), length_(length) {}

  std::int64_t length() const override { return length_; }
  bool is_read_once() const override { return true; }
  bool is_int16() const override { return signal_.is_int16(); }

  void read(Range range, float* out) const override {
    read_pieces(range, out, [this](Range part, float* to) { signal_.read_values(part, to); });
  }
  void read_int16(Range range, std::int16_t* out) const override {
    read_pieces(range, out, [this](Range part, std::int16_t* to) { signal_.read_int16(part, to); });
  }

  double flac_share() const override { return signal_.recording->flac_share(); }
  bool list_parts(SampleRange samples, std::vector<Origin>& parts) const override {
    visit_pieces(samples, [&](SampleRange place, Range source) {
      parts.push_back({place, signal_.recording, source.begin, signal_.channel});
    });
    return true;
  }

 private:
  /// Calls visit(place, source) for as much of each piece as lies in the range and in the signal.
  template <class Visit>
  void visit_pieces(Range range, Visit visit) const {
    const auto is_before = [&](const SplicePiece& piece) { return piece.at + piece.source.size() <= range.begin; };
    for (auto piece = std::ranges::partition_point(pieces_, is_before); piece != pieces_.end() && piece->at < range.end;
         ++piece) {
      const std::int64_t shift = piece->source.begin - piece->at;
      const Range source = piece->source.within({0, signal_.length}).within({range.begin + shift, range.end + shift});
      if (!source.empty()) visit(SampleRange(source.begin - shift, source.end - shift), source);
    }
  }

  template <class Sample, class Read>
  void read_pieces(Range range, Sample* out, Read read_signal) const {
    Sample* done = out;
    visit_pieces(range, [&](SampleRange place, Range source) {
      Sample* const to = out + (place.begin - range.begin) * frame_values();
      std::fill(done, to, Sample{0});
      read_signal(source, to);
      done = to + source.size() * frame_values();
    });
    std::fill(done, out + range.size() * frame_values(), Sample{0});
  }

  Signal signal_;
  std::vector<SplicePiece> pieces_;
  std::int64_t length_;
};

}  // namespace

Signal splice(const Signal& signal, std::vector<SplicePiece> pieces, std::int64_t length) {
  return Signal::of(std::make_shared<SplicedRecording>(signal, std::move(pieces), length));
}

}  // namespace hopscope
