#include "classfile/attributes.h"

#include <algorithm>

#include "classfile/byte_reader.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

using Info = std::optional<std::span<const uint8_t>>;

// In an older class file, an attribute of the same name has no meaning and was not checked.
Info find_since(uint16_t version, const ClassShape& shape, Attributes table,
                std::string_view name) {
  return shape.major_version >= version ? shape.find_attribute(table, name) : std::nullopt;
}

std::vector<CpIndex> read_indices(ByteReader reader) {
  std::vector<CpIndex> indices(reader.u2());
  for (CpIndex& index : indices) index = reader.index();
  return indices;
}

std::optional<std::vector<CpIndex>> indices_in(Info info) {
  if (!info) return std::nullopt;
  return read_indices(ByteReader(*info));
}

std::optional<std::string_view> text_in(const ClassShape& shape, Info info) {
  if (!info) return std::nullopt;
  return shape.utf8_at(read_index(info->data()));
}

// The debugging tables of a Code attribute may each be split over several attributes.
template <typename ReadEntry>
void for_each_debug_entry(const ClassShape& shape, const MethodShape& method,
                          std::string_view table_name, ReadEntry read_entry) {
  if (method.code_attributes.offset == 0) return;
  ByteReader attributes(shape.bytes.span().subspan(method.code_attributes.offset));
  read_attributes(attributes, [&](CpIndex name, std::span<const uint8_t> info) {
    if (shape.utf8_at(name) != table_name) return;
    ByteReader reader(info);
    for (int count = reader.u2(); count > 0; count--) read_entry(reader);
  });
}

std::vector<LocalVariable> variables_in(const ClassShape& shape, const MethodShape& method,
                                        std::string_view table) {
  std::vector<LocalVariable> variables;
  for_each_debug_entry(shape, method, table, [&](ByteReader& reader) {
    variables.push_back({reader.u2(), reader.u2(), shape.utf8_at(reader.index()),
                         shape.utf8_at(reader.index()), reader.u2()});
  });
  return variables;
}

// Whether each class is listed once, and none is its own outer class at any remove.
bool forms_trees(std::vector<InnerClassEntry> entries) {
  constexpr auto kInner = &InnerClassEntry::inner_class;
  std::ranges::sort(entries, {}, kInner);
  if (std::ranges::adjacent_find(entries, {}, kInner) != entries.end()) return false;
  auto position_of = [&](CpIndex cls) -> size_t {
    auto found = std::ranges::lower_bound(entries, cls, {}, kInner);
    return found != entries.end() && found->inner_class == cls ? found - entries.begin() : SIZE_MAX;
  };
  std::vector<size_t> first_reached_from(entries.size(), SIZE_MAX);
  for (size_t start = 0; start < entries.size(); start++) {
    size_t at = start;
    for (; at != SIZE_MAX && first_reached_from[at] == SIZE_MAX;
         at = position_of(entries[at].outer_class)) {
      first_reached_from[at] = start;
    }
    if (at != SIZE_MAX && first_reached_from[at] == start) return false;
  }
  return true;
}

}  // namespace

BootstrapMethod bootstrap_method(const ClassShape& shape, uint16_t index) {
  ByteReader reader(shape.bytes.span().subspan(shape.bootstrap_offsets[index]));
  CpIndex method_handle = reader.index();
  return {method_handle, read_indices(reader)};
}

std::vector<InnerClassEntry> inner_classes(const ClassShape& shape) {
  constexpr uint16_t kMeaningfulFlags = 0x761f | AccessFlags::kSuper;
  Info info = shape.find_attribute(shape.attributes, "InnerClasses");
  if (!info) return {};
  ByteReader reader(*info);
  std::vector<InnerClassEntry> entries(reader.u2());
  for (InnerClassEntry& entry : entries) {
    entry = {reader.index(), reader.index(), reader.index(), {reader.u2()}};
    entry.flags.bits &= kMeaningfulFlags;
    if (entry.flags.is_interface() && shape.major_version < kVersionJava6) {
      entry.flags.bits |= AccessFlags::kAbstract;
    }
  }
  if (!forms_trees(entries)) entries.clear();
  return entries;
}

std::optional<EnclosingMethod> enclosing_method(const ClassShape& shape) {
  Info info = find_since(kVersionJava5, shape, shape.attributes, "EnclosingMethod");
  // Shrinkers leave it behind alone. HotSpot then shows a top-level class, as libraries expect.
  if (!info || !shape.find_attribute(shape.attributes, "InnerClasses")) return std::nullopt;
  ByteReader reader(*info);
  return EnclosingMethod{reader.index(), reader.index()};
}

