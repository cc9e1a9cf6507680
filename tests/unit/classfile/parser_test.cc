#include "classfile/parser.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "classfile/test_class.h"

namespace bromo {
namespace {

class Parser : public testing::Test, protected TestClass {
 protected:
  std::string error(const TestMethod& method) { return parse_class(write(method), {}).message; }
};

TEST_F(Parser, EveryPrefixOfAClassIsRejected) {
  std::vector<uint8_t> bytes = write({});
  for (bool is_trusted : {false, true}) {
    EXPECT_NE(parse_class(bytes, {.is_trusted = is_trusted}).shape, nullptr);
    for (size_t size = 0; size < bytes.size(); size++) {
      EXPECT_EQ(parse_class({bytes.data(), size}, {.is_trusted = is_trusted}).error,
                ParseResult::Error::kClassFormat);
    }
  }
}

TEST_F(Parser, NewerVersionsAreUnsupported) {
  version = kVersionJava17 + 1;
  EXPECT_EQ(parse_class(write({}), {}).error, ParseResult::Error::kUnsupportedVersion);
}

TEST_F(Parser, MembersAreChecked) {
  EXPECT_EQ(error({.name = "a.b"}), "Illegal method name \"a.b\" in class T");
  EXPECT_EQ(error({.descriptor = "(V)V"}),
            "Method \"m\" in class T has illegal signature \"(V)V\"");
  EXPECT_EQ(error({.descriptor = "(J)V", .max_locals = 1}),
            "Arguments can't fit into locals in class file T");
}

TEST_F(Parser, EachCallOfASubroutineGetsItsOwnCopy) {
  using enum Op;
  version = kVersionJava4;
  TestMethod source{.code = {kJsr, u2(7), kJsr, u2(4), kReturn, kAstore0, kRet, 0}};
  OwnedShape shape = parse_class(write(source), {}).shape;
  const MethodShape& method = shape->methods[0];
  EXPECT_EQ(std::ranges::count(method.code, to_number(kAstore0)), 2);
  EXPECT_EQ(std::ranges::count(method.code, to_number(kJsr)), 0);
  EXPECT_EQ(method.original_offset(static_cast<Bci>(method.code.size() - 1)), 8);
}

}  // namespace
}  // namespace bromo
