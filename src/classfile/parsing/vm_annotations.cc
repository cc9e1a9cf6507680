#include "classfile/parsing/vm_annotations.h"

#include <string_view>

#include "classfile/byte_reader.h"

namespace bromo {
namespace {

constexpr int kMaxNesting = 32;

uint16_t bit_for(std::string_view descriptor) {
  using enum VmAnnotation;
  if (descriptor == "Ljdk/internal/reflect/CallerSensitive;") return to_number(kCallerSensitive);
  if (descriptor == "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;") return to_number(kScoped);
  if (descriptor == "Ljava/lang/invoke/LambdaForm$Compiled;") return to_number(kLambdaFormCompiled);

  constexpr std::string_view kPackage = "Ljdk/internal/vm/annotation/";
  if (!descriptor.starts_with(kPackage)) return 0;
  std::string_view name = descriptor.substr(kPackage.size());
  if (name == "ForceInline;") return to_number(kForceInline);
  if (name == "IntrinsicCandidate;") return to_number(kIntrinsicCandidate);
  if (name == "Hidden;") return to_number(kHidden);
  if (name == "Stable;") return to_number(kStable);
  if (name == "DontInline;") return to_number(kDontInline);
  if (name == "ReservedStackAccess;") return to_number(kReservedStackAccess);
  if (name == "Contended;") return to_number(kContended);
  return 0;
}

bool skip_element_pairs(ByteReader& reader, int depth);

// JVMS 4.7.16.1.
bool skip_element_value(ByteReader& reader, int depth) {
  if (depth > kMaxNesting) return false;
  switch (reader.u1()) {
    case 'e':
      return reader.skip(2 * sizeof(CpIndex));
    case '@':
      return reader.skip(sizeof(CpIndex)) && skip_element_pairs(reader, depth + 1);
    case '[':
      for (int count = reader.u2(); count > 0; count--) {
        if (!skip_element_value(reader, depth + 1)) return false;
      }
      return true;
    default:
      return reader.skip(sizeof(CpIndex));
  }
}

bool skip_element_pairs(ByteReader& reader, int depth) {
  for (int count = reader.u2(); count > 0; count--) {
    if (!reader.skip(sizeof(CpIndex)) || !skip_element_value(reader, depth)) return false;
  }
  return true;
}

}  // namespace

uint16_t read_vm_annotations(const ClassShape& shape, std::span<const uint8_t> info) {
  ByteReader reader(info);
  uint16_t bits = 0;
  for (int count = reader.u2(); count > 0; count--) {
    CpIndex type = reader.index();
    if (shape.tag_at(type) != CpTag::kUtf8 || !skip_element_pairs(reader, 0)) break;
    bits |= bit_for(shape.utf8_at(type));
  }
  return bits;
}

}  // namespace bromo
