// What running a method has shown: the counts that its quick code keeps, and the traps that any of
// its compiled code has taken. Threads update the counts without synchronising, so they are hints.
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>

#include "base/bits.h"
#include "base/function_ref.h"
#include "classfile/types.h"

namespace bromo {

struct Method;

// One 32-bit cell per byte of bytecode follows this header, so an instruction finds its cells
// without a table. A profile is in low memory, and lasts as long as its class.
//
// | Instruction              | cells, from its bci on                                          |
// | conditional branch       | times taken, times not taken                                    |
// | switch                   | one count per case, then the default's                          |
// | virtual call, type test  | first class seen, second class seen with flags, times not first |
struct Profile {
  static constexpr uint32_t kTaken = 0, kNotTaken = 1;
  static constexpr uint32_t kFirstClass = 0, kSecondClass = 1, kMisses = 2;
  // In the low bits of the kSecondClass cell, which a class's alignment leaves free.
  static constexpr uint32_t kSawMoreClasses = 1, kSawNull = 2;
  // At a call that has seen a third class, that cell leads to its ReceiverCounts instead.
  static constexpr uint32_t kHasCounts = 4;

  // Makes it on first use. Null if metaspace is full. Thread-safe.
  static Profile* of(Method& method);
  static size_t size_for(const Method& method);
  // Null if the method has none yet.
  static Profile* find(const Method& method);

  // Clears the classes that are being unloaded from all profiles.
  static void forget_dead_classes();

  uint32_t* cells(Bci bci) { return reinterpret_cast<uint32_t*>(this + 1) + to_number(bci); }

  uint32_t invocations = 0;     // Of quick code, inlined copies included.
  uint32_t loop_work = 0;       // Iterations that optimised code would have liked to vectorise.
  uint32_t optimized_size = 0;  // The nodes that the optimising tier last made for the method.
};

// Why compiled code gave a frame back to the interpreter.
enum class TrapReason : uint8_t {
  // The instruction is about to throw.
  kNullCheck,
  kRangeCheck,
  kDivisionByZero,
  kClassCast,
  kArrayStore,
  kNegativeArraySize,
  // The instruction's operand was not ready when the code was compiled.
  kUnlinked,
  kUninitialized,
  // A guess was wrong.
  kUnreached,
  kUnexpectedClass,
  kUnexpectedNull,
  kHoistedCheck,  // Recorded at the loop's header.
  kLoopLimit,     // Likewise.
  kIntrinsic,     // The arguments need the method's real body.
  kUnbalancedLock,
  kLongLoop,        // It has run long enough to be worth vectorising.
  kManyIterations,  // The loop is too long to run without a poll. Recorded at its header.
  kChangedFinal,    // A final field of a new object no longer holds what was put there.
  // An exception arrived at a call with no exception edge. Recorded in each inlined scope.
  kException,
};

std::string_view name_of(TrapReason reason);

// The compiler makes no guess twice: it leaves out whatever took a trap at that place before.
// Thread-safe.
class TrapHistory {
 public:
  TrapHistory() = default;
  ~TrapHistory();
  TrapHistory(const TrapHistory&) = delete;
  TrapHistory& operator=(const TrapHistory&) = delete;

  void record(Bci bci, TrapReason reason);
  bool contains(Bci bci, TrapReason reason) const;
  // The places at which the method has trapped for this reason.
  uint32_t count(TrapReason reason) const;
  void for_each(FunctionRef<void(Bci, TrapReason)> visit) const;

 private:
  struct Entry {
    Bci bci;
    TrapReason reason;
    Entry* next;
  };

  std::atomic<Entry*> first_ = nullptr;
};

}  // namespace bromo
