#pragma once

#include "engine/search/batches.hpp"

namespace hopscope {

/// Runs searches of some channels of one recording, in one read, and passes on the matches in order of time. A sound
/// that is heard in several channels is one match, on the channel where it scores best. Throws as `scan` does.
void search_channels(const Backends& backends, const std::vector<SignalSearch>& searches, const MatchListener& found,
                     const std::stop_token& stop, const Progress& progress = {});

/// The one of these channels that is loudest in a box. Throws as scan_levels does.
Channel loudest_channel(const Backends& backends, const std::shared_ptr<const Recording>& recording,
                        const std::vector<Channel>& channels, const Box& box, const std::stop_token& stop);

}  // namespace hopscope
