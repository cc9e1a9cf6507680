// What a compilation took to be true of the VM. Its code is right only while all of its facts hold.
#pragma once

#include <cstdint>
#include <string_view>

namespace bromo {

class Object;
struct Class;
struct Method;

// A question that the compiler asked, and its answer.
struct Fact {
  enum class Kind : uint8_t {
    // These stay true for the rest of the run.
    // What entry `index` of the constant pool resolves to, for the opcode `detail` in `method`.
    kClassEntry,
    kFieldEntry,
    kMethodEntry,
    kConstantEntry,
    kLoaded,       // What the name of `cls` means to the loader of `method`.
    kMirror,       // Of `cls`.
    kInitialized,  // `cls` is initialised.
    kProfiled,     // A profile saw `cls`, which nothing else may be keeping alive.
    kInlined,      // The body of `method` is verified, and part of the code.
    // What `object` holds, and always will.
    kFieldValue,    // In field `index` of `cls`.
    kElementValue,  // At `index`, of the BasicType `detail`.
    kLength,
    kMirrored,
    kMemberTarget,
    kHandleEntry,

    // These can turn false, and the code must then be invalidated.
    kNotOverridden,   // No linked class overrides `method`.
    kCallSiteTarget,  // As kFieldValue, for a CallSite's target.
  };

  struct Answer {
    bool operator==(const Answer&) const = default;

    Class* cls = nullptr;
    Method* method = nullptr;
    Object** object = nullptr;
    int64_t bits = 0;
  };

  bool can_change() const { return kind >= Kind::kNotOverridden; }
  // The calling thread must be running.
  bool still_holds() const;

  bool operator==(const Fact&) const = default;

  Kind kind;
  uint8_t detail = 0;
  uint32_t index = 0;
  Class* cls = nullptr;
  Method* method = nullptr;
  Object** object = nullptr;  // Objects are root slots, which live as long as the code.
  Answer answer;
  bool is_private = false;  // The answer is the program's data, and must not be saved.
};

// For logs: "a field's value".
std::string_view name_of(Fact::Kind kind);

}  // namespace bromo
