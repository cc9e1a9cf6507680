#include "classfile/verifier.h"

#include <gtest/gtest.h>

#include "classfile/jdk_hierarchy.h"
#include "classfile/test_class.h"

namespace bromo {
namespace {

using enum Op;

constexpr char kAccepted[] = "accepted";
constexpr char kBadOperand[] = "Bad type on operand stack";
constexpr char kObject[] = "java/lang/Object";

class Verifier : public testing::Test, protected TestClass {
 protected:
  std::string message(const TestMethod& method) {
    ParseResult parsed = parse_class(write(method), {});
    if (parsed.shape == nullptr) return parsed.message;
    JdkHierarchy hierarchy(*parsed.shape);
    Result<Verdict> verdict = verify_class(*parsed.shape, hierarchy);
    if (!verdict.ok()) return "thrown";
    return verdict.value().kind == Verdict::Kind::kAccepted ? kAccepted : verdict.value().message;
  }
  std::string verdict(const TestMethod& method) {
    std::string text = message(method);
    return text.substr(0, text.find('\n'));
  }
  std::string returning(const std::string& from, const std::string& to) {
    return verdict({.descriptor = "(" + from + ")" + to, .code = {kAload0, kAreturn}});
  }
  std::string constructor(const std::vector<Piece>& code) {
    return verdict({.name = "<init>", .flags = 0, .code = code});
  }
};

// The rules that do not involve stack maps hold under both algorithms.
class EitherVerifier : public Verifier, public testing::WithParamInterface<uint16_t> {
 protected:
  EitherVerifier() { version = GetParam(); }
};
INSTANTIATE_TEST_SUITE_P(Versions, EitherVerifier, testing::Values(kVersionJava5, kVersionJava17));

TEST_P(EitherVerifier, StackStaysWithinItsBounds) {
  EXPECT_EQ(verdict({.code = {kPop, kReturn}}), "Operand stack underflow");
  EXPECT_EQ(verdict({.max_stack = 1, .code = {kLconst0, kReturn}}), "Operand stack overflow");
}

TEST_P(EitherVerifier, OperandsHaveTheTypesThatInstructionsExpect) {
  EXPECT_EQ(verdict({.code = {kIconst0, kIconst1, kIadd, kReturn}}), kAccepted);
  EXPECT_EQ(verdict({.code = {kFconst0, kIconst1, kIadd, kReturn}}), kBadOperand);
  EXPECT_EQ(verdict({.code = {kIconst0, kMonitorenter, kReturn}}), kBadOperand);
  EXPECT_EQ(verdict({.descriptor = "([I)V", .code = {kAload0, kIconst0, kBaload, kReturn}}),
            "Bad type on operand stack in baload");
}

TEST_P(EitherVerifier, LongsAreNeverSplit) {
  EXPECT_EQ(verdict({.code = {kLconst0, kIconst0, kDupX2, kReturn}}), kAccepted);
  EXPECT_EQ(verdict({.code = {kLconst0, kPop, kReturn}}), kBadOperand);
  EXPECT_EQ(verdict({.code = {kLconst0, kSwap, kReturn}}), kBadOperand);
  EXPECT_EQ(verdict({.code = {kIconst0, kLconst0, kDupX2, kReturn}}), kBadOperand);
  EXPECT_EQ(verdict({.descriptor = "(J)J", .code = {kIconst0, kIstore1, kLload0, kLreturn}}),
            "Bad local variable type");
}

TEST_P(EitherVerifier, LocalsExistEvenWhenNamedByAShortForm) {
  EXPECT_EQ(verdict({.code = {kLconst0, kLstore3, kReturn}}), "Local variable table overflow");
  EXPECT_EQ(verdict({.code = {kReturn, kIload, 9}}), "Illegal local variable number");
}

TEST_P(EitherVerifier, ReferencesAreAssignableUpwardsAndToAnyInterface) {
  EXPECT_EQ(returning("Ljava/lang/Integer;", "Ljava/lang/Number;"), kAccepted);
  EXPECT_EQ(returning("Ljava/lang/Number;", "Ljava/lang/Integer;"), "Bad return type");
  EXPECT_EQ(returning("Ljava/lang/Object;", "Ljava/lang/Runnable;"), kAccepted);
  EXPECT_EQ(returning("[[I", "[Ljava/lang/Cloneable;"), kAccepted);
  EXPECT_EQ(returning("[I", "Ljava/lang/Runnable;"), "Bad return type");
  EXPECT_EQ(returning("[B", "[I"), "Bad return type");
}

TEST_P(EitherVerifier, ClassesAreLoadedOnlyWhenNeeded) {
  EXPECT_EQ(returning("LMissing;", "LMissing;"), kAccepted);
  EXPECT_EQ(returning("LMissing;", "Ljava/lang/Runnable;"), kAccepted);
  EXPECT_EQ(returning("LMissing;", "Ljava/lang/Number;"), "thrown");
}

TEST_P(EitherVerifier, ObjectsAreInitializedBeforeUse) {
  CpIndex init = member(kObject, "<init>", "()V");
  EXPECT_EQ(verdict({.code = {kNew, type(kObject), kCheckcast, type("T"), kReturn}}), kBadOperand);
  EXPECT_EQ(verdict({.code = {kNew, type("T"), kInvokespecial, init, kReturn}}),
            "Call to wrong <init> method");
  EXPECT_EQ(constructor({kAload0, kInvokespecial, init, kReturn}), kAccepted);
  EXPECT_EQ(constructor({kReturn}), "Constructor must call super() or this() before return");
  EXPECT_EQ(constructor({kAload0, kInvokespecial, init, kAload0, kInvokespecial, init, kReturn}),
            "Bad operand type when invoking <init>");
}

TEST_P(EitherVerifier, ProtectedMembersAreUsedOnOwnInstancesOnly) {
  std::vector<Piece> code{kAload0, kInvokevirtual, member(kObject, "clone", "()Ljava/lang/Object;"),
                          kReturn};
  EXPECT_EQ(verdict({.descriptor = "(LT;)V", .code = code}), kAccepted);
  EXPECT_EQ(verdict({.descriptor = "([I)V", .code = code}), kAccepted);
  EXPECT_EQ(verdict({.descriptor = "(Ljava/lang/String;)V", .code = code}),
            "Bad access to protected data in invokevirtual");
}

TEST_F(Verifier, JumpsNeedAMatchingFrame) {
  TestMethod method{.descriptor = "(I)V", .code = {kIload0, kIfeq, u2(3), kReturn}};
  EXPECT_EQ(verdict(method), "Expecting a stackmap frame at branch target 4");
  method.stack_map = {u2(1), 4};
  EXPECT_EQ(verdict(method), kAccepted);
  method.stack_map = {u2(1), 255, u2(4), u2(1), 2, u2(0)};
  EXPECT_EQ(message(method), R"(Inconsistent stackmap frames at branch target 4
Exception Details:
  Location:
    T.m(I)V @1: ifeq
  Reason:
    Type integer (current frame, locals[0]) is not assignable to float (stack map, locals[0])
  Current Frame:
    bci: @1
    flags: { }
    locals: { integer }
    stack: { }
  Stackmap Frame:
    bci: @4
    flags: { }
    locals: { float }
    stack: { }
  Bytecode:
    0000000: 1a99 0003 b1
  Stackmap Table:
    full_frame(@4,{Float},{})
)");
}

TEST_F(Verifier, HandlersSeeEveryStoreInTheirRange) {
  EXPECT_EQ(verdict({.descriptor = "(I)V",
                     .code = {kFconst0, kFstore0, kReturn, kReturn},
                     .handlers = {{Bci{0}, Bci{3}, Bci{3}}},
                     .stack_map = {u2(1), 64 + 3, 7, type(kObject)}}),
            "Stack map does not match the one at exception handler 3");
}

TEST_F(Verifier, OnlyVersion50FallsBackToInference) {
  TestMethod method{.code = {kGoto, u2(3), kReturn}, .stack_map = {u2(1), 2}};
  EXPECT_EQ(verdict(method), "StackMapTable error: bad offset");
  version = kVersionJava6;
  EXPECT_EQ(verdict(method), kAccepted);
}

TEST_F(Verifier, Version50SurvivesATableThatIsStaleButNotOneThatIsMalformed) {
  auto check = [&](const std::vector<Piece>& table, const std::string& problem, bool is_stale) {
    TestMethod method{.max_stack = 1, .code = {kGoto, u2(3), kReturn}, .stack_map = table};
    std::string refusal = "StackMapTable format error: " + problem + " in method T.m()V";
    version = kVersionJava7;
    EXPECT_EQ(verdict(method), refusal);
    version = kVersionJava6;
    EXPECT_EQ(verdict(method), is_stale ? kAccepted : refusal);
  };
  check({u2(1), 248, u2(3)}, "bad type array size", true);           // Chops a local of none.
  check({u2(1), 254, u2(3), 4, 4, 4}, "bad type array size", true);  // Three longs in locals.
  check({u2(1), 64 + 3, 4}, "bad type array size", true);            // A long on the stack.
  check({u2(1), 64 + 3, 8, u2(0)}, "bad offset for Uninitialized", true);
  check({u2(1), 253, u2(3), 8, u2(0), 9}, "bad verification type", false);
  check({u2(1), 64 + 3, 7, u2(0)}, "bad class index", false);
  check({u2(1), 254, u2(3), 4, 4}, "access beyond the end of attribute", false);
}

TEST_F(Verifier, InferenceMergesTheTypesOfAllPaths) {
  version = kVersionJava5;
  auto choose = [&](const std::string& descriptor) {
    return verdict({.descriptor = descriptor,
                    .code = {kAload0, kDup, kIfnull, u2(5), kPop, kAload1, kAreturn}});
  };
  EXPECT_EQ(choose("(Ljava/lang/Long;Ljava/lang/Byte;)Ljava/lang/Number;"), kAccepted);
  EXPECT_EQ(choose("(Ljava/lang/Long;Ljava/lang/String;)Ljava/lang/Number;"), "Bad return type");
  EXPECT_EQ(verdict({.code = {kIconst0, kGoto, u2(-1)}}), "Inconsistent stack height 1 != 0");
}

TEST_F(Verifier, SubroutinesReturnOnlyThroughTheirOwnAddress) {
  auto subroutine = [&](std::vector<Piece> code) {
    code.insert(code.begin(), {kJsr, u2(4), kReturn, kAstore0});
    return verdict({.code = code});
  };
  EXPECT_EQ(subroutine({kRet, 0}), "Bad instruction: a8");
  version = kVersionJava6;
  EXPECT_EQ(subroutine({kRet, 0}), kAccepted);
  EXPECT_EQ(subroutine({kAconstNull, kAstore0, kRet, 0}), "Bad local variable type");
  EXPECT_EQ(subroutine({kAload0, kRet, 0}), "Bad local variable type");
  EXPECT_EQ(subroutine({kJsr, u2(-1), kRet, 0}), "Recursive call to jsr entry");
}

}  // namespace
}  // namespace bromo
