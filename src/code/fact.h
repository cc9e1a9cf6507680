// What a compilation took to be true of the VM. Its code is right only while all of its facts hold.
#pragma once

#include <cstdint>

namespace bromo {

class Object;
struct Class;
struct Method;

struct Fact {
  enum class Kind : uint8_t {
    // These stay true for the rest of the run.
    kResolved,       // Entry `index` of `cls`'s run-time constant pool is resolved.
    kLoaded,         // `cls` is what its name means to the loader of `method`.
    kInitialized,    // `cls` is initialised.
    kProfiled,       // A profile saw `cls`, which nothing else may be keeping alive.
    kInlined,        // The body of `method` is part of the code.
    kConstantValue,  // At offset `index`, `object` holds a value that never changes.

    // These can turn false, and the code must then be invalidated.
    kNotOverridden,   // No linked class overrides `method`.
    kNoSubclass,      // No linked class extends `cls`.
    kCallSiteTarget,  // At offset `index`, the CallSite `object` holds `value`.
  };

  bool can_change() const { return kind >= Kind::kNotOverridden; }
  // The calling thread must be running.
  bool still_holds() const;

  bool operator==(const Fact&) const = default;

  Kind kind;
  uint32_t index = 0;
  Class* cls = nullptr;
  Method* method = nullptr;
  Object** object = nullptr;  // Root slots, which live as long as the code.
  Object** value = nullptr;
};

}  // namespace bromo
