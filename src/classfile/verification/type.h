// The verification types of JVMS 4.10.1.2. Names are numbered by a TypeTable, so a type is one
// word, and equal types have equal bits.
#pragma once

#include <compare>
#include <cstdint>

namespace bromo::verification {

class Type {
 public:
  enum Kind : uint8_t {
    kTop,
    kVoid,  // What a method returns. Never in a frame.
    kInt,
    kFloat,
    kLong,
    kDouble,
    kLongHigh,  // The second slot of a long.
    kDoubleHigh,
    kReturnAddress,  // With the original offset that the subroutine returns to.
    kUninitializedThis,
    kUninitialized,  // With the Bci of its `new`.
    kNull,
    kClass,  // This and the rest have an index into the TypeTable.
    kArray,
    kUnion,  // Any one of several classes and arrays. Only type inference makes these.
  };

  constexpr Type(Kind kind = kTop, uint32_t number = 0) : bits_(number << kKindBits | kind) {}

  constexpr Kind kind() const { return static_cast<Kind>(bits_ & ((1 << kKindBits) - 1)); }
  constexpr uint32_t number() const { return bits_ >> kKindBits; }

  constexpr bool takes_two_slots() const { return *this == kLong || *this == kDouble; }
  constexpr bool is_high_half() const { return *this == kLongHigh || *this == kDoubleHigh; }
  constexpr Type high_half() const { return *this == kLong ? kLongHigh : kDoubleHigh; }
  constexpr bool is_reference() const { return kind() >= kUninitializedThis; }
  constexpr bool is_initialized_reference() const { return kind() >= kNull; }

  constexpr auto operator<=>(const Type&) const = default;

 private:
  static constexpr int kKindBits = 4;

  uint32_t bits_;
};

}  // namespace bromo::verification
