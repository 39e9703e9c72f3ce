#include "python/engines.hpp"

#include <list>
#include <map>

#include "engine/base/errors.hpp"

namespace hopscope::python {
namespace {

class Engines {
 public:
  Engines(std::filesystem::path folder, bool is_cut_off) : folder_(std::move(folder)), is_cut_off_(is_cut_off) {}

  Engines* for_child() const { return new Engines(folder_, is_cut_off_ || has_tried_cuda_); }

  std::shared_ptr<Engine> engine(BackendChoice choice) {
    const std::scoped_lock lock(mutex_);
    std::shared_ptr<Engine>& engine = engines_[choice];
    if (!engine) engine = std::make_shared<Engine>(choice, [this] { return own_gpu(); });
    return engine;
  }

  std::shared_ptr<Backend> on(CallerStream stream) {
    constexpr std::size_t most_streams = 32;
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(of_streams_, stream, &OfStream::first);
    if (found != of_streams_.end()) {
      of_streams_.splice(of_streams_.begin(), of_streams_, found);
    } else {
      of_streams_.emplace_front(stream, load({.caller_stream = stream}));
      if (of_streams_.size() > most_streams) of_streams_.pop_back();
    }
    return of_streams_.front().second;
  }

 private:
  using OfStream = std::pair<CallerStream, std::shared_ptr<Backend>>;

  std::shared_ptr<Backend> load(const CudaOptions& options) {
    if (is_cut_off_) throw BackendError("CUDA was in use when this process was forked; start workers with 'spawn'");
    has_tried_cuda_ = true;
    return load_cuda_backend(options, folder_);
  }

  std::shared_ptr<Backend> own_gpu() {
    const std::scoped_lock lock(loading_);
    if (!own_gpu_) own_gpu_ = load({});
    return own_gpu_;
  }

  const std::filesystem::path folder_;
  const bool is_cut_off_;
  std::atomic<bool> has_tried_cuda_ = false;
  std::mutex mutex_;  ///< Guards the two below.
  std::map<BackendChoice, std::shared_ptr<Engine>> engines_;
  std::list<OfStream> of_streams_;  ///< The latest first.
  std::mutex loading_;
  std::shared_ptr<Backend> own_gpu_;
};

/// Never deleted. At exit, other threads may still be at work and CUDA may have gone. After a fork, its locks may be
/// held by threads that no longer exist.
Engines* engines = nullptr;

}  // namespace

void set_package_folder(const std::filesystem::path& folder) {
  if (engines == nullptr) engines = new Engines(folder, false);
}

std::shared_ptr<Engine> shared_engine(BackendChoice choice) { return engines->engine(choice); }

std::shared_ptr<Backend> backend_on(CallerStream stream) { return engines->on(stream); }

void start_afresh() { engines = engines->for_child(); }

}  // namespace hopscope::python
