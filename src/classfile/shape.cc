#include "classfile/shape.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/check.h"
#include "classfile/big_endian.h"
#include "classfile/byte_reader.h"

namespace bromo {
namespace {

// What follows an entry's tag.
const uint8_t* entry(const ClassShape& shape, CpIndex index) {
  BROMO_ASSERT(shape.tag_at(index) != CpTag::kUnusable);
  return shape.bytes.data() + shape.constant_offsets[to_number(index)] + 1;
}

}  // namespace

uint32_t member_hash(std::string_view name, std::string_view descriptor) {
  uint64_t of_name = XXH3_64bits(name.data(), name.size());
  return static_cast<uint32_t>(of_name * 31 + XXH3_64bits(descriptor.data(), descriptor.size()));
}

uint32_t MethodShape::original_offset(Bci bci) const {
  return original_offsets.empty() ? to_number(bci) : original_offsets[to_number(bci)];
}

CpTag ClassShape::tag_at(CpIndex index) const {
  if (to_number(index) >= constant_offsets.size()) return CpTag::kUnusable;
  uint32_t offset = constant_offsets[to_number(index)];
  return offset == 0 ? CpTag::kUnusable : static_cast<CpTag>(bytes[offset]);
}

std::string_view ClassShape::utf8_at(CpIndex index) const {
  BROMO_ASSERT(tag_at(index) == CpTag::kUtf8);
  const uint8_t* info = entry(*this, index);
  return {reinterpret_cast<const char*>(info + 2), read_u2(info)};
}

std::string_view ClassShape::class_name_at(CpIndex index) const {
  BROMO_ASSERT(tag_at(index) == CpTag::kClass);
  return utf8_at(read_index(entry(*this, index)));
}

std::string_view ClassShape::text_at(CpIndex index) const {
  return utf8_at(read_index(entry(*this, index)));
}

uint64_t ClassShape::number_at(CpIndex index) const {
  const uint8_t* info = entry(*this, index);
  CpTag tag = tag_at(index);
  if (tag == CpTag::kInteger || tag == CpTag::kFloat) return read_u4(info);
  return uint64_t{read_u4(info)} << 32 | read_u4(info + 4);
}

NameAndType ClassShape::name_and_type_at(CpIndex index) const {
  const uint8_t* info = entry(*this, index);
  return {utf8_at(read_index(info)), utf8_at(read_index(info + 2))};
}

MemberReference ClassShape::member_at(CpIndex index) const {
  const uint8_t* info = entry(*this, index);
  auto [name, descriptor] = name_and_type_at(read_index(info + 2));
  return {read_index(info), name, descriptor};
}

MethodHandleReference ClassShape::method_handle_at(CpIndex index) const {
  const uint8_t* info = entry(*this, index);
  return {static_cast<ReferenceKind>(info[0]), read_index(info + 1)};
}

DynamicReference ClassShape::dynamic_at(CpIndex index) const {
  const uint8_t* info = entry(*this, index);
  auto [name, descriptor] = name_and_type_at(read_index(info + 2));
  return {read_u2(info), name, descriptor};
}

std::optional<std::span<const uint8_t>> ClassShape::find_attribute(Attributes table,
                                                                   std::string_view name) const {
  std::optional<std::span<const uint8_t>> found;
  if (table.offset == 0) return found;
  ByteReader reader(bytes.span().subspan(table.offset));
  read_attributes(reader, [&](CpIndex candidate, std::span<const uint8_t> info) {
    if (!found && utf8_at(candidate) == name) found = info;
  });
  return found;
}

}  // namespace bromo
