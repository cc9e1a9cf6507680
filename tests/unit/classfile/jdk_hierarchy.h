// The classes that a class under test can see: itself and the host JDK's.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>

#include "classfile/descriptor.h"
#include "classfile/jdk_classes.h"
#include "classfile/parser.h"
#include "classfile/verifier.h"

namespace bromo {

class JdkHierarchy final : public ClassHierarchy {
 public:
  explicit JdkHierarchy(const ClassShape& current) : current_(current) {}

  Result<bool> is_interface(std::string_view name) override {
    return BROMO_TRY(load(name))->flags.is_interface();
  }

  Result<bool> is_subclass(std::string_view name, std::string_view super_name) override {
    const ClassShape* shape = BROMO_TRY(load(name));
    while (shape != nullptr && shape->name() != super_name) shape = superclass(*shape);
    return shape != nullptr;
  }

  Result<bool> is_foreign_protected(std::string_view class_name, std::string_view name,
                                    std::string_view descriptor, bool is_method) override {
    const ClassShape* shape = superclass(current_);
    while (shape != nullptr && shape->name() != class_name) shape = superclass(*shape);
    for (; shape != nullptr; shape = superclass(*shape)) {
      const MemberShape* member = is_method ? find(shape->methods, name, descriptor)
                                            : find(shape->fields, name, descriptor);
      if (member == nullptr) continue;
      return member->flags.is_protected() &&
             package_of(shape->name()) != package_of(current_.name());
    }
    return false;
  }

 private:
  static const ClassShape* jdk_shape(std::string_view name) {
    static std::map<std::string_view, OwnedShape> shapes;
    if (auto known = shapes.find(name); known != shapes.end()) return known->second.get();
    auto file = jdk_classes().find(name);
    if (file == jdk_classes().end()) return nullptr;
    return (shapes[file->first] = parse_class(file->second.bytes, {.is_trusted = true}).shape)
        .get();
  }

  static const ClassShape* superclass(const ClassShape& shape) {
    if (shape.super_class == CpIndex{0}) return nullptr;
    return jdk_shape(shape.class_name_at(shape.super_class));
  }

  static const MemberShape* find(const auto& members, std::string_view name,
                                 std::string_view descriptor) {
    for (const MemberShape& member : members) {
      if (member.name.view() == name && member.descriptor.view() == descriptor) return &member;
    }
    return nullptr;
  }

  Result<const ClassShape*> load(std::string_view name) const {
    const ClassShape* shape = name == current_.name() ? &current_ : jdk_shape(name);
    if (shape == nullptr) return Thrown{};
    return shape;
  }

  const ClassShape& current_;
};

}  // namespace bromo
