// One compilation, from a request to installed code.
#pragma once

#include <cstdint>
#include <span>

#include "code/compiled_code.h"
#include "compiler/pipeline.h"
#include "threads/thread.h"

namespace bromo {

// What the compiler needs of an instruction set.
struct Target {
  // Fills in the bytes, relocations and tables. False if the code or its frame is too large.
  bool (*generate_code)(ir::Graph& graph, CompiledCode& code);
  void (*print_code)(Address start, size_t size);
};

enum class CompileOutcome : uint8_t {
  kInstalled,
  kTryAgain,    // The world changed meanwhile, or there is no room just now.
  kImpossible,  // For this method, in this tier.
};

// The thread is running, and is safe for most of the time that this takes.
CompileOutcome compile(Thread& thread, const Target& target, const CompileRequest& request);

// Installs code from an earlier run, whose facts `facts` has just confirmed.
bool install_recalled(CompiledCode code, Facts& facts);

// Whether the last attempt to install found no room, even after freeing what it could.
bool is_code_heap_full();

}  // namespace bromo
