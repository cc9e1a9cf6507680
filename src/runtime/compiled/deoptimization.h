// Replaces a compiled frame with the interpreter frames that it stands for.
//
// It is eager when the code itself takes a trap. It is lazy when the code is invalidated, or an
// exception arrives for which it has no landing pad: then the frame's return address is changed,
// and it is replaced once its callee is done. Either way a stub saves the registers, calls
// `deoptimize`, and pushes the words that this returns.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/per_thread.h"
#include "code/frame_tables.h"
#include "threads/frame.h"

namespace bromo {

struct Resumption {
  Address sp;  // Before the words are pushed.
  const uint64_t* words;
  size_t word_count;
  Address fp, pc;
  uint64_t result;  // For kResultRegister.
};

// Where a thread keeps a Resumption and its words, which outlive the C++ frames that they replace.
struct ResumptionBuffer {
  static ResumptionBuffer& of_current_thread() { return PerThread<ResumptionBuffer>::get(); }

  Resumption resumption{};
  std::vector<uint64_t> words;
};

void mark_for_deoptimization(const Frame& frame);

// For the thread's top frame. A pending exception is thrown in the new frames. The answer is good
// until the thread's next safepoint.
const Resumption& deoptimize(Thread& thread, const SavedRegisters& registers);

}  // namespace bromo
