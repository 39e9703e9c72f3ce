// FLAC on a real GPU. The host's samples are libFLAC's, and the GPU must give the same to the bit.

#include <gmock/gmock.h>

#include <random>

#include "engine/cpu/cpu_backend.hpp"
#include "engine/levels/band_levels.hpp"
#include "engine/opening/opening.hpp"
#include "engine/picture/layers.hpp"
#include "engine/settings/notes.hpp"
#include "engine/source/placed_recording.hpp"
#include "engine/source/splice.hpp"
#include "tests/engine/timeline/folder_test.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/flac.hpp"

namespace hopscope::test {
namespace {

/// Counts the samples that the host decodes, since the host's taking over would otherwise hide any fault.
class WatchedFlac final : public Recording {
 public:
  explicit WatchedFlac(std::shared_ptr<const Recording> file)
      : Recording(file->rate_hz(), file->channels()), file_(std::move(file)) {}

  std::int64_t length() const override { return file_->length(); }
  const FlacStream* flac() const override { return file_->flac(); }
  void read(Range range, float* out) const override {
    frames_on_host += range.size();
    file_->read(range, out);
  }

  mutable std::atomic<std::int64_t> frames_on_host = 0;

 private:
  std::shared_ptr<const Recording> file_;
};

class GpuFlac : public testing::Test, public Folder {
 protected:
  void SetUp() override { gpu = gpu_or_skip(); }

  std::shared_ptr<const Recording> open_bytes(const std::string& bytes) {
    return open_input({scratch.write(fmt::format("{}.flac", ++files_), bytes)}).recording;
  }
  std::shared_ptr<WatchedFlac> watched(const FlacRecipe& recipe, std::int64_t frames) {
    return std::make_shared<WatchedFlac>(open_bytes(flac_bytes(recipe, varied_pcm(recipe, frames))));
  }
  static std::vector<float> loaded(Backend& backend, const Signal& signal, SampleRange samples) {
    std::vector<float> floats(samples.size(), NAN);
    const auto buffer = backend.allocate(floats.size(), Buffer::Contents::undefined);
    buffer->write(0, floats);
    backend.load(signal, samples, *buffer, {});
    buffer->read(0, floats);
    return floats;
  }
  /// On a helper, which has one feeder, and then with many.
  std::vector<float> on_gpu(const Signal& signal, SampleRange samples) {
    std::vector<float> floats = loaded(*gpu->borrow_helper({}), signal, samples);
    EXPECT_TRUE(loaded(*gpu, signal, samples) == floats);
    return floats;
  }
  std::vector<float> on_gpu(const Signal& signal) { return on_gpu(signal, {0, signal.length}); }

  /// Three files that join; and after a gap another, a WAV and a damaged one. Each has its own gain.
  Input mixed_timeline(const FlacRecipe& recipe) {
    constexpr int file_s = 10;
    const std::int64_t frames = std::int64_t{file_s} * recipe.rate_hz;
    for (const int place : {0, 1, 2, 4, 5, 6}) {
      std::filesystem::path name = timed_name("A", place * file_s);
      std::string bytes = place == 5 ? wav16(noise(frames * recipe.channels), recipe.rate_hz, recipe.channels)
                                     : flac_bytes(recipe, varied_pcm(recipe, frames, place));
      if (place == 6) bytes[bytes.size() * 3 / 10] ^= 1;
      files.write(name.replace_extension(place == 5 ? "wav" : "flac"), bytes);
      files.write(notes_path(name), fmt::format(R"({{"version": 1, "options": {{"calibration": "{}"}}}})", 94 + place));
    }
    return open();
  }

  Scratch scratch;
  std::shared_ptr<Backend> gpu;

