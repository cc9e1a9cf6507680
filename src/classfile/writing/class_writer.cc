#include "classfile/writing/class_writer.h"

#include "classfile/big_endian.h"
#include "classfile/writing/code_writer.h"

namespace bromo {
namespace {

constexpr uint32_t kMagic = 0xcafebabe;
constexpr uint16_t kMajorVersion = 55;  // The first with nests.

}  // namespace

void ByteWriter::u2(size_t value) {
  u1(value >> 8);
  u1(value);
}

void ByteWriter::u4(size_t value) {
  u2(value >> 16);
  u2(value);
}

void ByteWriter::patch_u2(size_t position, size_t value) {
  write_u2(reinterpret_cast<uint8_t*>(&bytes_[position]), static_cast<uint32_t>(value));
}

void ClassWriter::Table::write_to(ByteWriter& out) const {
  out.u2(count);
  out.append(items.bytes());
}

CpIndex ClassWriter::add_constant(const ByteWriter& entry) {
  auto [known, is_new] =
      constant_indices_.try_emplace(entry.bytes(), static_cast<CpIndex>(constants_.count));
  if (is_new) constants_.add().append(entry.bytes());
  return known->second;
}

CpIndex ClassWriter::add_constant(CpTag tag, std::initializer_list<CpIndex> parts) {
  ByteWriter entry;
  entry.u1(to_number(tag));
  for (CpIndex part : parts) entry.index(part);
  return add_constant(entry);
}

CpIndex ClassWriter::utf8(std::string_view text) {
  ByteWriter entry;
  entry.u1(to_number(CpTag::kUtf8));
  entry.u2(text.size());
  entry.append(text);
  return add_constant(entry);
}

CpIndex ClassWriter::string(std::string_view text) {
  return add_constant(CpTag::kString, {utf8(text)});
}

CpIndex ClassWriter::class_named(std::string_view name) {
  return add_constant(CpTag::kClass, {utf8(name)});
}

CpIndex ClassWriter::int_number(int32_t value) {
  ByteWriter entry;
  entry.u1(to_number(CpTag::kInteger));
  entry.u4(static_cast<uint32_t>(value));
  return add_constant(entry);
}

CpIndex ClassWriter::long_number(uint64_t bits) {
  ByteWriter entry;
  entry.u1(to_number(CpTag::kLong));
  entry.u4(bits >> 32);
  entry.u4(bits);
  size_t count_before = constants_.count;
  CpIndex index = add_constant(entry);
  if (constants_.count != count_before) constants_.count++;  // A Long takes two entries.
  return index;
}

CpIndex ClassWriter::member(CpTag tag, std::string_view holder, std::string_view name,
                            std::string_view descriptor) {
  CpIndex name_and_type = add_constant(CpTag::kNameAndType, {utf8(name), utf8(descriptor)});
  return add_constant(tag, {class_named(holder), name_and_type});
}

void ClassWriter::add_interface(std::string_view name) {
  interfaces_.add().index(class_named(name));
}

void ClassWriter::begin_member(ByteWriter& out, uint16_t flags, std::string_view name,
                               std::string_view descriptor) {
  out.u2(flags);
  out.index(utf8(name));
  out.index(utf8(descriptor));
}

void ClassWriter::add_field(uint16_t flags, std::string_view name, std::string_view descriptor) {
  ByteWriter& out = fields_.add();
  begin_member(out, flags, name, descriptor);
  out.u2(0);  // Attributes.
}

void ClassWriter::add_method(uint16_t flags, std::string_view name, std::string_view descriptor,
                             const CodeWriter& code) {
  ByteWriter& out = methods_.add();
  begin_member(out, flags, name, descriptor);
  out.u2(1);  // Attributes.
  code.write_attribute(out);
}

void ClassWriter::add_native_method(std::string_view name, std::string_view descriptor) {
  ByteWriter& out = methods_.add();
  begin_member(out, AccessFlags::kPublic | AccessFlags::kNative, name, descriptor);
  out.u2(0);  // Attributes.
}

std::vector<uint8_t> ClassWriter::finish() {
  CpIndex this_class = class_named(name_);
  CpIndex super_class = class_named(super_name_);
  ByteWriter out;
  out.u4(kMagic);
  out.u2(0);  // The minor version.
  out.u2(kMajorVersion);
  constants_.write_to(out);
  out.u2(AccessFlags::kFinal | AccessFlags::kSuper | AccessFlags::kSynthetic);
  out.index(this_class);
  out.index(super_class);
  interfaces_.write_to(out);
  fields_.write_to(out);
  methods_.write_to(out);
  out.u2(0);  // Attributes.
  return {out.bytes().begin(), out.bytes().end()};
}

}  // namespace bromo
