// A 20 GB recording in the window, from the disk and not from the page cache. Run each by itself, for its memory.

#include <fcntl.h>
#include <sys/resource.h>

#include "engine/base/stopwatch.hpp"
#include "tests/benchmarks/session.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::bench {
namespace {

constexpr std::int64_t block_bytes = 20'000'000;
constexpr std::int64_t blocks = 1000;

/// 250 s of 16-bit noise at 20 MS/s, with one tone of 10 microseconds that is 30 dB stronger.
void write_recording(const std::filesystem::path& path) {
  std::vector<std::int16_t> noise(block_bytes / 2);
  std::minstd_rand random(1);
  for (std::int16_t& value : noise) value = static_cast<std::int16_t>(static_cast<int>(random() % 1001) - 500);
  std::vector<std::int16_t> with_burst = noise;
  for (int n = 0; n < 200; ++n) {
    with_burst[12'346 + 2 * n] = static_cast<std::int16_t>(12'900 * std::cos(n));
    with_burst[12'347 + 2 * n] = static_cast<std::int16_t>(12'900 * std::sin(n));
  }
  std::ofstream file(path, std::ios::binary);
  for (std::int64_t block = 0; block < blocks; ++block)
    file.write(reinterpret_cast<const char*>((block == 617 ? with_burst : noise).data()), block_bytes);
}

void drop_from_page_cache(const std::filesystem::path& path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  fdatasync(fileno(file.get()));
  posix_fadvise(fileno(file.get()), 0, 0, POSIX_FADV_DONTNEED);
}

double plain_read_ms(const std::filesystem::path& path) {
  const Stopwatch clock;
  std::vector<char> block(1 << 20);
  for (std::ifstream file(path, std::ios::binary); file.read(block.data(), std::ssize(block));) continue;
  return clock.elapsed_ms();
}

void open_long_recording(Session& session, std::vector<double>& times_ms, benchmark::UserCounters& counters) {
  const test::Scratch scratch;
  const auto path = scratch / "long_100MHz_20Msps.cs16";
  write_recording(path);
  drop_from_page_cache(path);
  counters["plain_read_ms"] = plain_read_ms(path);
  drop_from_page_cache(path);

  const PictureModel& pictures = session.context.pictures;
  const Stopwatch clock;
  session.window.opener().open({path});
  test::wait_until([&] { return session.context.state().shows_iq() && !pictures.pictures().empty(); });
  counters["first_picture_ms"] = clock.elapsed_ms();
  while (!session.window.is_settled()) session.settle();
  times_ms.push_back(clock.elapsed_ms());

  const std::vector<float> levels_db = test::Levels(pictures.pictures().front()).db;
  counters["burst_above_median_db"] = test::max_of(levels_db) - percentile({levels_db.begin(), levels_db.end()}, 50);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  counters["peak_mb"] = static_cast<double>(usage.ru_maxrss) / 1024;
  session.ready_ms.clear();
}

}  // namespace

void add_radio_benchmarks() {
  for (const bool on_gpu : {false, true})
    add_script(on_gpu ? "gpu-radio-20GB" : "cpu-radio-20GB", on_gpu, open_long_recording);
}

}  // namespace hopscope::bench
