// docs/flags.md ends with text that is made from the flags table. To rewrite it, run this test
// with BROMO_UPDATE_DOCS=1.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <fstream>

#include "base/launch/flags.h"
#include "base/text.h"

namespace bromo {
namespace {

constexpr std::string_view kMarker = "<!-- The rest is made by flags_page_test.cc. -->\n";

std::string describe_range(Flag::Range range) {
  if (range.min == 0 && range.max == Flag::Range().max) return "";
  return fmt::format("{} to {}", range.min, range.max);
}

std::string generated_text() {
  std::string text = "\n| Flag | Default | Range | Meaning |\n| --- | --- | --- | --- |\n";
  for (const Flag& flag : all_flags()) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", flag.name, flag_value(flag, Options()),
                        describe_range(flag.range), flag.help);
  }
  return text + fmt::format(
                    "\n## Flags with no effect\n\nThese are accepted with any value, so that "
                    "scripts written for HotSpot still start. Bromo does not act on\nthem, those "
                    "that ask for an error file or a command to run included.\n\n"
                    "```{}```\n",
                    ignored_flags());
}

TEST(Flags, TheManualPageMatchesTheTable) {
  const std::string path = BROMO_SOURCE_DIR "/docs/flags.md";
  const std::string page = read_text_file(path).value_or("");
  const size_t marker = page.find(kMarker);
  ASSERT_NE(marker, std::string::npos);
  const std::string expected = page.substr(0, marker + kMarker.size()) + generated_text();
  if (std::getenv("BROMO_UPDATE_DOCS") != nullptr) std::ofstream(path) << expected;
  EXPECT_TRUE(read_text_file(path) == expected) << "Run unit_tests with BROMO_UPDATE_DOCS=1";
}

TEST(Flags, NoFlagIsBothActedOnAndIgnored) {
  for (const std::string_view name : words_of(ignored_flags())) {
    EXPECT_EQ(find_flag(name), nullptr) << "Remove " << name << " from flags_ignored.cc";
  }
}

}  // namespace
}  // namespace bromo
