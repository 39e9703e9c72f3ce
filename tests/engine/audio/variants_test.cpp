// The 86 file forms that make_audio_variants.py writes, each against its manifest row.

#include <gmock/gmock.h>

#include <map>

#include "engine/audio/input.hpp"
#include "engine/base/errors.hpp"
#include "engine/base/text.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/signals.hpp"

namespace hopscope::test {
namespace {

void expect_tones(const Input& input) {
  const int rate_hz = input.recording->rate_hz();
  const int size = rate_hz / 500 * 32;  // Whole periods of every tone.
  for (int channel = 0; channel < input.recording->channels(); ++channel) {
    const auto samples = samples_of(Signal::of(input.recording, Channel::numbered(channel + 1)));
    for (const double place : {0.2, 0.75}) {
      const auto start = static_cast<std::int64_t>(place * static_cast<double>(samples.size()));
      const auto spectrum = reference_dft(samples, start, std::vector<double>(size, 2.0 / size), size);
      EXPECT_NEAR(std::abs(spectrum[std::size_t{96} * (channel + 1)]), channel == 0 ? 0.5 : 0.25, 0.03);
    }
  }
}

TEST(AudioVariants, AllReadAsTheManifestSays) {
  need_linux("the Python that makes these files");
  const Scratch scratch;
  ASSERT_EQ(std::system(("python3 '" HOPSCOPE_SOURCE_DIR "/tests/engine/audio/make_audio_variants.py' " +
                         scratch.folder().string())
                            .c_str()),
            0);
  const std::map<std::string, std::string> causes{{"zero_samples.wav", "no samples"},
                                                  {"empty.wav", "is empty"},
                                                  {"all_zero_bytes.wav", "only zero bytes"},
                                                  {"header_cut.wav", "inside its header"},
                                                  {"html.wav", "HTML page"},
                                                  {"html.mp3", "HTML page"},
                                                  {"lfs_pointer.wav", "Git LFS"},
                                                  {"headerless.au", "no audio header"}};
  const auto manifest = scratch.read("manifest.tsv");
  const auto rows = split(trim(manifest), '\n');
  ASSERT_EQ(rows.size(), 87);
  for (const auto row : std::span(rows).subspan(1)) {
    const auto fields = split(row, '\t');
    const std::string name(fields[0]);
    SCOPED_TRACE(name);
    if (fields[1] == "error") {
      EXPECT_THAT(message_of<FileError>([&] { open_input({scratch / name}); }), testing::HasSubstr(causes.at(name)));
      continue;
    }
    const auto before = scratch.read(name);
    const Input input = open_input({scratch / name});
    EXPECT_EQ(input.recording->rate_hz(), *to_number(fields[2]));
    EXPECT_EQ(input.recording->channels(), *to_number(fields[3]));
    EXPECT_NEAR(static_cast<double>(input.recording->length()), *to_number(fields[4]), *to_number(fields[5]));
    EXPECT_EQ(input.info.warnings.empty(), fields[1] == "ok") << testing::PrintToString(input.info.warnings);
    if (input.recording->length() > 1) expect_tones(input);
    EXPECT_EQ(scratch.read(name), before);
  }
  EXPECT_EQ(samples_of(Signal::of(open_input({scratch / "float_over_1.wav"}).recording))[24000], 4);
  const Input holes = open_input({scratch / "float_nan_inf.wav"});
  EXPECT_EQ(samples_of(Signal::of(holes.recording))[24001], 0);
  EXPECT_THAT(holes.info.warnings.at(0), testing::HasSubstr("3 samples"));
}

}  // namespace
}  // namespace hopscope::test
