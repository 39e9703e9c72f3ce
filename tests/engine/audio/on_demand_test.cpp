// Recordings that open without being read through.

#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "engine/audio/decoders/flac_recording.hpp"
#include "engine/audio/input.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/threads/parallel.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/flac.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {
using testing::ElementsAre;
using testing::HasSubstr;

class OnDemand : public testing::Test {
 protected:
  /// Values that 16 bits hold exactly. Silence and noise take turns, so that bytes say little about time.
  static std::vector<float> uneven_samples(std::int64_t count) {
    std::mt19937 random(3);
    std::vector<float> samples(count);
    for (std::int64_t index = 0; index < count; ++index) {
      if (index / 170'000 % 3 != 1)
        samples[index] = static_cast<float>(static_cast<int>(random() % 60000) - 30000) / 32768;
    }
    return samples;
  }

  std::filesystem::path write(const std::string& name, int format, int channels, const std::vector<float>& samples) {
    SF_INFO info{.samplerate = 48000, .channels = channels, .format = format};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open((scratch / name).string().c_str(), SFM_WRITE, &info),
                                                           sf_close);
    std::vector<int> words(samples.size());
    std::ranges::transform(samples, words.begin(), [](float sample) { return static_cast<int>(sample * 0x1p31F); });
    EXPECT_EQ(sf_write_int(file.get(), words.data(), std::ssize(words)), std::ssize(words));
    return scratch / name;
  }

  static std::int64_t bytes_read_during(const std::filesystem::path& path, const std::function<void()>& work) {
    std::atomic<std::int64_t> total = 0;
    const ReadSpy spy(path, [&](std::size_t bytes) { total += static_cast<std::int64_t>(bytes); });
    work();
    return total;
  }

  Scratch scratch;
};

