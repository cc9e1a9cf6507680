#include "classfile/parsing/outline.h"

#include "classfile/versions.h"

namespace bromo {
namespace {

struct EntryFormat {
  uint8_t size;  // After the tag, and without a Utf8 entry's text. Zero for an unknown tag.
  uint8_t since_version;
};

// By tag (JVMS 4.4). Module and Package entries belong to module-info files, which are no classes.
constexpr EntryFormat kEntryFormats[] = {
    {},
    {2, kVersionJava1},  // Utf8
    {},
    {4, kVersionJava1},  // Integer
    {4, kVersionJava1},  // Float
    {8, kVersionJava1},  // Long
    {8, kVersionJava1},  // Double
    {2, kVersionJava1},  // Class
    {2, kVersionJava1},  // String
    {4, kVersionJava1},  // Fieldref
    {4, kVersionJava1},  // Methodref
    {4, kVersionJava1},  // InterfaceMethodref
    {4, kVersionJava1},  // NameAndType
    {},
    {},
    {3, kVersionJava7},   // MethodHandle
    {2, kVersionJava7},   // MethodType
    {4, kVersionJava11},  // Dynamic
    {4, kVersionJava7},   // InvokeDynamic
    {2, kVersionJava9},   // Module
    {2, kVersionJava9},   // Package
};

bool reject_tag(uint8_t tag, EntryFormat format, ParseErrors& errors) {
  if (format.size == 0 || tag >= to_number(CpTag::kModule)) {
    return errors.fail_in_file("Unknown constant tag {}", tag);
  }
  return errors.fail_in_file("Class file version does not support constant tag {}", tag);
}

}  // namespace

bool outline_constant_pool(ByteReader& reader, const uint8_t* base, uint16_t major_version,
                           std::span<uint32_t> offsets, ParseErrors& errors) {
  ByteReader cursor = reader;  // A copy that can stay in registers.
  for (size_t index = 1; index < offsets.size(); index++) {
    offsets[index] = static_cast<uint32_t>(cursor.position() - base);
    uint8_t tag = cursor.u1();
    if (tag == to_number(CpTag::kUtf8)) {
      cursor.skip(cursor.u2());
      continue;
    }
    if (cursor.is_overrun()) break;
    EntryFormat format = tag < std::size(kEntryFormats) ? kEntryFormats[tag] : EntryFormat{};
    if (format.size == 0 || major_version < format.since_version) {
      return reject_tag(tag, format, errors);
    }
    cursor.skip(format.size);
    bool takes_two_entries = format.size == sizeof(uint64_t);
    if (takes_two_entries && ++index == offsets.size()) {
      return errors.fail_in_file("Invalid constant pool entry {}", index - 1);
    }
  }
  reader = cursor;
  return !reader.is_overrun() || errors.truncated();
}

bool OutlineReader::is_text(CpIndex index) {
  bool is_utf8 = shape_.tag_at(index) == CpTag::kUtf8;
  has_bad_name_ |= !is_utf8;
  return is_utf8;
}

MemberOutline OutlineReader::member() {
  MemberOutline member{{u2()}, index(), index(), attributes()};
  is_text(member.name);
  is_text(member.descriptor);
  return member;
}

AttributesOutline OutlineReader::attributes() {
  AttributesOutline outline{.table = table_here()};
  read_attributes(*this, [&](CpIndex name_index, std::span<const uint8_t> info) {
    if (!is_text(name_index)) return;
    std::string_view name = shape_.utf8_at(name_index);
    if (name == "Code") outline.code = info;
    if (name == "RuntimeVisibleAnnotations") outline.annotations = info;
    if (name == "ConstantValue") outline.constant_value = info;
    if (name == "BootstrapMethods") outline.bootstrap_methods = info;
    if (name == "Synthetic") outline.is_synthetic = true;
  });
  return outline;
}

CodeOutline OutlineReader::code() {
  if (remaining() == 0) return {};
  CodeOutline code{u2(), u2()};
  code.bytecode = bytes(u4());
  code.handler_table = bytes(u2() * CodeOutline::kHandlerSize);
  code.attributes = table_here();
  return code;
}

}  // namespace bromo
