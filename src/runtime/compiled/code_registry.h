// The life of compiled code: installed, in use, retired or invalid, and at last freed.
//
// Nothing is ever patched. Calls go through Method::entry, which this file keeps at the best code
// that the method has in use. Callers must be running, and only `free_unused_code` reaches a
// safepoint, so a CompiledMethod stays good until the caller's next one.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "code/compiled_method.h"
#include "threads/safepoint.h"

namespace bromo {

struct Installation {
  enum class Failure : uint8_t { kNone, kFactIsFalse, kCodeHeapIsFull };

  CompiledMethod* code = nullptr;
  Failure failure = Failure::kNone;
};

// Takes over `roots`, and retires any code of the same tier and entry.
Installation install_code(CompiledCode code, std::span<Object** const> roots);

// The code in use of the highest tier, for calls or for one loop. Null if there is none.
CompiledMethod* find_code(Method& method, std::optional<Bci> osr_bci = {});
bool has_osr_code(Method& method, Tier least_tier);

// False if it was out of use already.
bool retire_code(CompiledMethod& code);
// Retires the code, and marks its frames for deoptimisation.
void invalidate_code(const WorldStopped& pause, std::span<CompiledMethod* const> victims);

// No code may run the bytecode of a method that is being debugged, or that has been redefined.
bool is_barred_from_compiler(const Method& method);
void invalidate_barred_code(const WorldStopped& pause);

void for_each_code(FunctionRef<void(const CompiledMethod&)> visit);

// Bytes of code that is out of use but not yet freed.
size_t retired_code_size();
// Stops the world, and frees the code that is out of use and on no stack, frozen or not.
void free_unused_code(Thread& thread);
// For an unloading listener. Frees the code that has a dead anchor.
void free_unloaded_code();
// Retires the quick code that optimised code has replaced, which is kept to fall back on.
void retire_fallback_code();

}  // namespace bromo
