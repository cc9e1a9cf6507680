// How far a method has come through the tiers.
#pragma once

#include <atomic>
#include <cstdint>

namespace bromo {

class CompiledMethod;

struct CompilationState {
  // The code that is in use, newest first. Guarded by the lock of runtime/code_registry.cc.
  CompiledMethod* first_code = nullptr;
  std::atomic<uint8_t> failed_kinds = 0;    // A bit for each kind of compilation that gave up.
  std::atomic<uint8_t> osr_misses = 0;      // Hot loops met since one last had code to enter.
  std::atomic<uint16_t> discard_count = 0;  // Of code that trapped too often or became invalid.
};

}  // namespace bromo
