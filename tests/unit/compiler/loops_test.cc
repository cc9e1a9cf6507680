#include <fmt/core.h>
#include <gtest/gtest.h>

#include "compiler/ir_example.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

// for (v2 = 0; v2 < v1; v2++) with this body, which ends in b2. v0 is a reference.
std::string counted_loop(std::string_view body, std::string_view chance = "0.99") {
  return fmt::format(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      jump -> b1
    b1: <- b0 b2
      v2 = int phi 0, v99
      poll [@0 v0, v2 ]
      branch less v2, v1 chance {} -> b2, b3
    b2:
      {}
      v99 = int add v2, 1
      jump -> b1
    b3:
      return)",
                     chance, body);
}

constexpr std::string_view kFill = R"(
      guard not_equal v0, null else null_check [@1 v0, v2 ]
      v3 = int array_length v0
      guard below v2, v3 else range_check [@1 v0, v2 ]
      store element:I:16 v2, v0, v2)";

TEST(Hoisting, AGuardMovesWithTheStateFromBeforeTheLoop) {
  EXPECT_EQ(after({hoist_invariants}, counted_loop(kFill)), ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      guard not_equal v0, null else hoisted_check [@0 v0, 0 ]
      v2 = int array_length v0
      jump -> b1
    b1: <- b0 b2
      v3 = int phi 0, v4
      poll [@0 v0, v3 ]
      branch less v3, v1 chance 0.99 -> b2, b3
    b2:
      guard below v3, v2 else range_check [@1 v0, v3 ]
      store element:I:16 v3, v0, v3
      v4 = int add v3, 1
      jump -> b1
    b3:
      return)"));
}

TEST(Hoisting, ALoadStaysBehindABranchOnItsObject) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      jump -> b1
    b1: <- b0 b2
      v1 = int phi 0, v3
      poll [@0 v0, v1 ]
      branch not_equal v0, null chance 0.99 -> b2, b3
    b2:
      v2 = int load field:I:8 v0
      v3 = int add v1, v2
      jump -> b1
    b3:
      return v1)");
  EXPECT_EQ(after({hoist_invariants}, text), text);
}

// A loop that divides by v2 for as long as the test holds.
std::string dividing_loop(std::string_view operand_type, std::string_view divisor,
                          std::string_view test) {
  return ir(fmt::format(R"(
    b0:
      v0 = {0} parameter 0
      v1 = {0} parameter 1
      v2 = int {1}
      jump -> b1
    b1: <- b0 b2
      v3 = int phi 0, v5
      poll [@0 v3 ]
      branch {2} chance 0.99 -> b2, b3
    b2:
      v4 = int div 100, v2
      v5 = int add v3, v4
      jump -> b1
    b3:
      return v3)",
                        operand_type, divisor, test));
}

TEST(Hoisting, ADivisionStaysBehindATestOfWhatItsDivisorCompares) {
  for (const std::string& text : {
           dividing_loop("double", "compare -1 v0, v1", "not_equal v0, v1"),
           dividing_loop("float", "test less v0, v1", "less v0, v1"),
           dividing_loop("ref", "test not_equal v0, v1", "not_equal v0, v1"),
       }) {
    EXPECT_EQ(after({hoist_invariants}, text), text);
  }
}

TEST(Hoisting, ADivisionStaysBehindATestOfWhatItsDivisorWasMadeOf) {
  std::string text = ir(R"(
    b0:
      v0 = int parameter 0
      v1 = int add v0, -1
      v2 = int add v0, 127
      jump -> b1
    b1: <- b0 b2
      v3 = int phi 0, v5
      poll [@0 v3 ]
      branch below v1, 10 chance 0.99 -> b2, b3
    b2:
      v4 = int div 100, v2
      v5 = int add v3, v4
      jump -> b1
    b3:
      return v3)");
  EXPECT_EQ(after({hoist_invariants}, text), text);
}

TEST(Hoisting, ADivisionByZeroStays) {
  std::string text = ir(R"(
    b0:
      v0 = int parameter 0
      jump -> b1
    b1: <- b0 b2
      v1 = int phi 0, v3
      poll [@0 v1 ]
      branch common_bits v0, 0 chance 0.99 -> b2, b3
    b2:
      v2 = int div 100, 0
      v3 = int add v1, v2
      jump -> b1
    b3:
      return v1)");
  EXPECT_EQ(after({hoist_invariants}, text), text);
}

