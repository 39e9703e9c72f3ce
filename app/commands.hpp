#pragma once

#include <string>
#include <vector>

/// Each takes the words after its name, and returns the exit status or throws.
namespace hopscope {

using Words = std::vector<std::string>;

int run_window(const Words& words);
int run_render(const Words& words);
int run_figure(const Words& words);
int run_stft(const Words& words);
int run_resynth(const Words& words);
int run_compare(const Words& words);
int run_spectrum(const Words& words);
int run_info(const Words& words);
int run_measure(const Words& words);
int run_levels(const Words& words);
int run_find(const Words& words);
int run_detect(const Words& words);
int run_track(const Words& words);
int run_labels(const Words& words);
int run_index(const Words& words);
int run_synth(const Words& words);
int run_backends(const Words& words);

}  // namespace hopscope
