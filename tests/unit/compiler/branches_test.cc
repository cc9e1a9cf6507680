#include <gtest/gtest.h>

#include "compiler/ir_example.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

TEST(ThreadJumps, APathWithAConstantSkipsTheBranchOnIt) {
  EXPECT_EQ(after({thread_jumps}, R"(
    b0:
      v0 = int parameter 0
      v1 = int parameter 1
      branch less v0, 0 -> b1, b2
    b1:
      jump -> b3
    b2:
      jump -> b3
    b3: <- b1 b2
      v2 = int phi 0, v1
      v3 = int add v2, v0
      branch equal v2, 0 chance 0.75 -> b4, b5
    b4:
      return v3
    b5:
      return v2)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      v1 = int parameter 1
      branch less v0, 0 -> b1, b2
    b1:
      v2 = int add 0, v0
      jump -> b4
    b2:
      v3 = int add v1, v0
      branch equal v1, 0 -> b3, b5
    b3:
      jump -> b4
    b4: <- b3 b1
      v4 = int phi v3, v2
      return v4
    b5:
      return v1)"));
}

TEST(ThreadJumps, ALoopHeaderIsNeverBypassed) {
  std::string text = R"(
    b0:
      v0 = int parameter 0
      jump -> b1
    b1: <- b0 b2
      v1 = int phi 0, v2
      branch not_equal v1, 9 chance 0.75 -> b2, b3
    b2:
      v2 = int add v1, v0
      jump -> b1
    b3:
      return v1)";
  EXPECT_EQ(after({thread_jumps}, text), after({}, text));
}

TEST(ShareDivisions, ARemainderComesFromTheQuotient) {
  EXPECT_EQ(after({share_divisions, lower_alone}, R"(
    b0:
      v0 = int parameter 0
      v1 = int parameter 1
      v2 = int rem v0, v1
      v3 = int div v0, v1
      v4 = int xor v2, v3
      return v4)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      v1 = int parameter 1
      v2 = int div v0, v1
      v3 = int mul v2, v1
      v4 = int sub v0, v3
      v5 = int xor v4, v2
      return v5)"));
}

TEST(Simplify, FloatsAreWidenedOnlyIfTheResultCouldDiffer) {
  EXPECT_EQ(after({simplify_alone}, R"(
    b0:
      v0 = float parameter 0
      v1 = double convert v0
      v2 = double sqrt v1
      v3 = float convert v2
      v4 = double convert v3
      v5 = double mul v4, 0.1D
      v6 = float convert v5
      return v6)"),
            ir(R"(
    b0:
      v0 = float parameter 0
      v1 = float sqrt v0
      v2 = double convert v1
      v3 = double mul v2, 0.1D
      v4 = float convert v3
      return v4)"));
}

}  // namespace
}  // namespace bromo::ir
