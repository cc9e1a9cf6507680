#include <gtest/gtest.h>

#include "compiler/ir_example.h"
#include "compiler/passes/passes.h"

namespace bromo::ir {
namespace {

TEST(IrText, WhatIsPrintedParsesBack) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = double parameter 1
      guard instance_of v0, class:Point else class_cast [@3 v0, _ ]
      branch less v1, 0.5D chance 0.75 -> b1, b2
    b1:
      store field:J:16:ordered -7L, v0
      jump -> b3
    b2:
      jump -> b3
    b3: <- b2 b1
      v2 = int phi 1, 2
      return v2)");
  EXPECT_EQ(after({}, text), text);
}

TEST(IrVerifier, RejectsAValueThatIsMissingOnOnePath) {
  std::string fault = fault_in(R"(
    b0:
      v0 = int parameter 0
      branch less v0, 0 -> b1, b2
    b1:
      v1 = int neg v0
      return v1
    b2:
      return v1)");
  EXPECT_TRUE(fault.ends_with("an input is not available")) << fault;
}

TEST(IrVerifier, RejectsMixedTypesAndMissingStates) {
  EXPECT_TRUE(fault_in("b0:\n v0 = int add 1, 2L\n return v0").ends_with("has the wrong type"));
  EXPECT_TRUE(fault_in("b0:\n poll\n return").ends_with("missing or needless state"));
}

TEST(Simplify, ASelectDoesNotTakeOverATypeTest) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int test instance_of v0, class:Point
      v2 = long select equal v1, 0, 3L, 5L
      return v2)");
  EXPECT_EQ(after({simplify_alone}, text), text);
}

TEST(Simplify, EqualValuesAreComputedOnce) {
  EXPECT_EQ(after({simplify_alone}, R"(
    b0:
      v0 = int parameter 0
      v1 = int add 3, v0
      v2 = int sub v0, -3
      v3 = int mul v1, v2
      return v3)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      v1 = int add v0, 3
      v2 = int mul v1, v1
      return v2)"));
}

TEST(Simplify, ConstantsFoldByJavaRules) {
  auto fold = [](const std::string& operation) {
    return after({simplify_alone}, "b0:\n v0 = " + operation + "\n return v0");
  };
  EXPECT_EQ(fold("int div -2147483648, -1"), ir("b0:\n return -2147483648"));
  EXPECT_EQ(fold("int shl 1, 33"), ir("b0:\n return 2"));
  EXPECT_EQ(fold("long ushr -1L, 60"), ir("b0:\n return 15L"));
  EXPECT_EQ(fold("int convert 1e30D"), ir("b0:\n return 2147483647"));
  EXPECT_EQ(fold("int compare -1 nanD, 0D"), ir("b0:\n return -1"));
}

TEST(Simplify, AComparisonThatHoldsForNanStaysSo) {
  EXPECT_EQ(after({simplify_alone}, R"(
    b0:
      v0 = float parameter 0
      v1 = int compare 1 v0, 2F
      v2 = int test greater_or_equal v1, 0
      return v2)"),
            ir(R"(
    b0:
      v0 = float parameter 0
      v1 = int test above_or_equal v0, 2F
      return v1)"));
}

TEST(Simplify, ATestThatAnEarlierOneDecidesIsRemoved) {
  EXPECT_EQ(after({simplify_alone}, R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      guard instance_of v0, class:Point else class_cast [@0 ]
      guard not_equal v0, null else null_check [@1 ]
      guard castable v0, class:Base else class_cast [@2 ]
      guard below v1, 10 else range_check [@3 ]
      branch less v1, 0 -> b1, b2
    b1:
      return 1
    b2:
      return 2)"),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int parameter 1
      guard instance_of v0, class:Point else class_cast [@0 ]
      guard below v1, 10 else range_check [@3 ]
      return 2)"));
}

TEST(Simplify, AStoreIsForwardedUnlessAnotherObjectMayBeTheSame) {
  EXPECT_EQ(after({simplify_alone}, R"(
    b0:
      v0 = ref parameter 0
      v1 = ref parameter 1
      store field:I:8 1, v0
      store field:I:12 2, v0
      store field:I:12 3, v1
      v2 = int load field:I:8 v0
      v3 = int load field:I:12 v0
      v4 = int add v3, v2
      return v4)"),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = ref parameter 1
      store field:I:8 1, v0
      store field:I:12 2, v0
      store field:I:12 3, v1
      v2 = int load field:I:12 v0
      v3 = int add v2, 1
      return v3)"));
}

TEST(Simplify, NoValueIsReusedAcrossAVolatileLoad) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = int load field:I:8 v0
      v2 = int load field:I:12:ordered v0
      v3 = int load field:I:8 v0
      v4 = int sub v1, v3
      return v4)");
  EXPECT_EQ(after({simplify_alone}, text), text);
}

