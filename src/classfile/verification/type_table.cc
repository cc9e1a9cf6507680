#include "classfile/verification/type_table.h"

#include <bit>
#include <functional>

#include "classfile/descriptor.h"

namespace bromo::verification {

TypeTable::TypeTable(const ClassShape& shape, ClassHierarchy& hierarchy)
    : shape_(shape),
      hierarchy_(hierarchy),
      classes_(arena_.array<Type>(shape.constant_count())),
      members_(arena_.array<const Member*>(shape.constant_count())) {
  // About one constant in eight brings a new name.
  rehash(std::bit_ceil(shape.constant_count() / 4 + 16));
  object_ = named("java/lang/Object");
  current_class_ = named(hierarchy.is_hidden() ? kHiddenClassName : shape.name());
  classes_[to_number(shape.this_class)] = current_class_;
}

uint32_t& TypeTable::bucket_for(Type::Kind kind, std::string_view name) {
  for (size_t probe = std::hash<std::string_view>()(name);; probe++) {
    uint32_t& bucket = buckets_[probe & (buckets_.size() - 1)];
    if (bucket == 0) return bucket;
    const Entry& entry = entries_[bucket - 1];
    if (entry.type.kind() == kind && entry.name == name) return bucket;
  }
}

void TypeTable::rehash(size_t bucket_count) {
  buckets_ = arena_.array<uint32_t>(bucket_count);
  entries_.reserve(arena_, bucket_count / 2);
  for (const Entry& entry : entries_) {
    bucket_for(entry.type.kind(), entry.name) = entry.type.number() + 1;
  }
}

Type TypeTable::intern(Type::Kind kind, std::string_view name) {
  if (2 * entries_.size() >= buckets_.size()) rehash(2 * buckets_.size());
  uint32_t& bucket = bucket_for(kind, name);
  if (bucket == 0) {
    entries_.push_back(arena_, {name, Type(kind, entries_.size())});
    bucket = entries_.size();
  }
  return {kind, bucket - 1};
}

Type TypeTable::named(std::string_view name) {
  return intern(name[0] == '[' ? Type::kArray : Type::kClass, name);
}

Type TypeTable::of_descriptor(std::string_view descriptor) {
  switch (descriptor[0]) {
    case 'L':
    case '[':
      return named(class_name_of(descriptor));
    case 'J':
      return Type::kLong;
    case 'F':
      return Type::kFloat;
    case 'D':
      return Type::kDouble;
    case 'V':
      return Type::kVoid;
    default:
      return Type::kInt;
  }
}

const Member* TypeTable::decode_member(CpIndex index) {
  Member* member = arena_.make<Member>();
  if (shape_.tag_at(index) == CpTag::kInvokeDynamic) {
    DynamicReference site = shape_.dynamic_at(index);
    *member = {site.name, site.descriptor};
  } else {
    MemberReference reference = shape_.member_at(index);
    *member = {reference.name, reference.descriptor, of_class(reference.class_index)};
  }
  member->is_method = member->descriptor[0] == '(';
  if (!member->is_method) {
    member->result = of_descriptor(member->descriptor);
    return member;
  }
  scratch_.clear();
  Parameters parameters(member->descriptor);
  while (parameters.has_next()) {
    scratch_.push_back(arena_, of_descriptor(parameters.next()));
    member->parameter_slots += scratch_.back().takes_two_slots() ? 2 : 1;
  }
  member->parameters = arena_.copy(scratch_.span());
  member->result = of_descriptor(parameters.result());
  return member;
}

Type TypeTable::array_of(Type component) {
  std::string name(name_of(component));
  name = component.kind() == Type::kArray ? "[" + name : "[L" + name + ";";
  return named({arena_.copy(std::span(name)).data(), name.size()});
}

Type TypeTable::component_of(Type array) {
  if (array == Type::kNull) return array;
  if (entries_[array.number()].component == Type::kTop) {
    Type component = Type::kNull;
    for (Type each : alternatives(array)) {
      component = merge(component, of_descriptor(name_of(each).substr(1)));
    }
    entries_[array.number()].component = component;
  }
  return entries_[array.number()].component;
}

std::span<const Type> TypeTable::alternatives(const Type& type) const {
  if (type.kind() != Type::kUnion) return {&type, 1};
  std::string_view bytes = name_of(type);
  return {reinterpret_cast<const Type*>(bytes.data()), bytes.size() / sizeof(Type)};
}

bool TypeTable::is_primitive_array(Type type) const {
  return type.kind() == Type::kArray && name_of(type).size() == 2;
}

Type TypeTable::merge(Type left, Type right) {
  if (left == right) return left;
  if (!left.is_initialized_reference() || !right.is_initialized_reference()) return Type::kTop;
  if (left == Type::kNull) return right;
  if (right == Type::kNull) return left;
  if (left == object_ || right == object_) return object_;
  if (is_primitive_array(left) || is_primitive_array(right)) return object_;

  std::span<const Type> lefts = alternatives(left), rights = alternatives(right);
  if (std::ranges::includes(lefts, rights)) return left;
  std::span<Type> members = arena_.array<Type>(lefts.size() + rights.size());
  size_t count = std::ranges::set_union(lefts, rights, members.begin()).out - members.begin();
  return intern(Type::kUnion, {reinterpret_cast<char*>(members.data()), count * sizeof(Type)});
}

bool TypeTable::is_proper_subtype(Type from, Type to) {
  if (!from.is_initialized_reference() || to.kind() < Type::kClass) return false;
  if (from == Type::kNull || to == object_) return true;
  if (from.kind() == Type::kUnion) {
    return std::ranges::all_of(alternatives(from),
                               [&](Type each) { return is_assignable(each, to); });
  }
  if (from.kind() == Type::kClass) return to.kind() == Type::kClass && is_class_subtype(from, to);
  if (to.kind() == Type::kClass) {
    return name_of(to) == "java/lang/Cloneable" || name_of(to) == "java/io/Serializable";
  }
  if (is_primitive_array(from) || is_primitive_array(to)) return false;
  Type from_component = component_of(from);
  return is_assignable(from_component, component_of(to));
}

// Any class passes for an interface: `invokeinterface` checks its receiver when it runs.
bool TypeTable::is_class_subtype(Type from, Type to) {
  Entry& source = entries_[from.number()];
  Entry& target = entries_[to.number()];
  if (target.is_known_interface || source.known_supertype == to) return true;
  if (has_thrown_) return false;
  target.is_known_interface = answer(hierarchy_.is_interface(target.name));
  if (target.is_known_interface) return true;
  if (has_thrown_ || !answer(hierarchy_.is_subclass(source.name, target.name))) return false;
  source.known_supertype = to;
  return true;
}

bool TypeTable::is_foreign_protected(const Member& member) {
  if (has_thrown_ || member.owner == current_class_ || member.owner.kind() != Type::kClass) {
    return false;
  }
  return answer(hierarchy_.is_foreign_protected(name_of(member.owner), member.name,
                                                member.descriptor, member.is_method));
}

bool TypeTable::answer(Result<bool> result) {
  has_thrown_ |= !result.ok();
  return std::move(result).value_or(false);
}

std::string TypeTable::describe(Type type) const {
  static constexpr char kNames[][18] = {
      "top",           "void",     "integer",    "float",         "long",
      "double",        "long_2nd", "double_2nd", "returnAddress", "uninitializedThis",
      "uninitialized", "null"};
  if (type.kind() == Type::kUninitialized) return fmt::format("uninitialized {}", type.number());
  if (type.kind() < Type::kClass) return kNames[type.kind()];
  std::string text;
  for (Type each : alternatives(type)) {
    text += fmt::format("{}'{}'", text.empty() ? "" : " or ", name_of(each));
  }
  return text;
}

}  // namespace bromo::verification
