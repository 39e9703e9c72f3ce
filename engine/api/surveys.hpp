#pragma once

#include "engine/api/call.hpp"
#include "engine/indices/index_table.hpp"
#include "engine/survey/call_groups.hpp"

namespace hopscope::api {

/// The calls of one recording, which is opened only while they are cut out.
struct CallsOfRecording {
  std::function<std::shared_ptr<const Recording>()> open;
  FrequencyAxis axis;
  std::vector<Detection> calls;
};

/// The groups' calls count on from one recording to the next.
CallGroups group_calls(const std::vector<CallsOfRecording>& recordings, std::optional<int> count, const Call& call);

/// Rows to follow `indices_header`.
std::string acoustic_indices(const Input& input, const IndicesRequest& request, const Call& call);

}  // namespace hopscope::api
