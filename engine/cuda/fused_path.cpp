#include <bit>

#include "engine/cuda/fft_path.hpp"
#include "engine/cuda/share_dealer.hpp"

namespace hopscope::cuda {
namespace {

bool has_kernels(int fft_size) {
  return fft_size >= smallest_fused_size && fft_size <= largest_fused_size &&
         std::has_single_bit(static_cast<unsigned>(fft_size));
}

class FusedPath final : public FftPath {
 public:
  explicit FusedPath(const Stream& stream) : stream_(stream) {}

  bool takes(const ColumnJob& job) override {
    const int size = job.tapers->fft_size;
    if (job.kind != ColumnKind::pooled) return has_kernels(size) && fused_frame_teams(size) > 0;
    if (!has_kernels(size)) return job.tapers->count == 1 && cluster_pool_teams(size) > 0;
    if (job.reassignment) return fused_reassign_teams(size) > 0;
    return fused_pool_teams(size, pool_kernel_for(size, job.frames.hop, job.tapers->count, job.grid)) > 0;
  }

  std::vector<float> arrange(const Tapers& tapers) const override {
    return arranged(tapers, tapers.fft_size, [&](int n) { return fused_taper_index(tapers.fft_size, n); });
  }

  int chunk_bins(int fft_size) const override { return fused_chunk_bins(fft_size); }

  void pool(const FrameSource& source, const Tile& tile, const PoolTarget& target) override {
    if (is_one_frame(target.kind)) {
      const int teams = fused_frame_teams(source.fft_size);
      return fused_frames(source, tile, dealer_.deal(tile, teams, 1, target), target, stream_);
    }
    if (const int clusters = cluster_pool_teams(source.fft_size); clusters > 0)
      return cluster_pool(source, tile, dealer_.deal(tile, clusters, 1, target), target, stream_);

    const PoolKernel kernel = pool_kernel_for(source.fft_size, source.frames.hop, source.taper_count, tile.grid);
    const Shares shares = dealer_.deal(tile, fused_pool_teams(source.fft_size, kernel), 1, target);
    fused_pool(kernel, source, tile, shares, target, stream_);
  }

  bool pool_pair(const SourcePair& sources, const Tile& tile, const PoolTarget& target) override {
    return fused_pair(sources, tile, target, stream_);
  }

  void reassign(const FrameSource& source, FrameRange frames, const CellTarget& target) override {
    fused_reassign(source, frames, target, stream_);
  }

  bool prepare(int fft_size) override {
    if (!has_kernels(fft_size)) return cluster_pool_teams(fft_size) > 0;
    return fused_pool_teams(fft_size, PoolKernel::any_hop) > 0 && fused_pool_teams(fft_size, PoolKernel::sliding) > 0;
  }

 private:
  const Stream& stream_;
  ShareDealer dealer_;
};

}  // namespace

std::unique_ptr<FftPath> make_fused_path(const Stream& stream) { return std::make_unique<FusedPath>(stream); }

}  // namespace hopscope::cuda
