#include "engine/cross/frame_pair.hpp"

#include "engine/scan/stretches.hpp"

namespace hopscope {
namespace {

SharedGaps gaps_of_both(const Recording& a, const Recording& b, SampleRange samples) {
  if (&a == &b) return a.gaps();
  std::vector<Range> both;
  for (const SharedGaps& gaps : {a.gaps(), b.gaps()})
    std::ranges::copy(gaps->within(samples), std::back_inserter(both));
  return std::make_shared<const Gaps>(std::move(both));
}

}  // namespace

std::shared_ptr<Buffer> FramePair::sums(ColumnRange columns, const FrameReader& reader) const {
  Backend& backend = reader.backend();
  const FrameRange all = a.grid.frames(columns);
  ColumnJob of_a = a.as_complex();
  ColumnJob of_b = b.value_or(a).as_complex();
  of_a.gaps = of_b.gaps = gaps_of_both(*of_a.signal.recording, *of_b.signal.recording, a.frames.samples(all));
  CrossJob job{.grid = a.grid, .columns = columns, .frame_floats = of_a.values, .bins = bins, .keeps_loudest = !b};
  auto sums = backend.allocate(columns.size() * job.column_floats(), Buffer::Contents::zeros);
  if (all.empty()) return sums;

  // A CPU's batch stays in its cache, and a GPU's repays the launches.
  const std::int64_t batch_floats = backend.is_gpu() ? 1 << 24 : 1 << 18;
  const std::int64_t batch_frames = std::min(all.size(), std::max<std::int64_t>(16, batch_floats / of_a.values));
  const auto spectra_a = backend.allocate(batch_frames * of_a.values, Buffer::Contents::undefined);
  const auto spectra_b = b ? backend.allocate(batch_frames * of_a.values, Buffer::Contents::undefined) : spectra_a;
  for (const FrameRange run : counted_frames(of_a, all)) {
    for (auto first = run.begin; first < run.end; first += batch_frames) {
      job.frames = run.within({first, first + batch_frames});
      for (const auto& [one, spectra] : {std::pair{&of_a, spectra_a.get()}, {&of_b, spectra_b.get()}}) {
        ColumnJob between_gaps = *one;
        between_gaps.gaps = nullptr;
        reader.quiet().write_columns(between_gaps, {job.frames.begin, job.frames.end}, *spectra, 0);
        if (!b) break;
      }
      backend.kernels<CrossKernels>().add(job, *spectra_a, *spectra_b, *sums);
    }
  }
  return sums;
}

}  // namespace hopscope
