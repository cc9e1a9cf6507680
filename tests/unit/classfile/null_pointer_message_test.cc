#include "classfile/null_pointer_message.h"

#include <gtest/gtest.h>

#include "classfile/parser.h"
#include "classfile/test_class.h"

namespace bromo {
namespace {

using enum Op;

class NullPointerMessage : public testing::Test, protected TestClass {
 protected:
  std::string at(uint32_t bci, const TestMethod& method) {
    OwnedShape shape = parse_class(write(method), {}).shape;
    return null_pointer_message(*shape, shape->methods[0], Bci{bci}).value_or("none");
  }
};

TEST_F(NullPointerMessage, RebuildsTheExpression) {
  EXPECT_EQ(at(7, {.flags = 0,
                   .code = {kAload0, kGetfield, member("T", "rows", "[[I"), kBipush, 9, kAaload,
                            kArraylength}}),
            "Cannot read the array length because \"this.rows[9]\" is null");
}

TEST_F(NullPointerMessage, NamesMethodsWithTheirParameters) {
  EXPECT_EQ(at(4, {.code = {kInvokestatic, member("a/B", "get", "()Ljava/lang/String;"), kDup,
                            kInvokevirtual,
                            member("java/lang/String", "equals", "(Ljava/lang/Object;)Z")}}),
            "Cannot invoke \"String.equals(Object)\" because the return value of \"a.B.get()\" is "
            "null");
}

TEST_F(NullPointerMessage, NamesVariablesWhereTheClassFileDoes) {
  TestMethod method{.code = {kAconstNull, kAstore1, kAload1, kAthrow}};
  EXPECT_EQ(at(3, method), "Cannot throw exception because \"<local1>\" is null");
  method.variables = {u2(1), u2(2), u2(2), utf8("error"), utf8("Ljava/lang/Error;"), u2(1)};
  EXPECT_EQ(at(3, method), "Cannot throw exception because \"error\" is null");
}

TEST_F(NullPointerMessage, GivesNoCauseWherePathsDisagree) {
  EXPECT_EQ(at(7, {.code = {kAload0, kDup, kIfnull, u2(5), kPop, kAload1, kMonitorenter}}),
            "Cannot enter synchronized block");
}

TEST_F(NullPointerMessage, IsAbsentForAnExceptionThatTheProgramMade) {
  constexpr char kName[] = "java/lang/NullPointerException";
  EXPECT_EQ(at(3, {.code = {kNew, type(kName), kInvokespecial, member(kName, "<init>", "()V")}}),
            "none");
}

}  // namespace
}  // namespace bromo
