// Every operation of the IR, with its inputs and effects, stated once.
//
// Arithmetic is Java's, in the node's type. A "class" is an int that holds a Class's address.
// An "address" is a base and perhaps an index; see Access. A "test" is Node::condition applied to
// the first two inputs. A node that is said to have a state may reach a safepoint or deoptimise.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/bits.h"

namespace bromo::ir {

// clang-format off
#define BROMO_IR_OPCODES(X)                                                                        \
  /* Constants belong to no block: each use makes its own copy. */                                 \
  X(kConstant, "constant", kPure)         /* `bits`: ints sign-extended, floats raw; or null */    \
  X(kObjectConstant, "object", kPure)     /* What the root slot `root` holds; never null */        \
  X(kClassConstant, "class", kPure)       /* `cls` */                                              \
                                                                                                   \
  /* These come first in their block. */                                                           \
  X(kParameter, "parameter", kPinned)     /* The argument in JVM slot `bits` */                    \
  X(kOsrLocal, "osr_local", kPinned)      /* Local `bits` of the interpreter frame taken over */   \
  X(kCaughtException, "caught", kPinned)  /* Starts the target of an exception edge */             \
  X(kPhi, "phi", kPinned)                 /* One input per predecessor, in Block::phis */          \
                                                                                                   \
  X(kAdd, "add", kPure | kCommutative)                                                             \
  X(kSub, "sub", kPure)                                                                            \
  X(kMul, "mul", kPure | kCommutative)                                                             \
  X(kDiv, "div", kPure | kGuarded)        /* An integer divisor is not 0, but may be -1 */         \
  X(kRem, "rem", kPure | kGuarded)        /* Likewise. Integers only */                            \
  X(kNeg, "neg", kPure)                                                                            \
  X(kAnd, "and", kPure | kCommutative)                                                             \
  X(kOr, "or", kPure | kCommutative)                                                               \
  X(kXor, "xor", kPure | kCommutative)                                                             \
  X(kShl, "shl", kPure)                   /* value, int count; the count is masked as in Java */   \
  X(kShr, "shr", kPure)                                                                            \
  X(kUshr, "ushr", kPure)                                                                          \
  X(kRotateLeft, "rotate_left", kPure)                                                             \
  X(kMulHigh, "mul_high", kPure | kCommutative) /* Longs: the signed product's upper half */       \
  X(kMin, "min", kPure | kCommutative)    /* As in Math, on floats too */                          \
  X(kMax, "max", kPure | kCommutative)                                                             \
  X(kAbs, "abs", kPure)                   /* Floats and doubles only, as are the next three */     \
  X(kSqrt, "sqrt", kPure)                                                                          \
  X(kFma, "fma", kPure)                   /* a * b + c */                                          \
  X(kRound, "round", kPure)               /* `bits`: 0 to even, 1 down, 2 up */                    \
  X(kBitCount, "bit_count", kPure)        /* These three take an int or long, and give an int */   \
  X(kLeadingZeros, "leading_zeros", kPure)                                                         \
  X(kTrailingZeros, "trailing_zeros", kPure)                                                       \
  X(kReverseBytes, "reverse_bytes", kPure)                                                         \
  X(kConvert, "convert", kPure)           /* From the input's type, as `i2l` to `d2f` do */        \
  X(kZeroExtend, "zero_extend", kPure)    /* Int to long */                                        \
  X(kToByte, "to_byte", kPure)            /* `i2b` */                                              \
  X(kToShort, "to_short", kPure)          /* `i2s` */                                              \
  X(kBitCast, "bit_cast", kPure)          /* Between int and float, or long and double */          \
  X(kCompare, "compare", kPure)           /* a, b: -1, 0 or 1; `bits` if either is NaN */          \
  X(kTest, "test", kPure)                 /* test: 1 or 0 */                                       \
  X(kSelect, "select", kPure)             /* test (numbers or references), if true, if false */    \
                                                                                                   \
  X(kLoadClass, "load_class", kPure | kGuarded)     /* object */                                   \
  X(kArrayLength, "array_length", kPure | kGuarded) /* array */                                    \
  X(kLoad, "load", kReads | kGuarded)     /* address; `access` */                                  \
  X(kStore, "store", kWrites)             /* value, address; `access` */                           \
  /* Atomic, on an int, long or reference. They have `access`, and are full fences. */             \
  X(kCompareAndSet, "compare_and_set", kFences)           /* expected, new, address: 1 or 0 */     \
  X(kCompareAndExchange, "compare_and_exchange", kFences) /* Likewise, giving the old value */     \
  X(kExchange, "exchange", kFences)       /* new, address: the old value */                        \
  X(kFetchAdd, "fetch_add", kFences)      /* addend, address: the old value */                     \
  X(kFence, "fence", kFences)             /* Orders earlier stores before later loads */           \
  X(kOrder, "order", kFences)             /* No code: only keeps accesses from moving past it */   \
  X(kKeepAlive, "keep_alive", kEffect)    /* object. No code: reachabilityFence */                 \
  X(kCurrentThread, "current_thread", kPure) /* The Thread's address, as a long */                 \
  X(kBox, "box", kPinned)                 /* class, what `valueOf` gave, its content; `access` */  \
  X(kHeldLock, "held_lock", kPinned)      /* The object `bits` below the lock stack's top */       \
                                                                                                   \
  /* These have a state, from before their instruction, for their slow paths. */                   \
  X(kNew, "new", kPinned)                 /* class constant, which is initialised */               \
  X(kNewArray, "new_array", kPinned)      /* class, length >= 0; elements are of `access.type` */  \
  X(kLock, "lock", kFences)               /* object; `bits` is 1 for the entry of the root */      \
  X(kPoll, "poll", kEffect)               /* Lets the world stop */                                \
  X(kCountDown, "count_down", kEffect)    /* A poll that also charges the root method's budget */  \
  X(kCheckpoint, "checkpoint", kEffect)   /* No code: lends its state to `sink_allocations` */     \
  X(kGuard, "guard", kEffect)             /* test: takes `trap` unless it holds */                 \
                                                                                                   \
  X(kUnlock, "unlock", kFences)           /* object, which is on top of the lock stack */          \
  X(kCount, "count", kEffect)             /* Adds one to the 32 bits at `cell` */                 \
  X(kTally, "tally", kEffect)             /* int: adds it to `cell`, and gives the sum */          \
  X(kProfileClass, "profile_class", kEffect) /* object or null: updates the cells at `cell` */     \
  X(kProfileReceiver, "profile_receiver", kEffect) /* Likewise, and counts classes if many */      \
                                                                                                   \
  /* Calls take one input per argument, and have a state. A call with an exception edge is its     \
     block's last node: successor 0 follows a return, and successor 1 a throw. */                  \
  X(kCall, "call", kCalls)                /* Through the entry of `method` */                      \
  X(kCallVirtual, "call_virtual", kCalls) /* Selects `method`; the last input is the class */      \
  X(kCallInterface, "call_interface", kCalls) /* Likewise; throws unless that implements it */     \
  X(kCallRuntime, "call_runtime", kCalls) /* `helper`, through Stubs::call_runtime */              \
  X(kCallKernel, "call_kernel", kCalls)   /* `kernel`, as a leaf. See kernels/kernel.h */          \
  X(kCallLeaf, "call_leaf", kCalls)       /* `helper`, by the C convention. No state or edge */    \
                                                                                                   \
  X(kJump, "jump", kEndsBlock)                                                                     \
  X(kBranch, "branch", kEndsBlock)        /* test: successor 0 if it holds; `probability` */       \
  X(kSwitch, "switch", kEndsBlock)        /* int; `table` */                                       \
  X(kReturn, "return", kEndsBlock)        /* Perhaps a value */                                    \
  X(kThrow, "throw", kEndsBlock)          /* exception: pops the frame, which holds no lock */     \
  X(kDeoptimize, "deoptimize", kEndsBlock) /* Takes `trap`. Has a state */                         \
  X(kUnreachable, "unreachable", kEndsBlock) /* Follows a call that always throws */               \
                                                                                                   \
  /* In no block, and only in frame states: stands for one of FrameState::objects. */              \
  X(kVirtualObject, "virtual_object", kPinned)
// clang-format on

enum class Opcode : uint8_t {
#define BROMO_ENUMERATOR(opcode, name, effects) opcode,
  BROMO_IR_OPCODES(BROMO_ENUMERATOR)
#undef BROMO_ENUMERATOR
};

// What passes must know before they move, merge or drop a node.
enum Effects : uint8_t {
  kPinned = 0,            // Stays where it is, but goes if its value is unused.
  kPure = 1 << 0,         // Its value follows from its inputs alone.
  kCommutative = 1 << 1,  // Its two inputs may be swapped.
  kGuarded = 1 << 2,      // Safe only after the tests that precede it.
  kReads = 1 << 3,
  kEffect = 1 << 4,  // Stays even if its value is unused.
  kWrites = 1 << 5 | kEffect,
  kFences = kReads | kWrites,  // No load or store may pass it.
  kCalls = 1 << 6 | kFences,   // Keeps no register.
  kEndsBlock = 1 << 7 | kEffect,
};

struct OpcodeTraits {
  char name[23];
  uint8_t effects;
};

inline constexpr OpcodeTraits kOpcodeTraits[] = {
#define BROMO_TRAITS(opcode, name, effects) {name, effects},
    BROMO_IR_OPCODES(BROMO_TRAITS)
#undef BROMO_TRAITS
};

constexpr std::string_view name_of(Opcode opcode) { return kOpcodeTraits[to_number(opcode)].name; }
constexpr bool has_effects(Opcode opcode, Effects effects) {
  return (kOpcodeTraits[to_number(opcode)].effects & effects) == effects;
}

constexpr bool has_test(Opcode opcode) {
  return opcode == Opcode::kTest || opcode == Opcode::kSelect || opcode == Opcode::kGuard ||
         opcode == Opcode::kBranch;
}
constexpr bool decides_path(Opcode opcode) {
  return opcode == Opcode::kGuard || opcode == Opcode::kBranch || opcode == Opcode::kSwitch;
}
constexpr bool is_leaf_call(Opcode opcode) {
  return opcode == Opcode::kCallLeaf || opcode == Opcode::kCallKernel;
}
constexpr bool has_address(Opcode opcode) {
  return opcode >= Opcode::kLoad && opcode <= Opcode::kFetchAdd;
}
constexpr bool has_access(Opcode opcode) { return has_address(opcode) || opcode == Opcode::kBox; }

// Booleans, bytes, chars and shorts are ints. A reference is a full address.
enum class Type : uint8_t { kInt, kLong, kFloat, kDouble, kReference, kVoid };

constexpr bool is_floating(Type type) { return type == Type::kFloat || type == Type::kDouble; }
constexpr bool is_integral(Type type) { return type == Type::kInt || type == Type::kLong; }
constexpr bool is_wide(Type type) { return type == Type::kLong || type == Type::kDouble; }

// Each is next to its negation.
enum class Condition : uint8_t {
  // On numbers, and the first two on references. If either is NaN, only kNotEqual holds.
  kEqual,
  kNotEqual,
  kLess,
  kGreaterOrEqual,
  kGreater,
  kLessOrEqual,
  // On integers, unsigned. On floats and doubles: as the signed ones, but they hold for NaN.
  kBelow,
  kAboveOrEqual,
  kAbove,
  kBelowOrEqual,
  // On integers: whether `a & b` is zero.
  kNoCommonBits,
  kCommonBits,
  // On an object and a class. Null is no instance, but is castable.
  kInstanceOf,
  kNotInstanceOf,
  kCastable,
  kNotCastable,
  // On two classes.
  kSubtype,
  kNotSubtype,
};

constexpr bool is_type_test(Condition condition) { return condition >= Condition::kInstanceOf; }
// Holds just when `condition` does not, for operands of this type.
Condition negate(Condition condition, Type operands);
// Holds for (b, a) just when `condition` holds for (a, b). Not for type tests.
Condition commute(Condition condition);
std::string_view name_of(Condition condition);
std::string_view name_of(Type type);

}  // namespace bromo::ir
