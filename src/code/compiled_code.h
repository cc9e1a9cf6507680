// What a compilation produces: bytes, relocations and facts. It does not depend on where it will
// be installed.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "code/fact.h"
#include "code/frame_tables.h"
#include "code/relocation.h"
#include "code/tier.h"

namespace bromo {

struct CodeIdentity {
  Method* method;
  uint32_t number;  // Counts compilations, for logs.
  Tier tier;
  bool is_final;               // It does not count down towards another tier.
  std::optional<Bci> osr_bci;  // Where it takes over an interpreter frame, if it is not called.
  bool is_recalled = false;    // From the cache.
};

struct CompiledCode {
  CodeIdentity identity;
  std::vector<uint8_t> bytes;
  std::vector<Relocation> relocations;
  std::vector<Fact> facts;
  FrameTables tables;
};

}  // namespace bromo
