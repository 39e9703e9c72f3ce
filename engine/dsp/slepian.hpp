#pragma once

#include <stop_token>
#include <vector>

namespace hopscope {

/// The first `count` discrete prolate spheroidal sequences with time-bandwidth product `nw`, each of unit energy.
/// They equal scipy.signal.windows.dpss(size, nw, count) up to sign. Throws Cancelled.
std::vector<std::vector<double>> slepian_tapers(int size, double nw, int count, const std::stop_token& stop = {});

}  // namespace hopscope
