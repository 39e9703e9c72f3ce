#pragma once

#include "app/core/command_line.hpp"

/// Each takes the words after its name, and returns the exit status or throws.
namespace hopscope {

int run_window(const Words& words);
int run_render(const Words& words);
int run_figure(const Words& words);
int run_stft(const Words& words);
int run_resynth(const Words& words);
int run_compare(const Words& words);
int run_spectrum(const Words& words);
int run_labels(const Words& words);
int run_count_or_plot(const Words& words);
int run_levels_or_plot(const Words& words);
int run_index(const Words& words);
int run_synth(const Words& words);
int run_backends(const Words& words);

}  // namespace hopscope
