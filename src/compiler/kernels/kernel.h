// A kernel is an innermost loop over primitive arrays or raw memory, compiled by LLVM as a leaf
// function:
//
//   void kernel(uint64_t* values, Array* first, Array* second, ...)
//
// `values` holds the loop's other inputs, and receives what its header's phis are at the end. LLVM
// learns nothing of collection or deoptimisation: the loop has no check, call or safepoint left.
// It ends after kMostRounds iterations, so that its caller can poll.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "compiler/passes/loops/loops.h"

namespace bromo::ir {

struct KernelLoop {
  static constexpr int64_t kMostRounds = 1 << 16;

  // Nothing unless the loop can be a kernel, and looks as if it would vectorise.
  static std::optional<KernelLoop> of(const Loop& loop);

  const Loop* loop;
  CountedLoop counted;
  std::vector<Node*> arrays;
  // The first values of the header's phis, in their order, and then the other invariants.
  std::vector<Node*> values;
  bool may_fault = false;  // See ir/faults.h. Such a kernel has at most four arrays.
};

// The loop stays behind its kernel, and goes on keeping objects alive. Besides its own poll, it may
// have one on its way back that an inner loop left behind.
inline bool is_left_out_of_kernel(const Node& node) {
  return node.is(Opcode::kPoll) || node.is(Opcode::kKeepAlive);
}

// A module in LLVM's text form. Its function `kernel` has the attributes `#0`, which it leaves
// open.
std::string to_llvm_text(const KernelLoop& kernel);

// Machine code that runs at any address that is a multiple of kAlignment.
struct Kernel {
  static constexpr size_t kAlignment = 64;

  std::vector<uint8_t> bytes;
  bool may_fault = false;
};

// Null if LLVM is not installed, or does not vectorise the loop. The result lasts until the process
// ends. The back end sets this.
inline constinit const Kernel* (*compile_kernel)(const KernelLoop& loop) = nullptr;

}  // namespace bromo::ir
