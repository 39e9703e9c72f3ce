#include "engine/api/surveys.hpp"

#include "engine/api/decoding.hpp"

namespace hopscope::api {

CallGroups group_calls(const std::vector<CallsOfRecording>& recordings, std::optional<int> count, const Call& call) {
  std::vector<Box> boxes;
  for (const auto& [open, axis, calls] : recordings) {
    for (const Detection& one : calls)
      boxes.push_back({one.box.start_s, one.box.end_s, axis.clamp(one.box.low_hz), axis.clamp(one.box.high_hz)});
  }
  std::vector<CutOut> cut_outs(boxes.size());
  const CutOutShape shape = CutOutShape::for_boxes(std::move(boxes));

  constexpr double share_of_reading = 0.8;
  const auto share_at = [&](std::size_t done) {
    return share_of_reading * static_cast<double>(done) / static_cast<double>(cut_outs.size());
  };
  std::size_t done = 0;
  for (const auto& [open, axis, calls] : recordings) {
    if (calls.empty()) continue;
    // Each call is a few frames, which would not repay the trip to a GPU.
    cut_out_calls(call.engine.backends_for_tiny_jobs(), open(), calls, shape,
                  std::span(cut_outs).subspan(done, calls.size()), call.stop,
                  call.progress.between(share_at(done), share_at(done + calls.size())));
    done += calls.size();
  }
  return CallGroups::of(cut_outs, count, call.stop);
}

std::string acoustic_indices(const Input& input, const IndicesRequest& request, const Call& call) {
  // The sums are the host's work on either back end, so a GPU pays only by decoding.
  return index_rows(call.backends(decoding_ms(request.signal, request.range)), input, request, call.stop,
                    call.progress);
}

}  // namespace hopscope::api
