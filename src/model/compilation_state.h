// How far a method has come through the tiers.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

namespace bromo {

class CompiledMethod;

// What the cache keeps in memory about a method.
struct CacheState {
  virtual ~CacheState() = default;
};

struct CompilationState {
  // The code that is in use, newest first. Guarded by the lock of runtime/code_registry.cc.
  CompiledMethod* first_code = nullptr;
  std::atomic<uint8_t> failed_kinds = 0;    // A bit for each kind of compilation that gave up.
  std::atomic<uint8_t> osr_misses = 0;      // Hot loops met since one last had code to enter.
  std::atomic<uint16_t> discard_count = 0;  // Of code that trapped too often or became invalid.

  // While code from an earlier run is waiting for its facts, the budget is handed out in slices.
  std::atomic<int32_t> next_slice = 0;
  std::atomic<int32_t> withheld_budget = 0;
  std::atomic<bool> has_earlier_profile = false;
  std::atomic<bool> is_profile_saved = false;
  std::unique_ptr<CacheState> cache_state;
};

}  // namespace bromo
