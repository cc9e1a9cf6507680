#include "service/jvmti/redefinition/comparison.h"

#include <algorithm>
#include <map>

#include "classfile/attributes.h"
#include "classfile/instruction.h"

namespace bromo::jvmti {
namespace {

using Names = std::vector<std::string_view>;
using MemberName = std::pair<std::string_view, std::string_view>;

MemberName name_of(const MemberShape& member) {
  return {member.name.view(), member.descriptor.view()};
}

Names class_names(const ClassShape& shape, std::span<const CpIndex> indices) {
  Names names;
  for (const CpIndex index : indices) {
    if (index != CpIndex{0}) names.push_back(shape.class_name_at(index));
  }
  return names;
}

Names sorted(Names names) {
  std::ranges::sort(names);
  return names;
}

auto supertypes_of(const ClassShape& shape) {
  return std::pair(class_names(shape, {&shape.super_class, 1}),
                   class_names(shape, shape.interfaces.span()));
}

// The attributes that other classes, or the class library, have already acted on.
auto relations_of(const ClassShape& shape) {
  std::optional<Names> permitted;
  if (const auto indices = permitted_subclasses(shape))
    permitted = sorted(class_names(shape, *indices));
  using Component = std::pair<MemberName, std::optional<std::string_view>>;
  std::optional<std::vector<Component>> components;
  if (const auto declared = record_components(shape)) {
    components.emplace();
    for (const RecordComponent& each : *declared) {
      components->push_back(
          {{each.name, each.descriptor}, generic_signature(shape, each.attributes)});
    }
  }
  return std::tuple(class_names(shape, std::array{nest_host(shape)}),
                    sorted(class_names(shape, nest_members(shape))), permitted, components);
}

bool is_same_field(const FieldShape& a, const FieldShape& b) {
  return name_of(a) == name_of(b) && a.flags.bits == b.flags.bits;
}

jvmtiError check_methods(const ClassShape& old_shape, const ClassShape& new_shape) {
  std::map<MemberName, uint16_t> unmatched;
  for (const MethodShape& method : old_shape.methods)
    unmatched[name_of(method)] = method.flags.bits;
  for (const MethodShape& method : new_shape.methods) {
    const auto old = unmatched.find(name_of(method));
    if (old == unmatched.end()) return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_ADDED;
    if (((old->second ^ method.flags.bits) & ~AccessFlags::kNative) != 0) {
      return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_MODIFIERS_CHANGED;
    }
    unmatched.erase(old);
  }
  return unmatched.empty() ? JVMTI_ERROR_NONE : JVMTI_ERROR_UNSUPPORTED_REDEFINITION_METHOD_DELETED;
}

class BodyComparison {
 public:
  BodyComparison(const ClassShape& a, const ClassShape& b) : a_(a), b_(b) {}

  bool same_code(const MethodShape& x, const MethodShape& y) const {
    if (x.code.size() != y.code.size() || x.max_locals != y.max_locals) return false;
    for (const Instruction each : Instructions(x.code.span())) {
      if (!same_instruction(each, Instruction(y.code.span(), each.bci()))) return false;
    }
    return std::ranges::equal(x.handlers, y.handlers, [&](const auto& p, const auto& q) {
      return p.start == q.start && p.end == q.end && p.handler == q.handler &&
             same_constant(p.catch_type, q.catch_type);
    });
  }

 private:
  bool same_instruction(const Instruction& x, const Instruction& y) const {
    if (x.encoded_op() != y.encoded_op() || x.length() != y.length()) return false;
    if (x.op() == Op::kInvokedynamic) {
      return same_constant(a_.call_sites[x.call_site()], b_.call_sites[y.call_site()]);
    }
    if (!names_constant(x)) return std::equal(x.bytes(), x.bytes() + x.length(), y.bytes());
    return same_constant(x.cp_index(), y.cp_index()) &&
           (x.op() != Op::kMultianewarray || x.dimensions() == y.dimensions());
  }

  static bool names_constant(const Instruction& instruction) {
    using enum Op;
    constexpr Op kOthers[] = {kLdc,       kLdc2W,     kNew, kAnewarray, kMultianewarray,
                              kCheckcast, kInstanceof};
    return instruction.is_invoke() || instruction.is_field_access() ||
           std::ranges::count(kOthers, instruction.op()) > 0;
  }

  bool same_constant(CpIndex x, CpIndex y) const {
    if (a_.tag_at(x) != b_.tag_at(y)) return false;
    switch (a_.tag_at(x)) {
      case CpTag::kUnusable:
        return true;
      case CpTag::kClass:
        return a_.class_name_at(x) == b_.class_name_at(y);
      case CpTag::kString:
      case CpTag::kMethodType:
        return a_.text_at(x) == b_.text_at(y);
      case CpTag::kFieldref:
      case CpTag::kMethodref:
      case CpTag::kInterfaceMethodref:
        return same_member(a_.member_at(x), b_.member_at(y));
      case CpTag::kMethodHandle:
        return a_.method_handle_at(x).kind == b_.method_handle_at(y).kind &&
               same_constant(a_.method_handle_at(x).member, b_.method_handle_at(y).member);
      case CpTag::kInvokeDynamic:
        return same_site(a_.dynamic_at(x), b_.dynamic_at(y));
      case CpTag::kDynamic:  // These may refer to each other in a cycle, so none counts as the
                             // same.
        return false;
      default:
        return a_.number_at(x) == b_.number_at(y);
    }
  }

  bool same_member(const MemberReference& x, const MemberReference& y) const {
    return x.name == y.name && x.descriptor == y.descriptor &&
           same_constant(x.class_index, y.class_index);
  }

  bool same_site(const DynamicReference& x, const DynamicReference& y) const {
    const BootstrapMethod p = bootstrap_method(a_, x.bootstrap_index);
    const BootstrapMethod q = bootstrap_method(b_, y.bootstrap_index);
    return x.name == y.name && x.descriptor == y.descriptor &&
           same_constant(p.method_handle, q.method_handle) &&
           std::ranges::equal(p.arguments, q.arguments,
                              [&](CpIndex i, CpIndex j) { return same_constant(i, j); });
  }

  const ClassShape& a_;
  const ClassShape& b_;
};

}  // namespace

jvmtiError check_compatibility(const ClassShape& old_shape, const ClassShape& new_shape) {
  if (old_shape.name() != new_shape.name()) return JVMTI_ERROR_NAMES_DONT_MATCH;
  if (supertypes_of(old_shape) != supertypes_of(new_shape)) {
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_HIERARCHY_CHANGED;
  }
  if (old_shape.flags.bits != new_shape.flags.bits) {
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_MODIFIERS_CHANGED;
  }
  if (relations_of(old_shape) != relations_of(new_shape)) {
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_CLASS_ATTRIBUTE_CHANGED;
  }
  if (!std::ranges::equal(old_shape.fields, new_shape.fields, is_same_field)) {
    return JVMTI_ERROR_UNSUPPORTED_REDEFINITION_SCHEMA_CHANGED;
  }
  return check_methods(old_shape, new_shape);
}

bool is_same_body(const ClassShape& old_shape, const MethodShape& old_method,
                  const ClassShape& new_shape, const MethodShape& new_method) {
  return BodyComparison(old_shape, new_shape).same_code(old_method, new_method);
}

}  // namespace bromo::jvmti
