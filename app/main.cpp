#include <fmt/core.h>
#include <cstdio>
#include <filesystem>
#include <map>

#include "app/commands.hpp"
#include "app/core/console.hpp"
#include "app/core/guess.hpp"
#include "app/core/table_commands.hpp"
#include "engine/platform/file.hpp"

int main(int argc, char** argv) {
  using namespace hopscope;
  const Words words = start_program(argc, argv);
  return guarded([&] {
    const auto at_terminal = [](auto run) { return [run](const Words& words) { return run(words, terminal()); }; };
    const std::map<std::string, std::function<int(const Words&)>> commands{{"render", run_render},
                                                                           {"figure", run_figure},
                                                                           {"stft", run_stft},
                                                                           {"resynth", run_resynth},
                                                                           {"compare", run_compare},
                                                                           {"spectrum", run_spectrum},
                                                                           {"labels", run_labels},
                                                                           {"count", run_count_or_plot},
                                                                           {"review", at_terminal(run_review)},
                                                                           {"group", at_terminal(run_group)},
                                                                           {"indices", at_terminal(run_indices)},
                                                                           {"synth", run_synth},
                                                                           {"backends", run_backends},
                                                                           {"index", run_index},
                                                                           {"info", at_terminal(run_info)},
                                                                           {"measure", at_terminal(run_measure)},
                                                                           {"levels", run_levels_or_plot},
                                                                           {"track", at_terminal(run_track)},
                                                                           {"extract", at_terminal(run_extract)},
                                                                           {"find", at_terminal(run_find)},
                                                                           {"detect", at_terminal(run_detect)}};

    const bool is_command = !words.empty() && commands.contains(words.front());
    if (std::error_code missing; !is_command && !words.empty() && !std::filesystem::exists(words.front(), missing)) {
      std::vector<std::string> names;
      names.reserve(commands.size());
      for (const auto& [name, run] : commands) names.push_back(name);
      const std::string guess = guess_for(words.front(), names);
      if (!guess.empty()) throw UsageError(fmt::format("There is no command or file '{}'.{}", words.front(), guess));
    }
    const int status = is_command ? commands.at(words.front())({words.begin() + 1, words.end()}) : run_window(words);
    if (std::fflush(stdout) != 0) throw_errno("write", "standard output");
    // Listing an input's faults is what `info` is for.
    return status == 0 && terminal().has_input_failed() && words.front() != "info" ? 1 : status;
  });
}
