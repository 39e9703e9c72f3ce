#include <gmock/gmock.h>

#include <numbers>

#include "engine/audio/input.hpp"
#include "engine/audio/writing/sound_writer.hpp"
#include "engine/cpu/cpu_backend.hpp"
#include "engine/source/sample_store.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/disk_spy.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/wav.hpp"

namespace hopscope::test {
namespace {
using testing::HasSubstr;

std::vector<float> interleaved(const Recording& recording) {
  std::vector<float> samples(recording.length() * recording.channels());
  recording.read({0, recording.length()}, samples.data());
  return samples;
}

TEST(Reading, WrongSizesAreMendedAtAnyDepthWithAnyTrailer) {
  const Scratch scratch;
  std::mt19937 random(5);
  const std::array<std::string, 4> trailers{
      "", chunk("LIST", "INFO" + chunk("ICMT", "note")) + chunk("guan", "GUANO|Version: 1.0\n"),
      "TAG" + std::string(125, ' '), std::string("ID3\3\0\0\0\0\0\x14", 10) + std::string(20, 'x')};
  for (int round = 0; round < 300; ++round) {
    const int bits = 16 + 8 * static_cast<int>(random() % 3);
    const int channels = 1 + static_cast<int>(random() % 5);
    const auto samples = noise(std::int64_t{channels} * static_cast<int>(100 + random() % 900), round + 1);
    const auto audio = pcm_bytes(samples, bits);
    const std::int64_t claim =
        std::array<std::int64_t, 5>{-1, 0, 0xFFFFFFFF, 0x7FFFFFFF, 50 * channels * bits / 8}.at(random() % 5);
    const auto bytes =
        riff(format_chunk(22050, channels, bits) + chunk("data", audio, claim), claim) + trailers.at(random() % 4);
    const Input input = open_input({scratch.write("a", bytes)});
    ASSERT_EQ(interleaved(*input.recording), samples) << round;
    ASSERT_EQ(input.info.warnings.empty(), claim == -1) << round;
  }
}

TEST(Reading, AnyDamageGivesAnErrorOrFiniteSamples) {
  std::mt19937 random(6);
  const auto clean = riff(chunk("bext", std::string(400, '1')) + format_chunk(8000, 2, 32, 3) +
                          chunk("data", pcm_bytes(noise(64))) + chunk("LIST", "INFO" + chunk("INAM", "name")));
  std::map<Decoding, int> counts;
  for (int round = 0; round < 3000; ++round) {
    auto bytes = clean.substr(0, round % 4 == 0 ? random() % clean.size() + 1 : clean.size());
    for (int changes = 0; changes < 3; ++changes)
      bytes[(round % 2 == 0 ? random() : 420 + random() % 32) % bytes.size()] = static_cast<char>(random());
    ASSERT_NO_THROW(++counts[check_audio_bytes(bytes)]) << round;
  }
  // A quarter of the rounds change three bytes anywhere, mostly harmless ones. Half aim at the format.
  EXPECT_GT(counts[Decoding::bare_samples], 600);
  EXPECT_GT(counts[Decoding::refused], 300);
}

TEST(Reading, DamagedCompressedAudioIsRefusedOrDecodes) {
  const Scratch scratch;
  std::mt19937 random(7);
  const auto samples = noise(100'000);
  for (const int format : {SF_FORMAT_FLAC | SF_FORMAT_PCM_16, SF_FORMAT_OGG | SF_FORMAT_VORBIS,
                           SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III, SF_FORMAT_WAV | SF_FORMAT_IMA_ADPCM}) {
    SF_INFO info{0, 48000, 1, format, 0, 0};
    SNDFILE* file = sf_open((scratch / "a").string().c_str(), SFM_WRITE, &info);
    ASSERT_NE(file, nullptr) << format;
    sf_write_float(file, samples.data(), std::ssize(samples));
    sf_close(file);
    const std::string clean = scratch.read("a");
    ASSERT_EQ(check_audio_bytes(clean), Decoding::compressed_samples) << format;

    int decoded = 0;
    for (int round = 0; round < 40; ++round) {
      std::string bytes = clean;
      // Every other round spares the first half, which holds the headers and some audio.
      const std::size_t spared = round % 2 == 0 ? bytes.size() / 2 : 0;
      for (int changes = 0; changes < 3; ++changes)
        bytes[spared + random() % (bytes.size() - spared)] = static_cast<char>(random());
      ASSERT_NO_THROW(decoded += static_cast<int>(check_audio_bytes(bytes) == Decoding::compressed_samples))
          << format << ' ' << round;
    }
    EXPECT_GE(decoded, 20) << format;
  }
}

TEST(Writing, AFailedStartClosesNoDescriptorButItsOwn) {
  const Scratch scratch;
  // FLAC holds at most 8 channels. A descriptor that was closed twice would give EBADF the second time.
  EXPECT_THAT(closes_that_fail_during([&] { EXPECT_THROW(SoundWriter(scratch / "a.flac", 48000, 9, 10), FileError); }),
              0);
  EXPECT_EQ(scratch.count(), 0);
}

TEST(Reading, ADayWhoseSizeWrappedOpensAndZoomsToItsLastSample) {
  constexpr std::int64_t length = std::int64_t{86400} * 48000;
  const Scratch scratch;
  const auto path = scratch.write(
      "day.wav",
      riff(format_chunk(48000, 1, 16) + chunk("data", "", 2 * length & 0xFFFFFFFF), (2 * length + 36) & 0xFFFFFFFF));
  std::filesystem::resize_file(path, 44 + 2 * (length - 10));  // Sparse.
  std::ofstream(path, std::ios::binary | std::ios::app) << pcm_bytes({0.5, 0, 0, 0, 0, 0, 0, 0, 0, 0});
  const Input input = open_input({path});
  ASSERT_EQ(input.recording->length(), length);
  EXPECT_THAT(input.info.warnings.at(0), HasSubstr("4 GiB"));
  auto request = whole(Signal::of(input.recording), {.size = 8}, 500, 4);
  request.view.start_s = (length - 50) / 48000.0;
  const auto row = Levels(Renderer().render(make_cpu_backend(), request)).row(1);
  EXPECT_EQ(index_of_max(row), 395);
  EXPECT_NEAR(max_of(row), 20 * std::log10(0.25), 1e-3);
}

TEST(Reading, TagsStartTimeAndGuanoAreFound) {
  const Scratch scratch;
  const auto bext = std::string(320, '\0') + "2024-06-0521:30:00" +
                    to_little_endian(std::int64_t{77400} * 8000 + 4000, 8) + std::string(256, '\0');
  const auto audio = format_chunk(8000, 1, 16) + chunk("data", pcm_bytes(noise(8)));
  const auto broadcast =
      open_input(
          {scratch.write("a", riff(chunk("bext", bext) + audio + chunk("LIST", "INFO" + chunk("IART", "Zo\xEB"))))})
          .info;
  EXPECT_EQ(broadcast.start_text(), "2024-06-05T21:30:00.5");
  EXPECT_EQ(broadcast.tags.at(0).value, "Zoë");
  const auto bat =
      open_input(
          {scratch.write(
              "b",
              riff(audio +
                   chunk("guan", "GUANO|Version: 1.0\nTimestamp: 2023-08-01T23:59:58+02:00\nSpecies Auto ID: MYDA")))})
          .info;
  EXPECT_EQ(bat.start_text(), "2023-08-01T23:59:58");
  EXPECT_EQ(bat.guano.at(2).value, "MYDA");
}

TEST(Reading, ChannelsMixAndLimitsHold) {
  const Scratch scratch;
  const auto stereo = open_input({scratch.write("a", wav16({0.5, 0.25, -0.5, 0.25}, 8000, 2))}).recording;
  EXPECT_EQ(samples_of(Signal::of(stereo, Channel::numbered(2))), (std::vector<float>{0.25, 0.25}));
  EXPECT_EQ(samples_of(Signal::of(stereo, Channel::mix())), (std::vector<float>{0.375, -0.125}));
  EXPECT_EQ(samples_of(Signal::of(stereo, Channel::side())), (std::vector<float>{0.125, -0.375}));
  for (const int number : {0, -3, -4, 257}) EXPECT_THROW(Channel::numbered(number), UsageError);
  EXPECT_THAT(message_of<FileError>([&] { open_input({scratch.write("b", wav16(noise(600), 8000, 300))}); }),
              HasSubstr("1 to 256"));
  EXPECT_THAT(message_of<FileError>([&] { open_input({scratch.write("c", wav16(noise(8), 0))}); }), HasSubstr("0 Hz"));
}

TEST(Reading, AStorePastItsBudgetSpillsToANamelessFile) {
  need_linux("a list of open files");
  const Scratch scratch;
  const auto samples = noise(900'000);
  SampleStore store(48000, 3, 1 << 20);
  set_variable("TMPDIR", scratch.folder());
  for (std::size_t at = 0; at < samples.size(); at += 90'000) store.append(std::span(samples).subspan(at, 90'000));
  set_variable("TMPDIR", "");
  EXPECT_EQ(interleaved(store), samples);
  EXPECT_EQ(scratch.count(), 0);

  std::uintmax_t spilt_bytes = 0;
  for (const auto& descriptor : std::filesystem::directory_iterator("/proc/self/fd")) {
    if (std::filesystem::read_symlink(descriptor).parent_path() == scratch.folder())
      spilt_bytes += file_size(descriptor.path());
  }
  EXPECT_EQ(spilt_bytes, samples.size() * sizeof(float) - (1 << 20));
}

TEST(Synthesiser, StaysPureForAnHour) {
  const auto signal = signal_of(SynthSpec{{{1001, 0}}, SynthSpec::Chirp{0, 4, 0}, {}, {}, 48000, 3600});
  std::vector<float> samples(2000);
  signal.read({signal.length - 2000, signal.length}, samples.data());
  for (std::int64_t i = 0; i < 2000; ++i) {
    const std::int64_t n = signal.length - 2000 + i;
    const double seconds = static_cast<double>(n) / 48000;
    const double expected = std::sin(2 * std::numbers::pi * static_cast<double>(n * 1001 % 48000) / 48000) +
                            std::sin(2 * std::numbers::pi * seconds * seconds / 1800);
    ASSERT_NEAR(samples[i], expected, 2e-7);
  }
}

}  // namespace
}  // namespace hopscope::test
