// What the compilers have done so far, for CompilationMXBean and jstat.
#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

namespace bromo {

struct CompilationSummary {
  // As jstat numbers them.
  enum class Kind : uint8_t { kNone, kForCalls, kForLoop };

  std::string method;  // "a/B run"
  Kind kind = Kind::kNone;
  size_t bytecode_size = 0;
};

struct CompilationTotals {
  std::atomic<uint64_t> compiled = 0, failed = 0, invalidated = 0;
  std::atomic<int64_t> nanos = 0;

  std::mutex mutex;  // Guards the rest.
  CompilationSummary last_compiled, last_failed;
};

inline CompilationTotals compilation_totals;

}  // namespace bromo
