// The small vocabulary of class files: indices, basic types and access flags.
#pragma once

#include <cstdint>

namespace bromo {

enum class Bci : uint32_t {};      // Position in a method's execution form.
enum class CpIndex : uint16_t {};  // Entry in a constant pool; 0 means none.

// The primitive types have the numbers that `newarray` gives them (JVMS 6.5).
enum class BasicType : uint8_t {
  kBoolean = 4,
  kChar = 5,
  kFloat = 6,
  kDouble = 7,
  kByte = 8,
  kShort = 9,
  kInt = 10,
  kLong = 11,
  kReference = 12,
  kVoid = 13,
};

// Local-variable or operand-stack slots that a value takes.
constexpr int slot_count(BasicType type) {
  if (type == BasicType::kVoid) return 0;
  return type == BasicType::kLong || type == BasicType::kDouble ? 2 : 1;
}

// Log2 of the bytes that a value takes in a field or array. References take four.
constexpr int size_shift(BasicType type) {
  return type == BasicType::kReference ? 2 : static_cast<int>(type) & 3;
}

constexpr int size_in_bytes(BasicType type) { return 1 << size_shift(type); }

// JVMS 4.1, 4.5 and 4.6.
struct AccessFlags {
  static constexpr uint16_t kPublic = 0x1, kPrivate = 0x2, kProtected = 0x4, kStatic = 0x8;
  static constexpr uint16_t kFinal = 0x10, kSuper = 0x20, kSynchronized = 0x20, kVolatile = 0x40;
  static constexpr uint16_t kBridge = 0x40, kTransient = 0x80, kVarargs = 0x80, kNative = 0x100;
  static constexpr uint16_t kInterface = 0x200, kAbstract = 0x400, kStrict = 0x800;
  static constexpr uint16_t kSynthetic = 0x1000, kAnnotation = 0x2000, kEnum = 0x4000;
  static constexpr uint16_t kModule = 0x8000;

  constexpr bool has(uint16_t mask) const { return (bits & mask) != 0; }
  constexpr bool is_public() const { return has(kPublic); }
  constexpr bool is_private() const { return has(kPrivate); }
  constexpr bool is_protected() const { return has(kProtected); }
  constexpr bool is_package_private() const { return !has(kPublic | kPrivate | kProtected); }
  constexpr bool is_static() const { return has(kStatic); }
  constexpr bool is_final() const { return has(kFinal); }
  constexpr bool is_synchronized() const { return has(kSynchronized); }
  constexpr bool is_volatile() const { return has(kVolatile); }
  constexpr bool is_native() const { return has(kNative); }
  constexpr bool is_interface() const { return has(kInterface); }
  constexpr bool is_abstract() const { return has(kAbstract); }

  uint16_t bits = 0;
};

// JVMS 5.4.3.5.
enum class ReferenceKind : uint8_t {
  kGetField = 1,
  kGetStatic,
  kPutField,
  kPutStatic,
  kInvokeVirtual,
  kInvokeStatic,
  kInvokeSpecial,
  kNewInvokeSpecial,
  kInvokeInterface,
};

}  // namespace bromo
