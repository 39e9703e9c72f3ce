// Outputs are what their name says, and tell nothing of the user's folders.

#include "tests/app/command_test.hpp"
#include "tests/support/csv.hpp"
#include "tests/support/folder.hpp"

namespace hopscope::test {
namespace {

class Outputs : public CommandTest {
 protected:
  Outputs() {
    for (const int start_s : {0, 60}) tone_file("secret-site/" + timed_name("SM4", start_s));
    scratch.write("secret-site/marks.txt", "0.1\t0.2\tcall\n");
    scratch.write("secret-site/curve.csv", "1000,0\n2000,-1\n");
  }
  const std::string file = "\"$PWD\"/secret-site/" + timed_name("SM4", 0);
};

TEST_F(Outputs, FiguresNameFilesAndNoFolders) {
  const std::string others =
      " --labels \"$PWD\"/secret-site/marks.txt --calibration 94 --response secret-site/curve.csv";
  for (const std::string& words : {"render " + file + others, "render " + file + " --minus " + file, "spectrum " + file,
                                   std::string("render \"$PWD\"/secret-site --timeline"),
                                   std::string("render secret-site --timeline --layout daily")}) {
    for (const char* name : {"a.png", "a.svg", "a.pdf"}) {
      succeed(fmt::format("hopscope {} -o {}", words, name));
      std::string text = scratch.read(name);
      std::erase(text, '\0');  // A PDF's metadata are in UTF-16.
      const QImage png = std::string_view(name).ends_with("png") ? image(name) : QImage();
      for (const QString& key : png.textKeys()) text += png.text(key).toStdString();
      EXPECT_EQ(text.find("secret-site"), std::string::npos) << words << ' ' << name;
      EXPECT_EQ(text.find("hopscope-test"), std::string::npos) << words << ' ' << name;
    }
  }
}

TEST_F(Outputs, ADashIsStandardOutput) {
  for (const std::string& words :
       {"levels " + file, "measure " + file, "detect " + file + " --freq 1k:5k",
        "find " + file + " --like " + file + " --time 0.1:0.2", "track " + file + " --kind pitch", "spectrum " + file,
        std::string("labels secret-site/marks.txt")}) {
    const std::string printed = succeed("hopscope " + words + " -o -");
    EXPECT_EQ(printed, succeed("hopscope " + words + " -o a.csv >/dev/null && cat a.csv")) << words;
    EXPECT_FALSE(std::filesystem::exists(scratch / "-")) << words;
  }
}

TEST_F(Outputs, AnExtensionThatACommandCannotWriteIsRefused) {
  for (const std::string& words : {"levels " + file + " -o a.png", "measure " + file + " -o a.xlsx",
                                   "track " + file + " --kind pitch -o a.npy", "stft " + file + " -o a.png"}) {
    EXPECT_EQ(shell("hopscope " + words).status, 2) << words;
    EXPECT_EQ(scratch.count(), 1) << words;
  }
}

TEST_F(Outputs, TablesSayTheirZoneChannelAndUnit) {
  const auto levels =
      csv_rows(succeed("hopscope levels " + file + " --utc-offset +02:00 --clock-offset 30 -o -")).at(0);
  EXPECT_EQ(levels.at("start_time"), "2024-06-01T05:00:30");
  EXPECT_EQ(levels.at("utc_offset"), "+02:00");
  EXPECT_EQ(levels.at("channel"), "1");
  EXPECT_EQ(levels.at("level_unit"), "dB re FS");
  EXPECT_EQ(csv_rows(succeed("hopscope track " + file + " --kind pitch -o -")).at(0).at("channel"), "1");
}

TEST_F(Outputs, WorkPastTheLimitIsRefusedAtOnce) {
  write_sparse_wav(scratch / "secret-site" / timed_name("SM4", 600), 48000, std::int64_t{48000} * 36000);
  const std::string long_file = "secret-site/" + timed_name("SM4", 600);
  for (const std::string& words : {std::string("index secret-site --size 65536 --hop 1"),
                                   "track " + long_file + " --kind pitch --step 0.0001 -o a.csv",
                                   "levels " + long_file + " --size 65536 --hop 1 -o a.csv"}) {
    expect_error("timeout 20 hopscope " + words, 2, "the limit is");
  }
}

}  // namespace
}  // namespace hopscope::test
