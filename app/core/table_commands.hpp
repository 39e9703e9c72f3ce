#pragma once

#include "app/core/command_line.hpp"

/// The commands that Python runs too. Each takes the words after its name, and returns the exit status or throws.
namespace hopscope {

int run_info(const Words& words, Caller& caller);
int run_measure(const Words& words, Caller& caller);

int run_indices(const Words& words, Caller& caller);
int run_find(const Words& words, Caller& caller);
int run_detect(const Words& words, Caller& caller);
int run_extract(const Words& words, Caller& caller);
int run_review(const Words& words, Caller& caller);
int run_group(const Words& words, Caller& caller);
int run_track(const Words& words, Caller& caller);

}  // namespace hopscope
