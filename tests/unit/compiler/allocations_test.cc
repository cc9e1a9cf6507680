#include <gtest/gtest.h>

#include "compiler/ir_example.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

TEST(EscapeAnalysis, FieldsBecomeValuesAndStatesDescribeThem) {
  EXPECT_EQ(after({remove_allocations}, R"(
    b0:
      v0 = int parameter 0
      v1 = ref new class:Point [@0 ]
      lock v1 [@1 v1 ]
      branch less v0, 0 -> b1, b2
    b1:
      store field:I:8 v0, v1
      jump -> b3
    b2:
      jump -> b3
    b3: <- b1 b2
      unlock v1
      guard not_equal v0, 7 else unreached [@2 v1 ]
      v2 = int load field:I:8 v1
      return v2)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      branch less v0, 0 -> b1, b2
    b1:
      jump -> b3
    b2:
      jump -> b3
    b3: <- b1 b2
      v1 = int phi v0, 0
      guard not_equal v0, 7 else unreached [@2 v2 ] { v2 8:v1 }
      return v1)"));
}

TEST(EscapeAnalysis, AnObjectHeldOnlyByARemovedOneGoesToo) {
  EXPECT_EQ(after({remove_allocations}, R"(
    b0:
      v0 = ref new class:Point [@0 ]
      v1 = ref new class:Point [@1 v0 ]
      store field:I:8 5, v1
      store field:L:12 v1, v0
      v2 = ref load field:L:12 v0
      v3 = int load field:I:8 v2
      return v3)"),
            ir(R"(
    b0:
      return 5)"));
}

TEST(EscapeAnalysis, ObjectsThatHoldOneAnotherGoTogether) {
  EXPECT_EQ(after({remove_allocations}, R"(
    b0:
      v0 = int parameter 0
      v1 = ref new class:Point [@0 ]
      v2 = ref new class:Point [@1 v1 ]
      store field:L:12 v1, v2
      store field:L:12 v2, v1
      guard not_equal v0, 7 else unreached [@2 v1 ]
      return)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      guard not_equal v0, 7 else unreached [@2 v1 ] { v1 12:v2 } { v2 12:v1 }
      return)"));
}

TEST(EscapeAnalysis, AnObjectThatIsPassedToACallStays) {
  std::string text = ir(R"(
    b0:
      v0 = ref new class:Point [@0 ]
      call v0 [@1 v0 ]
      v1 = int load field:I:8 v0
      return v1)");
  EXPECT_EQ(after({remove_allocations}, text), text);
}

// An object that is passed to a call on one side of a branch, and then `ending`.
std::string escaping_on_one_side(const std::string& ending) {
  return R"(
    b0:
      v0 = int parameter 0
      v1 = ref new class:Point [@0 ]
      store field:I:8 v0, v1
      branch less v0, 0 chance 0.1 -> b1, b2
    b1:
      checkpoint [@1 v1 ]
      call v1 [@2 v1 ]
      jump -> b3
    b2:
      checkpoint [@3 v1 ]
      jump -> b3
    b3: <- b1 b2
      )" +
         ending;
}

TEST(EscapeAnalysis, AnObjectIsAllocatedOnThePathWhereItEscapes) {
  EXPECT_EQ(
      after({sink_allocations, remove_allocations, remove_markers}, escaping_on_one_side("return")),
      ir(R"(
    b0:
      v0 = int parameter 0
      branch less v0, 0 chance 0.1 -> b2, b1
    b1:
      jump -> b3
    b2:
      v1 = ref new class:Point [@1 v2 ] { v2 8:v0 }
      store field:I:8 v0, v1
      call v1 [@2 v1 ]
      jump -> b3
    b3: <- b2 b1
      return)"));
}

TEST(EscapeAnalysis, AnObjectThatIsUsedAfterThePathsMeetStays) {
  std::string text = escaping_on_one_side("v2 = int load field:I:8 v1\n return v2");
  EXPECT_EQ(after({sink_allocations}, text), after({}, text));
}

// A box of v0 in a state, and then `ending`.
std::string box_in_state(const std::string& ending) {
  return R"(
    b0:
      v0 = int parameter 0
      v1 = ref parameter 1
      v2 = ref load field:L:12 v1
      v3 = ref box field:I:8 class:Point, v2, v0
      guard not_equal v0, 7 else unreached [@1 v3 ]
      )" +
         ending;
}

TEST(EscapeAnalysis, ABoxThatOnlyAStateHoldsGoes) {
  EXPECT_EQ(after({remove_allocations, remove_markers}, box_in_state("return")), ir(R"(
    b0:
      v0 = int parameter 0
      guard not_equal v0, 7 else unreached [@1 v1 ] { v1 8:v0 }
      return)"));
}

TEST(EscapeAnalysis, ABoxThatIsComparedStays) {
  EXPECT_EQ(after({remove_allocations, remove_markers},
                  box_in_state("v4 = int test equal v3, v1\n return v4")),
            ir(R"(
    b0:
      v0 = int parameter 0
      v1 = ref parameter 1
      v2 = ref load field:L:12 v1
      guard not_equal v0, 7 else unreached [@1 v2 ]
      v3 = int test equal v2, v1
      return v3)"));
}

// for (p = new Point(); p.x < 9;) p = new Point(p.x + 1), and then `ending`.
std::string loop_of_values(const std::string& ending) {
  return R"(
    b0:
      v0 = ref new class:Point [@0 ]
      jump -> b1
    b1: <- b0 b2
      v1 = ref phi v0, v3
      v2 = int load field:I:8 v1
      branch less v2, 9 -> b2, b3
    b2:
      v3 = ref new class:Point [@1 ]
      v4 = int add v2, 1
      store field:I:8 v4, v3
      jump -> b1
    b3:
    )" + ending;
}

TEST(EscapeAnalysis, ObjectsThatMeetInAPhiAreRemovedTogether) {
  EXPECT_EQ(after({remove_allocations}, loop_of_values("return v2")), ir(R"(
    b0:
      jump -> b1
    b1: <- b0 b2
      v0 = int phi 0, v1
      branch less v0, 9 -> b2, b3
    b2:
      v1 = int add v0, 1
      jump -> b1
    b3:
      return v0)"));
}

TEST(EscapeAnalysis, AnObjectThatMayHaveTwoNamesStays) {
  std::string text = ir(loop_of_values("deoptimize else unreached [@2 v0, v1 ]"));
  EXPECT_EQ(after({remove_allocations}, text), text);
}

TEST(Initialization, BarriersAndZerosGoOnlyUntilTheNextSafepoint) {
  EXPECT_EQ(after({simplify_initialization}, R"(
    b0:
      v0 = ref parameter 0
      v1 = ref new class:Point [@0 ]
      store field:I:8 0, v1
      store field:L:12 v0, v1
      store field:L:12 null, v1
      call v1 [@1 ]
      store field:L:16 v0, v1
      store field:I:8 0, v1
      return v1)"),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = ref new class:Point [@0 ]
      store field:L:12:no_barrier v0, v1
      store field:L:12:no_barrier null, v1
      call v1 [@1 ]
      store field:L:16 v0, v1
      store field:I:8 0, v1
      return v1)"));
}

}  // namespace
}  // namespace bromo::ir
