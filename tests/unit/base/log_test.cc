#include "base/log.h"

#include <gtest/gtest.h>

#include "base/logging/log_request.h"
#include "base/text.h"
#include "temporary_folder.h"

namespace bromo {
namespace {

std::optional<LogLevel> level_of(LogTag tag, std::string_view text) {
  LogRequest request;
  EXPECT_EQ(parse_log_request(text, request), "");
  return request.levels[to_number(tag)];
}

TEST(Log, ASelectionIsExactUnlessItHasAStar) {
  EXPECT_EQ(level_of(LogTag::kGc, "gc"), LogLevel::kInfo);
  EXPECT_EQ(level_of(LogTag::kGcHeap, "gc"), std::nullopt);
  EXPECT_EQ(level_of(LogTag::kGcHeap, "gc*=debug"), LogLevel::kDebug);
  EXPECT_EQ(level_of(LogTag::kGcHeap, "gc*,heap+gc=off"), LogLevel::kOff);
  EXPECT_EQ(level_of(LogTag::kGc, "gc+ergo*,cds"), std::nullopt);
}

TEST(Log, LinesAreDecoratedAndPadded) {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/a:b.log";
  ASSERT_EQ(configure_log("gc*:file=\"" + file + "\":tags,level"), "");
  log(LogTag::kGcHeap, "one");
  log(LogTag::kGc, "two");
  log<LogLevel::kDebug>(LogTag::kGc, "too detailed");
  log(LogTag::kClassLoad, "not selected");
  EXPECT_EQ(read_text_file(file), "[info][gc,heap] one\n[info][gc     ] two\n");
  EXPECT_EQ(configure_log("disable"), "");
  EXPECT_FALSE(is_logged(LogTag::kGc));
}

TEST(Log, FullFilesRotateAndTheOldestIsReplaced) {
  const TemporaryFolder folder;
  const std::string file = folder.write("gc.log", "an earlier run\n");
  ASSERT_EQ(configure_log("gc:" + file + ":none:filecount=2,filesize=4"), "");
  EXPECT_EQ(read_text_file(file + ".0"), "an earlier run\n");
  for (int line = 1; line <= 5; ++line) log(LogTag::kGc, "{}", line);
  EXPECT_EQ(read_text_file(file + ".1"), "1\n2\n");
  EXPECT_EQ(read_text_file(file + ".0"), "3\n4\n");
  EXPECT_EQ(read_text_file(file), "5\n");
  EXPECT_EQ(configure_log("disable"), "");
}

}  // namespace
}  // namespace bromo