CpIndex nest_host(const ClassShape& shape) {
  Info info = find_since(kVersionJava11, shape, shape.attributes, "NestHost");
  return info ? read_index(info->data()) : CpIndex{0};
}

std::vector<CpIndex> nest_members(const ClassShape& shape) {
  return indices_in(find_since(kVersionJava11, shape, shape.attributes, "NestMembers"))
      .value_or(std::vector<CpIndex>{});
}

std::optional<std::vector<CpIndex>> permitted_subclasses(const ClassShape& shape) {
  return indices_in(find_since(kVersionJava17, shape, shape.attributes, "PermittedSubclasses"));
}

std::optional<std::vector<RecordComponent>> record_components(const ClassShape& shape) {
  Info info = find_since(kVersionJava16, shape, shape.attributes, "Record");
  if (!info) return std::nullopt;
  ByteReader reader(*info);
  std::vector<RecordComponent> components(reader.u2());
  for (RecordComponent& component : components) {
    component.name = shape.utf8_at(reader.index());
    component.descriptor = shape.utf8_at(reader.index());
    component.attributes.offset = static_cast<int32_t>(reader.position() - shape.bytes.data());
    read_attributes(reader, [](CpIndex, std::span<const uint8_t>) {});
  }
  return components;
}

std::optional<std::string_view> source_file(const ClassShape& shape) {
  return text_in(shape, shape.find_attribute(shape.attributes, "SourceFile"));
}

std::optional<std::string_view> generic_signature(const ClassShape& shape, Attributes table) {
  return text_in(shape, find_since(kVersionJava5, shape, table, "Signature"));
}

std::vector<CpIndex> declared_exceptions(const ClassShape& shape, const MethodShape& method) {
  return indices_in(shape.find_attribute(method.attributes, "Exceptions"))
      .value_or(std::vector<CpIndex>{});
}

std::optional<std::vector<MethodParameter>> method_parameters(const ClassShape& shape,
                                                              const MethodShape& method) {
  Info info = shape.find_attribute(method.attributes, "MethodParameters");
  if (!info) return std::nullopt;
  ByteReader reader(*info);
  std::vector<MethodParameter> parameters(reader.u1());
  for (MethodParameter& parameter : parameters) parameter = {reader.index(), {reader.u2()}};
  return parameters;
}

std::span<const uint8_t> original_code(const ClassShape& shape, const MethodShape& method) {
  Info info = shape.find_attribute(method.attributes, "Code");
  if (!info) return {};
  ByteReader reader(*info);
  reader.skip(2 * sizeof(uint16_t));  // max_stack and max_locals.
  return reader.bytes(reader.u4());
}

std::vector<LineNumber> line_numbers(const ClassShape& shape, const MethodShape& method) {
  std::vector<LineNumber> lines;
  for_each_debug_entry(shape, method, "LineNumberTable",
                       [&](ByteReader& reader) { lines.push_back({reader.u2(), reader.u2()}); });
  return lines;
}

std::vector<LocalVariable> local_variables(const ClassShape& shape, const MethodShape& method) {
  return variables_in(shape, method, "LocalVariableTable");
}

std::vector<LocalVariable> local_variable_types(const ClassShape& shape,
                                                const MethodShape& method) {
  return variables_in(shape, method, "LocalVariableTypeTable");
}

// JVMS 4.1: three indices and the interfaces, a count of fields, then a member's three indices.
size_t constant_pool_end(const ClassShape& shape) {
  constexpr size_t kIndex = sizeof(uint16_t);
  size_t before = (5 + shape.interfaces.size()) * kIndex;
  if (!shape.fields.empty()) return shape.fields[0].attributes.offset - 3 * kIndex - before;
  before += kIndex;  // The count of methods.
  if (!shape.methods.empty()) return shape.methods[0].attributes.offset - 3 * kIndex - before;
  return shape.attributes.offset - before;
}

// The table is in no order. Of entries that start at one offset, the first describes that very
// instruction and the last describes those after it, as stack traces have always shown them.
int line_number(const ClassShape& shape, const MethodShape& method, Bci bci) {
  if (to_number(bci) >= method.code.size()) return -1;
  int offset = static_cast<int>(method.original_offset(bci));
  int best_start = -1;
  int best_line = -1;
  for_each_debug_entry(shape, method, "LineNumberTable", [&](ByteReader& reader) {
    int start = reader.u2();
    int line = reader.u2();
    if (best_start == offset || start > offset || start < best_start) return;
    best_start = start;
    best_line = line;
  });
  return best_line;
}

}  // namespace bromo
