#include "engine/render/frame_runs.hpp"

#include <algorithm>
#include <map>

#include "engine/audio/splice.hpp"
#include "engine/base/parallel.hpp"
#include "engine/render/layers.hpp"

namespace hopscope {
namespace {

/// Calls `take` for each length of run, with the numbers of those runs and a buffer of their columns.
template <class Take>
void analyse_by_length(Backend& backend, const Signal& signal, const Analysis& analysis,
                       const std::vector<FrameRun>& runs, const std::stop_token& stop, Take take) {
  std::map<std::int64_t, std::vector<std::size_t>> by_length;
  for (std::size_t index = 0; index < runs.size(); ++index) by_length[runs[index].frames].push_back(index);

  for (const auto& [frames, members] : by_length) {
    const std::int64_t hop = frames == 1 ? analysis.size : analysis.nominal_hop();
    const std::int64_t piece_samples = (frames - 1) * hop + analysis.size;
    const std::int64_t pitch_frames = ceil_div(piece_samples, hop);
    std::vector<SplicePiece> pieces;
    for (const std::size_t index : members) {
      const FrameRun& run = runs[index];
      const Range source = run.heard.within({run.first_sample, run.first_sample + piece_samples});
      const std::int64_t place = std::ssize(pieces) * pitch_frames * hop;
      pieces.push_back({source, place + std::min(piece_samples, source.begin - run.first_sample)});
    }

    Analysis uncentred = analysis;
    uncentred.centered = false;
    ColumnJob job =
        frame_job(splice(signal, std::move(pieces), std::ssize(members) * pitch_frames * hop), uncentred, hop, stop);
    job.grid = {
        .step = static_cast<double>(pitch_frames), .frames_per_column = frames, .frame_count = job.frames.count};

    const auto buffer = backend.allocate(members.size() * analysis.bins(), Backend::Contents::undefined);
    backend.analyse(job, {0, std::ssize(members)}, *buffer, 0, stop);
    take(members, *buffer);
  }
}

}  // namespace

std::vector<float> pool_runs(Backend& backend, const Signal& signal, const Analysis& analysis,
                             const std::vector<FrameRun>& runs, const std::stop_token& stop) {
  const std::size_t bins = analysis.bins();
  std::vector<float> columns(runs.size() * bins);
  analyse_by_length(
      backend, signal, analysis, runs, stop, [&](const std::vector<std::size_t>& members, const Buffer& buffer) {
        // Neighbours are fetched together, since each fetch from a GPU is a wait.
        for (std::size_t first = 0, end = 0; first < members.size(); first = end) {
          while (end < members.size() && members[end] - members[first] == end - first) ++end;
          buffer.read(first * bins, std::span(columns).subspan(members[first] * bins, (end - first) * bins));
        }
      });
  return columns;
}

void visit_pooled_runs(Backend& backend, const Signal& signal, const Analysis& analysis,
                       const std::vector<FrameRun>& runs, const RunVisitor& visit, const std::stop_token& stop) {
  const std::size_t bins = analysis.bins();
  analyse_by_length(
      backend, signal, analysis, runs, stop, [&](const std::vector<std::size_t>& members, const Buffer& buffer) {
        std::vector<float> fetched(buffer.host_data() == nullptr ? members.size() * bins : 0);
        if (!fetched.empty()) buffer.read(0, fetched);
        const float* const columns = fetched.empty() ? buffer.host_data() : fetched.data();
        parallel_for(std::ssize(members),
                     [&](std::int64_t index, int /*worker*/) { visit(members[index], columns + index * bins); });
      });
}

}  // namespace hopscope
