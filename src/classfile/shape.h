// A ClassShape is all that follows from a class's bytes. It is one block of immutable plain data
// with self-relative offsets, so it can be copied, or written to a file and mapped back.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "base/bits.h"
#include "base/digest.h"
#include "classfile/types.h"

namespace bromo {

// A run of `T` elsewhere in the same block. Not copyable, since it is relative to its own address.
template <typename T>
class RelativeSpan {
 public:
  RelativeSpan() = default;
  RelativeSpan(const RelativeSpan&) = delete;
  RelativeSpan& operator=(const RelativeSpan&) = delete;

  void set(const T* data, size_t size) {
    offset_ = static_cast<int32_t>(address_of(data) - address_of(this));
    size_ = static_cast<uint32_t>(size);
  }
  const T* data() const { return pointer_at<const T>(address_of(this) + offset_); }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  const T& operator[](size_t index) const { return data()[index]; }
  std::span<const T> span() const { return {data(), size_}; }

 private:
  int32_t offset_ = 0;
  uint32_t size_ = 0;
};

// A Utf8 constant of the same block, where a big-endian length precedes the text.
class RelativeText {
 public:
  RelativeText() = default;
  RelativeText(const RelativeText&) = delete;
  RelativeText& operator=(const RelativeText&) = delete;

  void set(const char* text) {
    offset_ = static_cast<int32_t>(address_of(text) - address_of(this));
  }
  std::string_view view() const {
    const auto* text = pointer_at<const uint8_t>(address_of(this) + offset_);
    return {reinterpret_cast<const char*>(text), static_cast<size_t>(text[-2] << 8 | text[-1])};
  }

 private:
  int32_t offset_ = 0;
};

// Members carry this hash, so a look-up compares text only where it will almost surely match.
uint32_t member_hash(std::string_view name, std::string_view descriptor);

// The JDK's annotations that speak to the VM. They count only in trusted classes.
enum class VmAnnotation : uint16_t {
  kCallerSensitive = 1 << 0,
  kHidden = 1 << 1,
  kLambdaFormCompiled = 1 << 2,
  kScoped = 1 << 3,
  kReservedStackAccess = 1 << 4,
  kStable = 1 << 5,
  kForceInline = 1 << 6,
  kDontInline = 1 << 7,
  kContended = 1 << 8,
  kIntrinsicCandidate = 1 << 9,
};

// A table of attributes in the original bytes. The rarely used ones are read on demand.
class Attributes {
 public:
  int32_t offset = 0;  // Of `attributes_count`, within ClassShape::bytes. Zero for no table.
};

struct MemberShape {
  bool has(VmAnnotation annotation) const { return (annotations & to_number(annotation)) != 0; }

  RelativeText name;
  RelativeText descriptor;
  uint32_t hash;
  AccessFlags flags;
  uint16_t annotations;
  Attributes attributes;
};

struct FieldShape : MemberShape {
  CpIndex constant_value;  // Only for static fields.
  BasicType type;
};

struct ExceptionHandler {
  Bci start, end, handler;
  CpIndex catch_type;
};

struct MethodShape : MemberShape {
  // The position in the original Code attribute that `bci` came from.
  uint32_t original_offset(Bci bci) const;

  // The execution form: the original bytecode, except that subroutines are inlined (no `jsr` or
  // `ret` remains), and `invokedynamic` has a big-endian 32-bit index into ClassShape::call_sites.
  RelativeSpan<uint8_t> code;
  RelativeSpan<ExceptionHandler> handlers;
  RelativeSpan<uint16_t> original_offsets;  // By Bci. Empty when the two agree.
  Attributes code_attributes;
  uint16_t max_locals;
  uint16_t max_stack;
  uint16_t argument_slots;  // With the receiver.
  BasicType return_type;
};

// JVMS 4.4.
enum class CpTag : uint8_t {
  kUnusable = 0,
  kUtf8 = 1,
  kInteger = 3,
  kFloat = 4,
  kLong = 5,
  kDouble = 6,
  kClass = 7,
  kString = 8,
  kFieldref = 9,
  kMethodref = 10,
  kInterfaceMethodref = 11,
  kNameAndType = 12,
  kMethodHandle = 15,
  kMethodType = 16,
  kDynamic = 17,
  kInvokeDynamic = 18,
  kModule = 19,
  kPackage = 20,
};

struct NameAndType {
  std::string_view name, descriptor;
};
struct MemberReference {
  CpIndex class_index;
  std::string_view name, descriptor;
};
struct MethodHandleReference {
  ReferenceKind kind;
  CpIndex member;
};
struct DynamicReference {
  uint16_t bootstrap_index;
  std::string_view name, descriptor;
};

struct ClassShape {
  std::string_view name() const { return class_name_at(this_class); }

  // The constant pool. Each accessor requires the matching tag.
  size_t constant_count() const { return constant_offsets.size(); }
  CpTag tag_at(CpIndex index) const;  // kUnusable for any index that has no entry.
  std::string_view utf8_at(CpIndex index) const;
  std::string_view class_name_at(CpIndex index) const;
  std::string_view text_at(CpIndex index) const;  // A String's value or a MethodType's descriptor.
  uint64_t number_at(CpIndex index) const;        // The bits of an Integer, Float, Long or Double.
  NameAndType name_and_type_at(CpIndex index) const;
  MemberReference member_at(CpIndex index) const;
  MethodHandleReference method_handle_at(CpIndex index) const;
  DynamicReference dynamic_at(CpIndex index) const;  // Dynamic or InvokeDynamic.

  // The `info` of the first attribute with this name. attributes.h decodes the standard ones.
  std::optional<std::span<const uint8_t>> find_attribute(Attributes table,
                                                         std::string_view name) const;

  Digest digest;  // Of `bytes`.
  uint32_t size;  // Of the whole block, which starts with this struct.
  uint16_t minor_version, major_version;
  AccessFlags flags;
  uint16_t annotations;  // VmAnnotation bits.
  CpIndex this_class, super_class;
  Attributes attributes;
  RelativeSpan<uint8_t> bytes;              // The class file.
  RelativeSpan<uint32_t> constant_offsets;  // Of each entry's tag within `bytes`; 0 if unusable.
  RelativeSpan<CpIndex> interfaces;
  RelativeSpan<FieldShape> fields;
  RelativeSpan<MethodShape> methods;
  RelativeSpan<CpIndex> call_sites;  // The InvokeDynamic entry of each `invokedynamic` instruction.
  RelativeSpan<uint32_t> bootstrap_offsets;  // Of each BootstrapMethods entry within `bytes`.
};

}  // namespace bromo
