#include "engine/search/review_matchers.hpp"

#include <fmt/format.h>

namespace hopscope {

std::shared_ptr<const Matcher> make_matcher(const Review& review, const Input& input, Backend& cpu,
                                            const std::stop_token& stop) {
  std::vector<Example> examples;
  for (const BoxInFile& example : review.examples) {
    const auto box = example.on(input);
    if (!box)
      throw UsageError(fmt::format("This review needs its example, which is in '{}'. Open its folder.", example.file));
    examples.push_back({Signal::of(input.recording, review.channel), *box});
  }
  const Matcher matcher(cpu, examples, {.size = Matcher::size_for(examples)}, review.matching, stop);
  return std::make_shared<const Matcher>(rounded_for_storing(matcher));
}

std::shared_ptr<const Matcher> teach_matcher(const Review& review, const Input& input,
                                             const std::vector<SharedLabel>& verdicts, Backend& cpu,
                                             const std::stop_token& stop) {
  constexpr std::size_t most_of_a_kind = 200;
  const Recording& recording = *input.recording;
  if (recording.rate_hz() != review.matcher->state().rate_hz)
    throw UsageError("This review was made at another sample rate, so it cannot learn from this recording.");

  std::vector<Match> accepted;
  std::vector<Match> rejected;
  for (auto verdict = verdicts.rbegin(); verdict != verdicts.rend(); ++verdict) {
    const Label& label = **verdict;
    std::vector<Match>& kind = label.verdict == Verdict::accepted ? accepted : rejected;
    const bool has_own_channel =
        review.channel.is_single() && label.channel >= 1 && label.channel <= recording.channels();
    if (kind.size() == most_of_a_kind) continue;
    kind.push_back({.box = label.box(recording.frequencies()),
                    .example = label.example,
                    .channel = has_own_channel ? Channel::numbered(label.channel) : review.channel});
  }

  Matcher matcher = *review.matcher;
  matcher.learn(cpu, input.recording, accepted, rejected, stop);
  return std::make_shared<const Matcher>(rounded_for_storing(matcher));
}

}  // namespace hopscope
