#pragma once

#include "engine/search/matcher.hpp"

namespace hopscope {

/// Searches one signal within a range's time, and passes on its matches in order of time.
using SignalSearch = std::function<void(Backend& backend, const Signal& signal, const Box& range,
                                        const MatchListener& found, const Progress& progress)>;

/// Searches these channels, and passes on the matches in order of time. A sound that is heard in several channels is
/// one match, on the channel where it scores best. No match is passed on twice if the GPU fails on the way.
void search_channels(const OnBackend& on_backend, const std::shared_ptr<const Recording>& recording,
                     const std::vector<Channel>& channels, const Box& range, const SignalSearch& search,
                     const MatchListener& found, const Progress& progress = {});

/// The one of these channels that is loudest in a box. Throws as scan_levels does.
Channel loudest_channel(Backend& backend, const std::shared_ptr<const Recording>& recording,
                        const std::vector<Channel>& channels, const Box& box, const std::stop_token& stop);

}  // namespace hopscope