TEST(Hoisting, AnElementFollowsItsOwnRangeCheckThoughItsIndexIsTested) {
  std::string text = after({hoist_invariants}, counted_loop(R"(
      guard not_equal v0, null else null_check [@1 v0, v2 ]
      v3 = int array_length v0
      guard below v1, v3 else range_check [@1 v0, v2 ]
      v4 = int load element:I:16 v0, v1
      store field:I:8 v4, v0)"));
  EXPECT_LT(text.find("load element"), text.find("b1: <-")) << text;
}

TEST(Hoisting, ACharStaysBehindATestOfHalfItsArraysLength) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int array_length v0
      v2 = int shr v1, 1
      jump -> b1
    b1: <- b0 b2
      v3 = int phi 0, v5
      poll [@0 v3 ]
      branch greater v2, 100 chance 0.99 -> b2, b3
    b2:
      v4 = int load element:C:216 v0
      v5 = int add v3, v4
      jump -> b1
    b3:
      return v3)");
  EXPECT_EQ(after({hoist_invariants}, text), text);
}

TEST(Hoisting, NoLoadMovesAheadOfATestOfAPhiThatIsAlwaysNull) {
  EXPECT_EQ(after({simplify_alone, hoist_invariants}, R"(
    b0:
      jump -> b1
    b1: <- b0 b2
      v0 = ref phi null, v0
      v1 = int phi 0, v3
      poll [@0 v0, v1 ]
      branch not_equal v0, null chance 0.99 -> b2, b3
    b2:
      v2 = int load field:I:8 v0
      v3 = int add v1, v2
      jump -> b1
    b3:
      return v1)"),
            ir("b0:\n return 0"));
}

TEST(Hoisting, ATestAgainstWhatAClassHoldsStaysBehindABranchOnItsObject) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = ref parameter 1
      v2 = int load_class v0
      v3 = int load raw:I:84:immutable v2
      jump -> b1
    b1: <- b0 b2
      poll [@0 v0, v1 ]
      branch instance_of v0, class:Point chance 0.99 -> b2, b3
    b2:
      guard castable v1, v3 else array_store [@1 v0, v1 ]
      jump -> b1
    b3:
      return)");
  EXPECT_EQ(after({hoist_invariants}, text), text);
}

