// The types that one class mentions, and how they are related. Each constant-pool entry is decoded
// once, and a class is loaded only when nothing else can answer a question.
#pragma once

#include <algorithm>
#include <span>
#include <string>
#include <string_view>

#include "base/arena.h"
#include "classfile/shape.h"
#include "classfile/verification/type.h"
#include "classfile/verifier.h"

namespace bromo::verification {

// A field, a method or a call site.
struct Member {
  std::string_view name, descriptor;
  Type owner;  // Top for a call site.
  std::span<const Type> parameters;
  Type result;  // Or a field's type.
  int parameter_slots = 0;
  bool is_method = false;
};

class TypeTable {
 public:
  TypeTable(const ClassShape& shape, ClassHierarchy& hierarchy);

  Type object() const { return object_; }
  Type current_class() const { return current_class_; }

  // `name` must outlive the table.
  Type named(std::string_view name);
  Type of_descriptor(std::string_view descriptor);
  Type of_class(CpIndex index) {
    Type& type = classes_[to_number(index)];
    if (type == Type::kTop) type = named(shape_.class_name_at(index));
    return type;
  }
  const Member& member(CpIndex index) {
    const Member*& member = members_[to_number(index)];
    if (member == nullptr) member = decode_member(index);
    return *member;
  }

  std::string_view name_of(Type type) const { return entries_[type.number()].name; }
  Type array_of(Type component);
  // Of an array of references, a union of such arrays, or null.
  Type component_of(Type array);
  // The members of a union, or else just `type`.
  std::span<const Type> alternatives(const Type& type) const;

  bool is_assignable(Type from, Type to) {
    return from == to || to == Type::kTop || is_proper_subtype(from, to);
  }
  // The least type that both are assignable to. Where JVMS 4.10.2.2 takes the first common
  // superclass, this takes the union, which is as safe and loads no class.
  Type merge(Type left, Type right);
  // JVMS 4.10.1.8.
  bool is_foreign_protected(const Member& member);

  // Whether loading some class failed. All later answers are meaningless.
  bool has_thrown() const { return has_thrown_; }
  size_t bytes_used() const { return arena_.reserved_bytes(); }
  std::string describe(Type type) const;

 private:
  struct Entry {
    std::string_view name;  // For a union, the bytes of its sorted members.
    Type type;
    Type component;        // Of an array, once it has been asked for.
    Type known_supertype;  // The latest that the hierarchy confirmed.
    bool is_known_interface = false;
  };

  Type intern(Type::Kind kind, std::string_view name);
  uint32_t& bucket_for(Type::Kind kind, std::string_view name);
  void rehash(size_t bucket_count);
  const Member* decode_member(CpIndex index);
  bool is_primitive_array(Type type) const;
  bool is_proper_subtype(Type from, Type to);
  bool is_class_subtype(Type from, Type to);
  bool answer(Result<bool> result);

  const ClassShape& shape_;
  ClassHierarchy& hierarchy_;
  Arena arena_;
  ArenaVector<Entry> entries_;
  std::span<uint32_t> buckets_;  // An entry's index plus one, by open addressing.
  std::span<Type> classes_;      // By constant-pool index, as is `members_`.
  std::span<const Member*> members_;
  ArenaVector<Type> scratch_;
  Type object_, current_class_;
  bool has_thrown_ = false;
};

}  // namespace bromo::verification
