#include "engine/source/origin.hpp"

namespace hopscope {
namespace {

void follow(const Origin& outer, std::vector<Origin>& found) {
  if (outer.samples.empty()) return;
  std::vector<Origin> parts;
  if (!outer.source || !outer.source->list_parts(outer.in_source(), parts)) return found.push_back(outer);

  const std::int64_t shift = outer.samples.begin - outer.first;
  for (Origin& part : parts) {
    part.samples = {part.samples.begin + shift, part.samples.end + shift};
    if (!part.channel) part.channel = outer.channel;
    part.gain *= outer.gain;
    follow(part, found);
  }
}

}  // namespace

std::vector<Origin> origins_of(const Signal& signal, SampleRange samples) {
  samples = samples.within({0, signal.length});
  std::vector<Origin> found;
  follow({samples, signal.recording, samples.begin, signal.channel}, found);
  return found;
}

}  // namespace hopscope
