#pragma once

#include "engine/survey/cut_outs.hpp"

namespace hopscope {

/// A cut-out's principal components, the strongest first. A distance is a root mean square difference in dB.
using CallPoint = std::array<float, 16>;

/// With the components that those of the sample have. Throws Cancelled.
std::vector<CallPoint> principal_components(std::span<const CutOut> cut_outs, std::span<const int> sample,
                                            const std::stop_token& stop);

/// For each point, which of the others is nearest. Throws Cancelled.
std::vector<int> nearest_among(std::span<const CallPoint> points, std::span<const CallPoint> others,
                               const std::stop_token& stop);

}  // namespace hopscope