TEST(Lowering, DivisionByAConstantBecomesAMultiplication) {
  EXPECT_EQ(after({lower_alone}, R"(
    b0:
      v0 = int parameter 0
      v1 = int div v0, 10
      return v1)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      v1 = int shr v0, 31
      v2 = long convert v0
      v3 = long mul v2, 3435973837L
      v4 = long shr v3, 35
      v5 = int convert v4
      v6 = int sub v5, v1
      return v6)"));
}

TEST(Selects, ABranchThatGoesBothWaysBecomesAMaximum) {
  EXPECT_EQ(after({convert_branches_to_selects, simplify_alone}, R"(
    b0:
      v0 = int parameter 0
      v1 = int parameter 1
      branch less v0, v1 -> b1, b2
    b1:
      jump -> b3
    b2:
      jump -> b3
    b3: <- b1 b2
      v2 = int phi v1, v0
      return v2)"),
            ir(R"(
    b0:
      v0 = int parameter 0
      v1 = int parameter 1
      v2 = int max v1, v0
      return v2)"));
}

TEST(Selects, APredictableBranchStays) {
  std::string text = ir(R"(
    b0:
      v0 = int parameter 0
      branch less v0, 5 chance 0.99 -> b1, b2
    b1:
      jump -> b3
    b2:
      jump -> b3
    b3: <- b1 b2
      v1 = int phi v0, 0
      return v1)");
  EXPECT_EQ(after({convert_branches_to_selects}, text), text);
}

TEST(Stores, OneThatIsOverwrittenUnseenOrChangesNothingGoes) {
  EXPECT_EQ(after({simplify_alone, remove_dead_stores}, R"(
    b0:
      v0 = ref parameter 0
      v1 = ref parameter 1
      v2 = int load field:I:12 v0
      store field:I:12 v2, v0
      store field:I:8 1, v0
      store field:I:8 2, v0
      v3 = int load field:I:8 v1
      store field:I:8 3, v0
      guard not_equal v3, 7 else unreached [@1 v0 ]
      store field:I:8 4, v0
      return)"),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = ref parameter 1
      store field:I:8 2, v0
      v2 = int load field:I:8 v1
      store field:I:8 3, v0
      guard not_equal v2, 7 else unreached [@1 v0 ]
      store field:I:8 4, v0
      return)"));
}

TEST(Fences, ThoseBeforePublicationOrAnotherFenceGo) {
  EXPECT_EQ(after({remove_fences}, R"(
    b0:
      v0 = ref parameter 0
      v1 = ref new class:Point [@0 ]
      store field:I:8:ordered 1, v1
      fence 1
      store field:L:12 v1, v0
      store field:I:8:ordered 2, v1
      fence 1
      store field:I:16:ordered 3, v0
      fence 1
      v2 = int load field:I:8:ordered v0
      store field:I:8:ordered 4, v1
      fence 1
      return)"),
            ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = ref new class:Point [@0 ]
      store field:I:8 1, v1
      store field:L:12 v1, v0
      store field:I:8:ordered 2, v1
      store field:I:16:ordered 3, v0
      fence 1
      v2 = int load field:I:8:ordered v0
      store field:I:8:ordered 4, v1
      fence 1
      return)"));
}

TEST(Fences, OneStaysIfTheNextGoes) {
  std::string result = after({remove_fences}, R"(
    b0:
      v0 = ref parameter 0
      v1 = ref new class:Point [@0 ]
      store field:I:8:ordered 1, v0
      fence 1
      store field:I:8:ordered 2, v1
      fence 1
      v2 = int load field:I:12:ordered v0
      return v2)");
  EXPECT_NE(result.find("ordered 1, v0\n  fence"), std::string::npos) << result;
}

TEST(Stores, OneBeforeAPublicationStays) {
  std::string text = ir(R"(
    b0:
      v0 = ref parameter 0
      v1 = ref new class:Point [@0 ]
      store field:I:8 1, v1
      store field:L:12 v1, v0
      store field:I:8 2, v1
      return)");
  EXPECT_EQ(after({remove_dead_stores}, text), text);
}

}  // namespace
}  // namespace bromo::ir
