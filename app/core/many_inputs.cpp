#include "app/core/many_inputs.hpp"

#include <fmt/core.h>

#include "app/core/options.hpp"
#include "engine/audio/folder.hpp"
#include "engine/platform/file_stamp.hpp"
#include "engine/platform/output_file.hpp"
#include "engine/platform/paths.hpp"
#include "engine/threads/parallel.hpp"

namespace hopscope {
namespace fs = std::filesystem;

ManyInputs::ManyInputs(const CommandLine& line, const std::stop_token& stop) : caller_(line.caller()), stop_(stop) {
  const std::vector<InputSpec> given =
      line.operands().size() > 1 ? read_inputs(line) : std::vector{read_one_input(line)};
  Warnings problems;
  for (InputSpec spec : given) {
    if (std::error_code missing; !spec.is_file() || !fs::is_directory(spec.path, missing)) {
      specs_.push_back(spec);
      continue;
    }
    had_folder_ = true;
    for (const fs::path& path : recordings_in(spec.path, problems, stop)) {
      spec.path = path;
      specs_.push_back(spec);
    }
  }
  if (specs_.empty()) throw FileError(problems.at(0));
  for (const std::string& problem : problems) caller_.report_error(problem);
  has_problems_ = !problems.empty();
}

double ManyInputs::like_calls() const {
  return std::max(1.0, static_cast<double>(size()) * available_threads() / core_count());
}

void ManyInputs::refuse_replacing(const fs::path& output) const {
  if (!FileStamp::of(output).exists) return;
  for (const InputSpec& spec : specs_) {
    for (const fs::path& path : spec.timeline ? spec.timeline->paths : std::vector{spec.path})
      hopscope::refuse_overwriting(path, output);
  }
}

void ManyInputs::refuse_overwriting(const fs::path& output) const {
  refuse_replacing(output);
  if (FileStamp::of(output).exists && has_recording_name(path_text(output)))
    throw FileError("write", output.string(), "it is a recording");
}

int ManyInputs::run(const Work& work) const {
  const Progress whole = caller_.progress();
  if (size() == 1 && !had_folder_) {
    work(caller_.open(specs_.front(), stop_), whole)();
    whole.report(1);
    return 0;
  }

  // A long file has all cores to itself, and may write as it goes.
  const auto is_short = [&](std::size_t index) {
    constexpr std::int64_t long_bytes = 16 << 20;
    return index < size() && FileStamp::of(specs_[index].path).size_bytes < long_bytes;
  };
  std::atomic<bool> has_failed = has_problems_;
  for (std::size_t first = 0, end = 0; first < size(); first = end) {
    for (++end; is_short(first) && is_short(end) && std::cmp_less(end - first, 16 * core_count());) ++end;
    std::vector<Finish> finishes(end - first);
    parallel_for(std::ssize(finishes), [&](std::int64_t task, int /*worker*/) {
      const InputSpec& spec = specs_[first + task];
      try {
        finishes[task] = work(caller_.open(spec, stop_), end - first == 1 ? whole.step(first, size()) : Progress());
        return;
      } catch (const UsageError& error) {
        caller_.report_error(fmt::format("'{}': {}", spec.path.string(), error.what()));
      } catch (const FileError& error) {
        caller_.report_error(advice_for(error));
      }
      has_failed = true;
    });
    for (const Finish& finish : finishes) {
      if (finish) finish();
    }
    whole.report(static_cast<double>(end) / static_cast<double>(size()));
  }
  return has_failed ? 1 : 0;
}

}  // namespace hopscope