TEST_F(OnDemand, EverySampleOfADamagedFlacIsRightOrInAGap) {
  const FlacRecipe recipe{.channels = 2, .level = 0};
  const std::vector<std::int32_t> pcm = varied_pcm(recipe, 60'000);
  const std::string clean = flac_bytes(recipe, pcm);
  std::mt19937 random(8);
  for (int round = 0; round < 40; ++round) {
    std::string bytes = clean;
    bytes[9000 + random() % (bytes.size() - 20'000)] ^= 1;
    if (round % 2 == 1) bytes.resize(bytes.size() - 100);  // It is then decoded in order.
    const Signal left = Signal::of(open_input({scratch.write("a.flac", bytes)}).recording);
    const std::vector<float> samples = samples_of(left);
    const SharedGaps gaps = left.recording->gaps();
    EXPECT_EQ(gaps->samples(), 1152) << round;
    for (std::int64_t frame = 0; frame < left.length; ++frame)
      ASSERT_TRUE(samples[frame] * 32768 == static_cast<float>(pcm[2 * frame]) || gaps->covers({frame, frame + 1}))
          << round;
  }
}

TEST_F(OnDemand, FlacReadsExactlyAtAnyPlaceFromAnyThread) {
  for (const auto& [channels, encoding] :
       {std::pair{1, SF_FORMAT_PCM_16}, {2, SF_FORMAT_PCM_24}, {6, SF_FORMAT_PCM_16}}) {
    const auto samples = uneven_samples(std::int64_t{6} * 250'001);
    const Input input = open_input({write("a.flac", SF_FORMAT_FLAC | static_cast<int>(encoding), channels, samples)});
    ASSERT_TRUE(input.recording->is_decoded_on_demand());
    const std::int64_t length = input.recording->length();
    ASSERT_EQ(length * channels, std::ssize(samples));
    input.recording->faults().listen([](const std::string& sentence) { ADD_FAILURE() << sentence; });

    const std::int64_t stride = channels;
    parallel_for(60, [&](std::int64_t seed, int) {
      std::mt19937 random(seed);
      const auto first = seed == 0 ? length - 1 : static_cast<std::int64_t>(random()) % length;
      const Range range = Range{first, first + 1 + static_cast<std::int64_t>(random() % 40'000)}.within({0, length});
      std::vector<float> read(range.size() * stride);
      input.recording->read(range, read.data());
      EXPECT_TRUE(std::equal(read.begin(), read.end(), samples.begin() + first * stride)) << first;
    });
  }
}

TEST_F(OnDemand, ASecondOfFlacNeedsLittleOfTheFile) {
  const auto path = write("a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1, uneven_samples(6'000'000));
  std::vector<float> second(48000);
  const auto bytes = bytes_read_during(path, [&] {
    open_input({path}).recording->read({4'000'000, 4'048'000}, second.data());
  });
  EXPECT_LT(bytes, std::filesystem::file_size(path) / 10);
}

TEST_F(OnDemand, DamageInsideFlacIsAGapAndTheRestKeepsItsPlace) {
  const auto samples = uneven_samples(170'000);
  write("a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1, samples);
  std::string bytes = scratch.read("a.flac");
  bytes.replace(bytes.size() / 3, 50'000, 50'000, 'x');
  const Input input = open_input({scratch.write("b.flac", bytes)});
  std::vector<std::string> faults;
  input.recording->faults().listen([&](const std::string& sentence) { faults.push_back(sentence); });

  const auto read = samples_of(Signal::of(input.recording));
  ASSERT_EQ(read.size(), samples.size());
  std::int64_t lost = 0;
  for (std::size_t index = 0; index < read.size(); ++index) {
    ASSERT_TRUE(read[index] == samples[index] || read[index] == 0) << index;
    lost += read[index] == samples[index] ? 0 : 1;
  }
  EXPECT_THAT(lost, testing::AllOf(testing::Gt(24'000), testing::Lt(25'000 + 3 * 4096)));
  EXPECT_THAT(faults, ElementsAre(HasSubstr("damaged near 1.")));
  EXPECT_EQ(input.recording->gaps()->all().size(), 1U);
  EXPECT_NEAR(input.recording->gaps()->samples(), lost, 3);
}

TEST_F(OnDemand, WholeFlacIsCheckedWithoutDecoding) {
  for (const int channels : {1, 2}) {
    // Past 2,048 packets their numbers take three bytes.
    const auto path = write("a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, channels, uneven_samples(9'000'002));
    EXPECT_THAT(doubtful_flac_frames(*open_input({path}).recording, {}), testing::IsEmpty());
  }
}

TEST_F(OnDemand, CheckingFlacFindsTheGapsThatDecodingFinds) {
  write("a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1, uneven_samples(700'000));
  const std::string whole = scratch.read("a.flac");
  const std::string packet_start = "\xFF\xF8\xCA\x08";  // 4,096 samples of 16-bit mono at 48 kHz.
  std::mt19937 random(8);
  for (int round = 0; round < 24; ++round) {
    std::string bytes = whole;
    const std::size_t at = bytes.size() / 10 + random() % (bytes.size() * 7 / 10);
    const std::size_t packet = bytes.find(packet_start, at);
    switch (round % 4) {
      case 0: bytes[at] ^= 4; break;
      case 1: bytes.erase(at, 512); break;
      case 2: bytes.replace(at, 20'000, 20'000, '\0'); break;
      default: bytes.erase(packet, bytes.find(packet_start, packet + 1) - packet);  // No checksum shows this.
    }
    const auto checked = open_input({scratch.write("b.flac", bytes)}).recording;
    find_all_gaps(*checked, {});
    const auto decoded = open_input({scratch / "b.flac"}).recording;
    samples_of(Signal::of(decoded));
    EXPECT_GT(decoded->gaps()->samples(), 0) << round;
    EXPECT_EQ(checked->gaps()->all(), decoded->gaps()->all()) << round;
  }
}

TEST_F(OnDemand, JoinedFlacFilesAreNotTakenForOne) {
  write("a.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 1, uneven_samples(100'000));
  const auto path = scratch.write("b.flac", scratch.read("a.flac") + scratch.read("a.flac"));
  EXPECT_FALSE(open_input({path}).recording->is_decoded_on_demand());
}

TEST_F(OnDemand, ALongFloatFileTellsOfANanWhenItIsRead) {
  constexpr std::int64_t frames = 100'000'000;
  const auto path = scratch.write("a.f32", "");
  std::filesystem::resize_file(path, (frames - 1) * 4);
  std::ofstream(path, std::ios::app | std::ios::binary) << to_little_endian(0x7FC00000, 4);

  Input input;
  EXPECT_LT(bytes_read_during(path, [&] { input = open_input({path, parse_raw_format("f32le", 48000, 1)}); }), frames);
  std::vector<std::string> faults;
  input.recording->faults().listen([&](const std::string& sentence) { faults.push_back(sentence); });
  float last = 1;
  input.recording->read({frames - 1, frames}, &last);
  EXPECT_EQ(last, 0);
  EXPECT_THAT(faults, ElementsAre(HasSubstr("NaN or infinite")));
}

TEST_F(OnDemand, ManyChannelsAreReadOnceAndGiveTheSamePictures) {
  constexpr int channels = 24;
  const auto path = write("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, channels, uneven_samples(channels * 800'000L));
  const auto recording = open_input({path}).recording;
  const auto cpu = make_cpu_backend();
  std::vector<PictureRequest> requests;
  for (int number = 1; number <= channels; ++number)
    requests.push_back(whole(Signal::of(recording, Channel::numbered(number)), {.size = 256, .hop = 256}, 300, 20));

  std::vector<Renderer> renderers(channels, Renderer(channels));
  std::vector<Picture> pictures;
  const auto bytes =
      bytes_read_during(path, [&] { pictures = Renderer::render_together(renderers, cpu, requests).value(); });
  EXPECT_LT(bytes, 2 * std::filesystem::file_size(path));
  for (const int index : {0, 7, channels - 1})
    EXPECT_EQ(Levels(pictures.at(index)).db, Levels(Renderer().render(cpu, requests[index])).db) << index;
}

}  // namespace
}  // namespace hopscope::test