 private:
  int files_ = 0;
};

TEST_F(GpuFlac, EveryLevelDepthAndChannelCountGivesLibFlacsSamplesAndTheMd5) {
  for (int round = 0; round < 27; ++round) {
    const FlacRecipe recipe{.channels = std::array{2, 1, 2, 3, 2, 8, 2}.at(round % 7),
                            .bits = std::array{16, 24, 8, 12, 20}.at(round % 5),
                            .level = round % 9};
    const std::string file = flac_bytes(recipe, varied_pcm(recipe, 81'001 + round));
    const auto plain = open_bytes(file);
    const auto recording = std::make_shared<WatchedFlac>(plain);

    std::vector<std::int32_t> pcm(plain->length() * recipe.channels);
    for (int channel = 0; channel < recipe.channels; ++channel) {
      const std::vector<float> floats = on_gpu(Signal::of(recording, Channel::numbered(channel + 1)));
      ASSERT_TRUE(floats == samples_of(Signal::of(plain, Channel::numbered(channel + 1)))) << round;
      for (std::size_t frame = 0; frame < floats.size(); ++frame)
        pcm[frame * recipe.channels + channel] = static_cast<std::int32_t>(std::ldexp(floats[frame], recipe.bits - 1));
    }
    EXPECT_EQ(stated_md5(flac_bytes({recipe.channels, recipe.bits, 0}, pcm)), stated_md5(file)) << round;
    for (const Channel made : {Channel::mix(), recipe.channels > 1 ? Channel::side() : Channel()})
      EXPECT_TRUE(on_gpu(Signal::of(recording, made)) == samples_of(Signal::of(plain, made))) << round;
    EXPECT_EQ(recording->frames_on_host, 0) << round;
  }
}

TEST_F(GpuFlac, AFileLongerThanTheStoreReadsExactlyInPartsSplicesAndAroundGaps) {
  const auto recording = watched({.channels = 4, .level = 1}, 5'000'000);
  const Signal signal = Signal::of(recording, Channel::numbered(3));
  const std::vector<float> whole = on_gpu(signal);
  const std::vector<float> middle = on_gpu(signal, {1'234'567, 1'400'000});
  EXPECT_LT(recording->frames_on_host, 50'000);
  ASSERT_TRUE(whole == samples_of(signal));
  EXPECT_TRUE(std::equal(middle.begin(), middle.end(), whole.begin() + 1'234'567));

  std::mt19937 random(4);
  std::vector<SplicePiece> pieces;
  std::int64_t length = 0;
  for (std::int64_t first = -500; first < signal.length; first += static_cast<std::int64_t>(random() % 150'000)) {
    pieces.push_back({{first, first + static_cast<std::int64_t>(random() % 90'000)}, length});
    length += pieces.back().source.size() + static_cast<std::int64_t>(random() % 700);
  }
  SamplePlacement placement;
  placement.add_break({300'000, 310'000}, 77'777);
  const Signal placed = Signal::of(std::make_shared<PlacedRecording>(recording, 480'000, placement), Channel::side());
  for (const Signal& made : {splice(signal, pieces, length), placed, splice(placed, pieces, length)})
    EXPECT_TRUE(on_gpu(made) == samples_of(made));
}

TEST_F(GpuFlac, UnusualFilesAreReadOnTheHost) {
  for (const FlacRecipe& recipe :
       {FlacRecipe{.bits = 24, .level = 8, .most_order = 32}, FlacRecipe{.packet_frames = 1001}}) {
    const auto recording = watched(recipe, 90'000);
    const std::vector<float> floats = on_gpu(Signal::of(recording));
    EXPECT_GT(recording->frames_on_host, 0);
    EXPECT_TRUE(floats == samples_of(Signal::of(recording)));
  }
}

TEST_F(GpuFlac, DamageGivesTheSameSamplesAndGapsAsOnTheHost) {
  const FlacRecipe recipe{.channels = 2};
  const std::string clean = flac_bytes(recipe, varied_pcm(recipe, 90'000));
  std::mt19937 random(5);
  int with_gaps = 0;
  for (int round = 0; round < 100; ++round) {
    std::string bytes = clean;
    const std::size_t place = 10'000 + random() % (bytes.size() - 40'000);
    const std::size_t count = 1 + random() % 9000;
    switch (round % 4) {
      case 0: bytes[place] = static_cast<char>(~bytes[place]); break;
      case 1: bytes.erase(place, count); break;
      case 2: bytes.replace(place, count, count, round % 8 == 2 ? '\0' : '\xFF'); break;
      default: bytes.replace(place, count, clean, random() % (clean.size() - count), count);
    }
    const Signal for_gpu = Signal::of(open_bytes(bytes));
    const Signal for_host = Signal::of(open_bytes(bytes));
    ASSERT_TRUE(on_gpu(for_gpu) == samples_of(for_host)) << round;
    ASSERT_EQ(for_gpu.recording->gaps()->all(), for_host.recording->gaps()->all()) << round;
    with_gaps += for_gpu.recording->flac() != nullptr && !for_gpu.recording->gaps()->empty() ? 1 : 0;
  }
  EXPECT_GT(with_gaps, 60);
}

/// With right checksums, so that the kernel goes on into the subframes.
TEST_F(GpuFlac, NonsenseWithRightChecksumsLeavesTheGpuWorking) {
  const FlacRecipe recipe{.channels = 2, .packet_frames = 256};
  const std::string clean = flac_bytes(recipe, varied_pcm(recipe, 90'000));
  std::mt19937 random(6);
  for (int round = 0; round < 40; ++round) {
    std::string bytes = clean;
    for (int change = 0; change < (round % 2 == 0 ? 1 : 400); ++change) {
      // Adding the checksum's polynomial changes no checksum.
      const std::size_t place = 9000 + random() % (bytes.size() - 20'000);
      const std::uint32_t polynomial = 0x18005U << random() % 8;
      for (int byte = 0; byte < 3; ++byte)
        bytes[place + byte] = static_cast<char>(bytes[place + byte] ^ polynomial >> 8 * (2 - byte));
    }
    ASSERT_TRUE(on_gpu(Signal::of(open_bytes(bytes))) == samples_of(Signal::of(open_bytes(bytes)))) << round;
  }
}

TEST_F(GpuFlac, ATimelineWithGainsGapsAWavAndALostFileReadsAsOnTheHost) {
  const FlacRecipe recipe{.channels = 2, .rate_hz = 16000};
  const Input for_gpu = mixed_timeline(recipe);
  const Input for_host = open();
  ASSERT_EQ(timeline_of(for_gpu)->segments().size(), 6);
  ASSERT_LT(timeline_of(for_gpu)->segments()[0].gain, 0.6);
  std::filesystem::remove(timeline_of(for_gpu)->segments()[2].file.path);
  for (const Channel channel : {Channel::numbered(2), Channel::mix()})
    EXPECT_TRUE(on_gpu(Signal::of(for_gpu.recording, channel)) == samples_of(Signal::of(for_host.recording, channel)));
  EXPECT_EQ(for_gpu.recording->gaps()->all(), for_host.recording->gaps()->all());
  EXPECT_EQ(for_gpu.recording->gaps()->all().size(), 2);
}

TEST_F(GpuFlac, SummariesAndLevelsOfATimelineAreThoseOfTheCpu) {
  const FlacRecipe recipe{.channels = 2, .bits = 24};
  const auto picture_on = [&](const std::shared_ptr<Backend>& backend) {
    const Input input = mixed_timeline(recipe);  // New files, and so nothing from the cache.
    PictureRequest request =
        whole(Signal::of(input.recording, Channel::numbered(2)), {.size = 256, .hop = 64}, 100, 129);
    request.summaries = input.summaries;
    EXPECT_TRUE(is_summarised(request));
    return Levels(Renderer().render(backend, request));
  };
  EXPECT_LT(amplitude_error(picture_on(gpu), picture_on(make_cpu_backend())), 3e-3);  // Summaries keep 0.01 dB.

  for (const BandSet bands : {BandSet::broadband, BandSet::octave}) {
    for (const double every_s : {0.0, 1.0, 20.0}) {
      const auto levels_on = [&](const std::shared_ptr<Backend>& backend) {
        const Signal signal = Signal::of(open().recording, Channel::numbered(2));
        LevelsRequest request{
            .signal = signal, .box = {0, signal.duration_s(), 0, 24000}, .band_set = bands, .every_s = every_s};
        request.use_usual_frames();
        std::vector<float> levels_db;
        scan_levels(backend, request, [&](const IntervalLevels& interval) {
          levels_db.insert(levels_db.end(), interval.mean_db.begin(), interval.mean_db.end());
        });
        return levels_db;
      };
      EXPECT_THAT(levels_on(gpu), testing::Pointwise(testing::FloatNear(0.01), levels_on(make_cpu_backend())))
          << every_s;
    }
  }
}

}  // namespace
}  // namespace hopscope::test