TEST(Hoisting, AFieldThatTheLoopUpdatesIsLoadedOnce) {
  EXPECT_EQ(after({hoist_invariants, simplify_alone}, counted_loop(R"(
      v3 = int load field:I:8 v0
      v4 = int xor v3, v2
      store field:I:8 v4, v0)")),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      v2 = int load field:I:8 v0
      jump -> b1
    b1: <- b0 b2
      v3 = int phi 0, v6
      v4 = int phi v2, v5
      poll [@0 v0, v3 ]
      branch less v3, v1 chance 0.99 -> b2, b3
    b2:
      v5 = int xor v4, v3
      store field:I:8 v5, v0
      v6 = int add v3, 1
      jump -> b1
    b3:
      return)"));
}

TEST(RangeChecks, OnlyTheFirstAndLastIndicesAreChecked) {
  EXPECT_EQ(after({hoist_invariants, remove_range_checks, simplify_alone}, counted_loop(kFill)),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      guard not_equal v0, null else hoisted_check [@0 v0, 0 ]
      v2 = int array_length v0
      branch greater v1, 0 chance 0.9 -> b1, b2
    b1:
      v3 = long convert v1
      v4 = long add v3, -1L
      v5 = long convert v2
      guard above v2, 0 else loop_limit [@0 v0, 0 ]
      guard below v4, v5 else loop_limit [@0 v0, 0 ]
      jump -> b3
    b2:
      jump -> b3
    b3: <- b2 b1
      jump -> b4
    b4: <- b3 b5
      v6 = int phi 0, v7
      poll [@0 v0, v6 ]
      branch less v6, v1 chance 0.99 -> b5, b6
    b5:
      store element:I:16 v6, v0, v6
      v7 = int add v6, 1
      jump -> b4
    b6:
      return)"));
}

TEST(RangeChecks, AnIndexThatIsNotLinearKeepsItsCheck) {
  std::string result = after({remove_range_checks}, counted_loop(R"(
      v3 = int mul v2, v2
      guard below v3, 100 else range_check [@1 ])"));
  EXPECT_NE(result.find("range_check"), std::string::npos) << result;
}

TEST(Polls, ALoopThatIsUsuallyShortMakesSureOfIt) {
  EXPECT_EQ(after({remove_polls, simplify_alone}, counted_loop("store field:I:8 v2, v0")), ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      guard less v1, 65536 else many_iterations [@0 v0, 0 ]
      jump -> b1
    b1: <- b0 b2
      v2 = int phi 0, v3
      branch less v2, v1 chance 0.99 -> b2, b3
    b2:
      store field:I:8 v2, v0
      v3 = int add v2, 1
      jump -> b1
    b3:
      return)"));
}

TEST(Polls, ALongLoopPollsAfterEachStrip) {
  EXPECT_EQ(after({remove_polls}, counted_loop("store field:I:8 v2, v0", "0.999")), ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      jump -> b1
    b1: <- b0 b5
      v2 = int phi 0, v6
      v3 = int min v2, 2147418111
      v4 = int add v3, 65536
      v5 = int min v4, v1
      jump -> b2
    b2: <- b1 b3
      v6 = int phi v2, v7
      branch less v6, v5 chance 1 -> b3, b4
    b3:
      store field:I:8 v6, v0
      v7 = int add v6, 1
      jump -> b2
    b4:
      branch less v6, v1 chance 0.005 -> b5, b6
    b5:
      poll [@0 v0, v6 ]
      jump -> b1
    b6:
      return)"));
}

TEST(Polls, ALoopOfCallsKeepsItsPoll) {
  std::string result = after({remove_polls}, counted_loop("call v0 [@1 v0, v2 ]"));
  EXPECT_NE(result.find("poll"), std::string::npos) << result;
}

TEST(Unswitching, EachSideGetsALoopAndTheirValuesMeet) {
  EXPECT_EQ(after({unswitch_loops, simplify_alone}, R"(
    b0:
      v0 = int parameter 0
      jump -> b1
    b1: <- b0 b3 b4
      v1 = int phi 1, v2, v3
      poll [@0 v0, v1 ]
      branch less v1, 1000 chance 0.99 -> b2, b5
    b2:
      branch equal v0, 0 -> b3, b4
    b3:
      v2 = int mul v1, 3
      jump -> b1
    b4:
      v3 = int mul v1, 5
      jump -> b1
    b5:
      guard not_equal v0, 7 else unreached [@9 v1 ]
      return v1)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      branch equal v0, 0 -> b1, b5
    b1:
      jump -> b2
    b2: <- b1 b3
      v1 = int phi 1, v2
      poll [@0 v0, v1 ]
      branch less v1, 1000 chance 0.99 -> b3, b4
    b3:
      v2 = int mul v1, 3
      jump -> b2
    b4:
      jump -> b9
    b5:
      jump -> b6
    b6: <- b5 b7
      v3 = int phi 1, v4
      poll [@0 v0, v3 ]
      branch less v3, 1000 chance 0.99 -> b7, b8
    b7:
      v4 = int mul v3, 5
      jump -> b6
    b8:
      jump -> b9
    b9: <- b4 b8
      v5 = int phi v1, v3
      guard not_equal v0, 7 else unreached [@9 v5 ]
      return v5)"));
}

TEST(Unswitching, ALaterLoadStaysBehindTheTestOfItsArraysLength) {
  std::string result = after({unswitch_loops, simplify_alone, hoist_invariants}, R"(
    b0:
      v0 = int parameter 0
      v1 = ref parameter 1
      jump -> b1
    b1: <- b0 b3 b4
      v2 = int phi 0, v5, v6
      poll [@0 v0, v2 ]
      v3 = ref load element:L:12 v1, v2
      v4 = int array_length v3
      branch less v2, 1000 chance 0.99 -> b2, b5
    b2:
      branch equal v0, 0 -> b3, b4
    b3:
      v5 = int add v2, 3
      jump -> b1
    b4:
      v6 = int add v2, 5
      jump -> b1
    b5:
      jump -> b6
    b6: <- b5 b7
      poll [@1 v0 ]
      branch greater v4, 50 chance 0.99 -> b7, b8
    b7:
      v7 = int load element:I:216 v3
      store field:I:8 v7, v1
      jump -> b6
    b8:
      return)");
  EXPECT_LT(result.find("branch greater"), result.find("load element:I:216")) << result;
}

TEST(Peeling, AnInvariantGuardRunsOnlyInTheFirstIteration) {
  EXPECT_EQ(after({peel_loops, simplify_alone}, counted_loop(kFill)), ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      branch greater v1, 0 chance 0.99 -> b1, b5
    b1:
      guard not_equal v0, null else null_check [@1 v0, 0 ]
      v2 = int array_length v0
      guard above v2, 0 else range_check [@1 v0, 0 ]
      store element:I:16 0, v0
      jump -> b2
    b2: <- b1 b3
      v3 = int phi 1, v4
      poll [@0 v0, v3 ]
      branch less v3, v1 chance 0.99 -> b3, b4
    b3:
      guard below v3, v2 else range_check [@1 v0, v3 ]
      store element:I:16 v3, v0, v3
      v4 = int add v3, 1
      jump -> b2
    b4:
      jump -> b6
    b5:
      jump -> b6
    b6: <- b4 b5
      return)"));
}

TEST(Unrolling, CopiesShareOneIndex) {
  std::string result =
      after({remove_polls, unroll_loops}, counted_loop("store element:J:16 0L, v0, v2"));
  for (int offset = 16; offset < 16 + 8 * 8; offset += 8) {
    EXPECT_NE(result.find(fmt::format("store element:J:{} 0L, v0, v7", offset)), std::string::npos)
        << result;
  }
}

}  // namespace
}  // namespace bromo::ir
