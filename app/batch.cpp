#include "app/batch.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "engine/audio/folder.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"
#include "engine/platform/output_file.hpp"

namespace hopscope {
namespace fs = std::filesystem;
namespace {
using namespace std::string_literals;

// No path can hold a NUL.
const std::string page_mark = "\0p"s;
const std::string start_mark = "\0s"s;

/// In one pass, so that no value is taken for a placeholder.
std::string fill(std::string_view pattern, const std::map<std::string, std::string>& values) {
  std::string text;
  while (!pattern.empty()) {
    const auto found =
        std::find_if(values.begin(), values.end(), [&](const auto& value) { return pattern.starts_with(value.first); });
    text += found != values.end() ? std::string_view(found->second) : pattern.substr(0, 1);
    pattern.remove_prefix(found != values.end() ? found->first.size() : 1);
  }
  return text;
}

std::string name_for(const InputSpec& input) {
  if (input.timeline) return input.name();
  if (input.synth) return "signal";
  return input.is_file() ? input.path.stem().string() : "stdin";
}

void refuse_clashes(const std::vector<BatchItem>& items) {
  std::set<fs::path> inputs;
  for (const auto& item : items) inputs.insert(resolved_path(item.input.path));
  std::map<fs::path, const BatchItem*> outputs;
  for (const auto& item : items) {
    const auto output = item.output_for(1, 0);
    const auto [other, is_new] = outputs.try_emplace(resolved_path(output), &item);
    if (inputs.contains(other->first)) throw FileError("write", output, "it is also an input");
    if (is_new) continue;
    throw UsageError(fmt::format("'{}' and '{}' would both be written to '{}'; put {{name}}, {{ext}} or {{dir}} in -o.",
                                 other->second->input.path.string(), item.input.path.string(), output));
  }
}

}  // namespace

std::string BatchItem::output_for(std::int64_t page, double start_s) const {
  return fill(output, {{page_mark, fmt::format("{:04}", page)}, {start_mark, fmt::format("{:.12g}", start_s)}});
}

bool has_placeholders(const std::string& pattern) {
  return fill(pattern, {{"{name}", ""}, {"{ext}", ""}, {"{dir}", ""}, {"{page}", ""}, {"{start}", ""}}) != pattern;
}

Batch plan_batch(const std::vector<InputSpec>& inputs, std::string pattern, bool paged) {
  const auto is_folder = [](const InputSpec& input) {
    std::error_code missing;
    return input.is_file() && fs::is_directory(input.path, missing);
  };
  if (is_standard_output(pattern) && (paged || inputs.size() > 1 || is_folder(inputs.front())))
    throw UsageError("Standard output takes one figure; for several, give -o a pattern such as '{name}.png'.");
  if (paged && fill(pattern, {{"{page}", ""}, {"{start}", ""}}) == pattern)
    pattern.insert(pattern.rfind('.'), "-{page}");
  Batch batch;
  const auto add = [&](const InputSpec& input, const fs::path& below) {
    const auto extension = input.path.extension().string();
    batch.items.push_back({input, fill(pattern, {{"{name}", name_for(input)},
                                                 {"{ext}", extension.substr(extension.empty() ? 0 : 1)},
                                                 {"{dir}", below.empty() ? "." : below.string()},
                                                 {"{page}", page_mark},
                                                 {"{start}", start_mark}})});
  };
  for (const auto& input : inputs) {
    if (!is_folder(input)) {
      add(input, {});
      continue;
    }
    if (!has_placeholders(pattern))
      throw FileError("open", input.path.string(),
                      "it is a folder; to render all of it, put {name} in -o, or give --timeline");
    InputSpec found = input;
    for (const auto& path : recordings_in(input.path, batch.problems)) {
      found.path = path;
      add(found, path.lexically_relative(input.path).parent_path());
    }
  }
  if (!is_standard_output(pattern)) refuse_clashes(batch.items);
  return batch;
}

}  // namespace hopscope
