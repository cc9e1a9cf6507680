// What the compiler can take from earlier runs, and leave for later ones. The cache implements it.
#pragma once

#include <cstdint>

#include "base/function_ref.h"
#include "code/compiled_code.h"

namespace bromo {

class Facts;
class Thread;
struct Field;

enum class Recall : uint8_t {
  kNothing,
  kNotYet,  // There is code, but some fact of it does not hold now.
  kInstalled,
};

// Thread-safe. The calling thread must be running.
class CodeMemory {
 public:
  virtual ~CodeMemory() = default;

  // Whether compilations are saved, and so must hold nothing that the program read or computed.
  virtual bool is_recording() const = 0;
  virtual void remember(Thread& thread, const CompiledCode& code) = 0;
  // The stress mode: replaces the code by what saving it and validating it with `facts` gives.
  // False if it cannot be saved, or a fact has changed meanwhile.
  virtual bool reload(Thread& thread, CompiledCode& code, Facts& facts) = 0;

  // Quick, and sometimes wrongly true.
  virtual bool has_code_for(const Method& method) const = 0;
  // Installs the best wanted code whose facts hold. None is installed twice in a run. May reach a
  // safepoint, and runs no Java code.
  virtual Recall recall(Thread& thread, Method& method,
                        FunctionRef<bool(const CodeIdentity&)> is_wanted) = 0;

  // Adds the counts and traps of earlier runs to those of this one, once.
  virtual void restore_profile(Method& method) = 0;
  // Whether the static field was seen with different values in different runs.
  virtual bool is_known_to_vary(const Field& field) = 0;
};

// Null if there is no cache. `vm` sets it before any Java code runs.
inline constinit CodeMemory* code_memory = nullptr;

}  // namespace bromo
