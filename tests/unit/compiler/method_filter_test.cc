#include "compiler/tiering/method_filter.h"

#include <gtest/gtest.h>

namespace bromo {
namespace {

bool names_index_of(std::string_view pattern) {
  return matches_method_pattern(pattern, "java/lang/String", "indexOf");
}

TEST(MethodFilter, BothSpellingsNameAMethod) {
  EXPECT_TRUE(names_index_of("java/lang/String.indexOf"));
  EXPECT_TRUE(names_index_of("java.lang.String::indexOf"));
  EXPECT_TRUE(names_index_of("java.lang.String::indexOf(I)I"));
  EXPECT_FALSE(names_index_of("java.lang.String::index"));
  EXPECT_FALSE(names_index_of("String::indexOf"));
}

TEST(MethodFilter, AStarStandsForTheStartOrEndOfAName) {
  EXPECT_TRUE(names_index_of("*::*"));
  EXPECT_TRUE(names_index_of("*String::index*"));
  EXPECT_TRUE(names_index_of("java/*.*dex*"));
  EXPECT_FALSE(names_index_of("javax*::*"));
}

}  // namespace
}  // namespace bromo
