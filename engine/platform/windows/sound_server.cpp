// Windows has no sound server to ask, and Qt passes on all that its devices tell.

#include "engine/platform/sound_server.hpp"

namespace hopscope {

std::optional<PulseSource> PulseSource::ask(const std::string& /*name*/) { return std::nullopt; }

struct RateHold::Stream {};
RateHold::RateHold(const std::string& /*source_name*/, int /*rate_hz*/) {}
RateHold::~RateHold() = default;
void RateHold::drain() {}

}  // namespace hopscope
