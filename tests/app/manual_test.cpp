// The manual's commands run as they stand, and its links lead somewhere.

#include <fstream>
#include <regex>

#include "engine/base/text.hpp"
#include "tests/app/command_test.hpp"

namespace hopscope::test {
namespace {

class Manual : public CommandTest {
 protected:
  static std::filesystem::path folder() { return HOPSCOPE_SOURCE_DIR "/docs"; }

  static std::vector<std::filesystem::path> pages() {
    std::vector<std::filesystem::path> all;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder())) {
      if (entry.path().extension() == ".md") all.push_back(entry.path());
    }
    return all;
  }

  static std::vector<std::string> lines_of(const std::filesystem::path& page) {
    std::vector<std::string> lines;
    std::ifstream file(page);
    for (std::string line; std::getline(file, line);) lines.push_back(line);
    return lines;
  }

  static std::vector<std::string> shell_blocks_of(const std::filesystem::path& page) {
    std::vector<std::string> blocks;
    bool is_inside = false;
    for (const std::string& line : lines_of(page)) {
      if (is_inside && line != "```") blocks.back() += line + '\n';
      if (line == "```sh") blocks.emplace_back();
      if (line.starts_with("```")) is_inside = line == "```sh";
    }
    return blocks;
  }

  /// As GitHub makes them from the headings.
  static std::vector<std::string> anchors_of(const std::filesystem::path& page) {
    std::vector<std::string> anchors;
    for (const std::string& line : lines_of(page)) {
      if (!line.starts_with('#')) continue;
      std::string anchor = std::regex_replace(to_lower(line), std::regex("^#+ |[^a-z0-9 -]"), "");
      std::ranges::replace(anchor, ' ', '-');
      anchors.push_back(anchor);
    }
    return anchors;
  }
};

TEST_F(Manual, EveryCommandRunsWithoutAWarning) {
  succeed(shell_blocks_of(folder() / "guide.md").at(0));  // It makes dawn.wav.
  int blocks_run = 0;
  for (const auto& page : pages()) {
    std::string script = "set -e; cd \"$(mktemp -d -p .)\"; cp ../dawn.wav .\n";
    for (const std::string& block : shell_blocks_of(page)) {
      script += block;
      ++blocks_run;
    }
    const Outcome outcome = shell("sh -c " + shell_quoted(script));
    EXPECT_EQ(outcome.status, 0) << page;
    EXPECT_EQ(outcome.err, "") << page;
  }
  EXPECT_GE(blocks_run, 15);
}

TEST_F(Manual, EveryLinkLeadsToAFileAndAHeading) {
  const std::regex link(R"(\]\(([^)#:]*)(#([^)]*))?\))");
  int links_followed = 0;
  for (const auto& page : pages()) {
    for (const std::string& line : lines_of(page)) {
      for (std::sregex_iterator match(line.begin(), line.end(), link), end; match != end; ++match, ++links_followed) {
        const auto target = match->length(1) > 0 ? page.parent_path() / match->str(1) : page;
        EXPECT_TRUE(std::filesystem::exists(target)) << page << match->str();
        if (match->length(3) == 0) continue;
        EXPECT_THAT(anchors_of(target), testing::Contains(match->str(3))) << page;
      }
    }
  }
  EXPECT_GE(links_followed, 50);
}

}  // namespace
}  // namespace hopscope::test
