#include "app/core/caller.hpp"

#include <fmt/core.h>

#include "engine/audio/radio/radio.hpp"
#include "engine/opening/opening.hpp"
#include "engine/timeline/grouping.hpp"

namespace hopscope {

void Caller::warn_of_each(const Warnings& sentences) {
  for (const std::string& sentence : sentences) warn(sentence);
}

Input Caller::open(const InputSpec& spec, const std::stop_token& stop) {
  Input input = open_any(spec, notes_, stop);
  const Timeline* timeline = timeline_of(input);
  if (timeline != nullptr && timeline->others().group_names.size() > 1 && spec.timeline.value().pick.empty()) {
    const std::vector<std::string>& names = timeline->others().group_names;
    const bool lacks_zones =
        std::ranges::any_of(names, [](const std::string& name) { return name.ends_with(without_zone_words); });
    throw UsageError(fmt::format("These files make several timelines; choose one with --pick NUMBER{}. {}.",
                                 lacks_zones ? ", or give the zone of those that state none with --utc-offset" : "",
                                 numbered_list(names)));
  }
  warn_of(input);
  return input;
}

void Caller::warn_of(const Input& input) {
  const auto warn_of_file = [this, lead = input.spec.timeline ? "" : fmt::format("'{}': ", input.spec.path.string())](
                                const std::string& sentence) { warn(lead + sentence); };
  std::ranges::for_each(input.info.warnings, warn_of_file);
  if (!input.failures.empty()) note_failed_input();

  // A timeline goes on without a file that it can no longer read.
  const auto on_fault = [this, warn_of_file,
                         is_timeline = input.spec.timeline.has_value()](const std::string& sentence) {
    if (is_timeline && sentence.starts_with("Cannot")) note_failed_input();
    warn_of_file(sentence);
  };
  input.recording->faults().listen(on_fault);
  if (const auto unscaled = input.recording->unscaled()) unscaled->faults().listen(on_fault);
}

void Caller::warn_of_gpu(const Engine& engine) {
  if (engine.gpu_state() == Engine::GpuState::failed)
    warn(fmt::format("The GPU failed, so the CPU took over: {}.", engine.gpu_problem()));
}

std::string advice_for(const FileError& error) {
  const auto with = [&](const char* verb, const char* remedy) {
    return std::string(FileError(verb, error.file(), error.cause() + remedy).what());
  };
  switch (error.fault()) {
    case FileFault::unknown_columns:
      return with("read", "; name the columns in order, as in --columns start_s,end_s,label");
    case FileFault::other_recording:
      return with("use", "; if that is the same recording, give its earlier name with --recording");
    case FileFault::unknown_rate:
      return with("open", dynamic_cast<const radio::UnknownRate*>(&error) != nullptr
                              ? "; give the samples per second with --rate"
                              : "; give the rows per second with --rate");
    case FileFault::doubtful_iq: return with("open", "; give --iq if they are, and --no-iq if they are sound");
    case FileFault::headerless:
      return with("open", "; for headerless samples give --raw-format, --rate and --channels");
    default: return error.what();
  }
}

}  // namespace hopscope
