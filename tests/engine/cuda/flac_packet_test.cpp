// The GPU's FLAC decoder on the CPU, so that it is tested everywhere.

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "engine/audio/input.hpp"
#include "tests/fuzz/flac_checks.hpp"
#include "tests/support/flac.hpp"
#include "tests/support/scratch.hpp"

namespace hopscope::test {
namespace {

class FlacPackets : public testing::Test {
 protected:
  void open(const FlacRecipe& recipe, std::int64_t frames) {
    pcm = varied_pcm(recipe, frames);
    file = flac_bytes(recipe, pcm);
    recording = open_input({scratch.write("a.flac", file)}).recording;
    require(recording->flac() != nullptr, "the file is decoded on demand");
  }
  FlacSpan span_around(Range frames) const { return recording->flac()->span_around(frames).value(); }
  std::string bytes_of(const FlacSpan& span) const {
    std::string bytes(span.bytes.size(), '\0');
    recording->flac()->read_bytes(span.bytes, reinterpret_cast<std::byte*>(bytes.data()));
    return bytes;
  }
  std::optional<DecodedSpan> decode(const FlacSpan& span, const std::string& bytes) const {
    return decode_like_a_gpu(bytes, recording->flac()->format(), span.frames);
  }
  std::optional<DecodedSpan> decode_all() const {
    const FlacSpan all = span_around({0, recording->length()});
    return decode(all, bytes_of(all));
  }

  Scratch scratch;
  std::vector<std::int32_t> pcm;
  std::string file;
  std::shared_ptr<const Recording> recording;
};

TEST_F(FlacPackets, EveryLevelDepthAndChannelCountGivesTheEncodersSamplesAndMd5) {
  std::set<flac::Stereo> codings;
  for (int round = 0; round < 27; ++round) {
    const FlacRecipe recipe{.channels = std::array{2, 1, 2, 3, 2, 8, 2}.at(round % 7),
                            .bits = std::array{16, 24, 8, 12, 20}.at(round % 5),
                            .level = round % 9,
                            .rate_hz = std::array{48000, 22000, 250000, 44101}.at(round % 4)};
    open(recipe, 81'001 + round);
    const auto decoded = decode_all();
    ASSERT_TRUE(decoded) << round;
    ASSERT_TRUE(decoded->pcm == pcm) << round;
    EXPECT_EQ(stated_md5(flac_bytes({recipe.channels, recipe.bits, 0}, decoded->pcm)), stated_md5(file));
    for (const flac::PacketNote& packet : decoded->packets) codings.insert(packet.stereo);
  }
  EXPECT_THAT(codings,
              testing::IsSupersetOf({flac::Stereo::left_side, flac::Stereo::side_right, flac::Stereo::mid_side}));
}

TEST_F(FlacPackets, ASpanFromTheMiddleIsLittleWiderThanAsked) {
  open({.packet_frames = 192}, 900'000);  // Its packets' numbers take three bytes.
  for (const Range wanted : {Range{200'001, 250'000}, {500'000, 700'003}, {10, 300'000}, {600'000, 899'000}}) {
    const FlacSpan span = span_around(wanted);
    EXPECT_EQ(span.frames.within(wanted), wanted);
    EXPECT_LE(span.frames.size(), wanted.size() + 1000 + 4 * 192);
    const std::vector<std::int32_t> decoded = decode(span, bytes_of(span)).value().pcm;
    EXPECT_TRUE(std::equal(decoded.begin(), decoded.end(), pcm.begin() + span.frames.begin));
  }
}

TEST_F(FlacPackets, AnyDamageIsRefused) {
  open({.channels = 2, .packet_frames = 256}, 2000);
  const FlacSpan span = span_around({0, 2000});
  const std::string clean = bytes_of(span);
  const std::vector<flac::PacketNote> packets = decode(span, clean).value().packets;
  std::mt19937 random(1);
  for (int round = 0; round < 1500; ++round) {
    std::string bytes = clean;
    const std::size_t in_a_header = packets[random() % packets.size()].first_byte + random() % 12;
    const std::size_t place = round % 2 == 0 ? random() % bytes.size() : in_a_header;
    if (round % 5 == 0) {
      bytes.erase(place, 1 + random() % 2000);
    } else {
      bytes[place] = static_cast<char>(bytes[place] ^ (1 + random() % 255));
    }
    ASSERT_FALSE(decode(span, bytes)) << round;
  }
  const std::uint32_t second_bytes = packets[2].first_byte - packets[1].first_byte;
  EXPECT_FALSE(decode(span, std::string(clean).erase(packets[1].first_byte, second_bytes)));
  EXPECT_FALSE(decode(span, std::string(clean).insert(packets[1].first_byte, 4, '\0')));
}

TEST_F(FlacPackets, APredictorOfUnusualOrderIsLeftToLibFlac) {
  open({.bits = 24, .level = 8, .most_order = 32}, 81'000);
  EXPECT_FALSE(decode_all());
}

/// Encoders never write some of what the format allows, such as residuals without a Rice code.
TEST_F(FlacPackets, RandomSubframesAreRefusedOrGiveLibFlacsSamples) {
  std::mt19937 random(2);
  int accepted = 0;
  for (int round = 0; round < 30'000; ++round) {
    std::string bytes(400, '\0');
    // Few ones make small samples and weights, and many the codes that mean "no Rice code".
    for (char& byte : bytes) {
      const auto bits = random();
      byte = static_cast<char>(round % 3 == 0 ? bits : bits & bits >> 8 & bits >> 16);
    }
    bytes[0] = std::array<char, 6>{0, 0, 0, 8, 9, 10}.at(random() % 6);
    bytes[3] = static_cast<char>(std::array{0, 1, 8, 9, 10, 11, 12, 32, 33, 35, 43}.at(random() % 11) << 1 |
                                 (random() % 8 == 0 ? 1 : 0));
    if (round % 4 == 0) bytes.replace(3, 2, to_big_endian(0x1003, 2)).at(5) |= '\xC0';
    ASSERT_NO_THROW(accepted += check_flac_bytes(bytes) ? 1 : 0) << round;
  }
  EXPECT_GT(accepted, 3000);
}

}  // namespace
}  // namespace hopscope::test
