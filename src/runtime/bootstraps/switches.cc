// SwitchBootstraps.typeSwitch and enumSwitch. The target finds the first label that a value
// matches, from the one at which a failed guard restarts it. For `case String s ->` and `case
// Color.RED ->`:
//
//   Objects.checkIndex(restart, 3);
//   if (value == null) return -1;
//   if (restart <= 0 && value instanceof String) return 0;
//   if (restart <= 1 && value instanceof Color && value == Color.RED) return 1;
//   return 2;
#include <optional>

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "classfile/versions.h"
#include "loading/resolution.h"
#include "runtime/bootstraps/site.h"
#include "runtime/call_sites.h"

namespace bromo {
namespace {

constexpr size_t kMaxLabels = 500;  // Keeps the method far below the limit of its size.
constexpr int kValue = 0, kRestart = 1;

struct Label {
  enum class Kind : uint8_t { kClass, kEnumConstant, kString, kInteger };

  Kind kind;
  Class* cls = nullptr;
  std::string_view text;  // The string, or the constant's name.
  int32_t number = 0;
};

bool is_enum(const Class& cls) {
  return cls.flags.has(AccessFlags::kEnum) && cls.super != nullptr &&
         cls.super->name == "java/lang/Enum";
}

// Empty if the enum has lost the constant since the switch was compiled.
std::optional<Label> enum_label(Class& cls, std::string_view name) {
  const Field* field = is_enum(cls) ? cls.find_field(name, cls.descriptor()) : nullptr;
  bool is_constant = field != nullptr && field->flags.has(AccessFlags::kEnum) &&
                     field->is_static() && field->flags.is_public();
  if (!is_constant) return {};
  return Label{Label::Kind::kEnumConstant, &cls, name};
}

bool is_static_method(const ClassShape& shape, CpIndex index, std::string_view holder,
                      std::string_view name) {
  if (shape.tag_at(index) != CpTag::kMethodHandle) return false;
  MethodHandleReference handle = shape.method_handle_at(index);
  MemberReference method = shape.member_at(handle.member);
  return handle.kind == ReferenceKind::kInvokeStatic && method.name == name &&
         shape.class_name_at(method.class_index) == holder;
}

// The arguments of a dynamic constant that calls `holder.of`, the last of which is a string. Empty
// for any other constant.
std::vector<CpIndex> arguments_of_factory(const ClassShape& shape, CpIndex index,
                                          std::string_view holder) {
  if (shape.tag_at(index) != CpTag::kDynamic) return {};
  auto [method, arguments] = bootstrap_method(shape, shape.dynamic_at(index).bootstrap_index);
  bool is_call = is_static_method(shape, method, "java/lang/invoke/ConstantBootstraps", "invoke") &&
                 !arguments.empty() && is_static_method(shape, arguments[0], holder, "of") &&
                 shape.tag_at(arguments.back()) == CpTag::kString;
  if (!is_call) return {};
  return {arguments.begin() + 1, arguments.end()};
}

// javac writes `EnumDesc.of(ClassDesc.of("a.Color"), "RED")`.
Result<std::optional<Label>> read_described_constant(Thread& thread, const Site& site,
                                                     CpIndex index) {
  const ClassShape& shape = site.shape();
  std::vector<CpIndex> constant = arguments_of_factory(shape, index, "java/lang/Enum$EnumDesc");
  if (constant.size() != 2) return std::optional<Label>();
  std::vector<CpIndex> cls =
      arguments_of_factory(shape, constant[0], "java/lang/constant/ClassDesc");
  if (cls.size() != 1) return std::optional<Label>();
  std::string_view name = shape.text_at(cls[0]);
  if (name.empty() || name.find_first_of("/;[") != std::string_view::npos) {
    return std::optional<Label>();
  }
  Class* type = BROMO_TRY(resolve_type(thread, site.caller, "L" + to_slashed(name) + ";"));
  return enum_label(*type, shape.text_at(constant[1]));
}

Result<std::optional<Label>> read_type_label(Thread& thread, const Site& site, CpIndex index) {
  switch (site.shape().tag_at(index)) {
    case CpTag::kClass:
      return std::optional(
          Label{Label::Kind::kClass, BROMO_TRY(resolve_class(thread, site.caller, index))});
    case CpTag::kString:
      return std::optional(
          Label{.kind = Label::Kind::kString, .text = site.shape().text_at(index)});
    case CpTag::kInteger:
      return std::optional(Label{.kind = Label::Kind::kInteger,
                                 .number = static_cast<int32_t>(site.shape().number_at(index))});
    default:
      return read_described_constant(thread, site, index);
  }
}

// The enum itself, or the name of one of its constants.
Result<std::optional<Label>> read_enum_label(Thread& thread, const Site& site, CpIndex index) {
  Class& cls = *site.type.parameters[0];
  CpTag tag = site.shape().tag_at(index);
  if (tag == CpTag::kString) return enum_label(cls, site.shape().text_at(index));
  if (tag != CpTag::kClass || BROMO_TRY(resolve_class(thread, site.caller, index)) != &cls) {
    return std::optional<Label>();
  }
  return std::optional(Label{Label::Kind::kClass, &cls});
}

class SwitchWriter {
 public:
  explicit SwitchWriter(ClassWriter& writer) : code_(writer, 2) {}

  const CodeWriter& write(std::span<const Label> labels) {
    auto count = static_cast<int32_t>(labels.size());
    code_.load(BasicType::kInt, kRestart);
    code_.push_int(count + 1);
    code_.invoke(Op::kInvokestatic, "java/util/Objects", "checkIndex", "(II)I");
    code_.op(Op::kPop, -1);
    load_value();
    code_.branch(Op::kIfnonnull, 1, next_);
    give(-1);
    for (int32_t i = 0; i < count; i++) write_label(labels[i], i);
    code_.push_int(count);
    code_.return_value(BasicType::kInt);
    return code_;
  }

 private:
  void write_label(const Label& label, int32_t index) {
    require_reached(index);
    switch (label.kind) {
      case Label::Kind::kClass:
        require_instance(label.cls->name);
        break;
      case Label::Kind::kEnumConstant:
        require_constant(*label.cls, label.text);
        break;
      case Label::Kind::kString:
        require_string(label.text);
        break;
      case Label::Kind::kInteger:
        require_number("java/lang/Number", BasicType::kInt, label.number);
        give(index);
        require_reached(index);
        require_number("java/lang/Character", BasicType::kChar, label.number);
        break;
    }
    give(index);
  }

  void load_value() { code_.load(BasicType::kReference, kValue); }

  void require_reached(int32_t index) {
    code_.load(BasicType::kInt, kRestart);
    code_.push_int(index);
    code_.branch(Op::kIfIcmpgt, 2, next_);
  }

  void require_instance(std::string_view class_name) {
    load_value();
    code_.class_op(Op::kInstanceof, class_name);
    code_.branch(Op::kIfeq, 1, next_);
  }

  // Only one of its own constants may cause the enum to be initialised.
  void require_constant(const Class& cls, std::string_view name) {
    require_instance(cls.name);
    load_value();
    code_.get_static(cls.name, name, cls.descriptor());
    code_.branch(Op::kIfAcmpne, 2, next_);
  }

  void require_string(std::string_view text) {
    code_.push_string(text);
    load_value();
    code_.invoke(Op::kInvokevirtual, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
    code_.branch(Op::kIfeq, 1, next_);
  }

  void require_number(std::string_view box, BasicType type, int32_t number) {
    require_instance(box);
    load_value();
    code_.class_op(Op::kCheckcast, box);
    code_.unbox(box, type);
    code_.push_int(number);
    code_.branch(Op::kIfIcmpne, 2, next_);
  }

  // What follows runs if one of the requirements so far has failed.
  void give(int32_t index) {
    code_.push_int(index);
    code_.return_value(BasicType::kInt);
    code_.bind(next_);
    next_.clear();
  }

  CodeWriter code_;
  CodeWriter::Label next_;
};

bool has_usual_type(const Site& site) {
  const std::vector<Class*>& parameters = site.type.parameters;
  return parameters.size() == 2 && !parameters[0]->is_primitive() &&
         site.type.descriptor.ends_with("I)I") && value_type(*parameters[1]) == BasicType::kInt;
}

using LabelReader = Result<std::optional<Label>> (*)(Thread&, const Site&, CpIndex);

Result<Class*> generate(Thread& thread, const Site& site, LabelReader read_label) {
  if (site.caller.is_hidden) return nullptr;  // No other class can name it.
  // Before, the labels were those of a preview feature.
  if (site.shape().major_version < kVersionJava21 || site.arguments.size() > kMaxLabels) {
    return nullptr;
  }
  std::vector<Label> labels;
  for (CpIndex argument : site.arguments) {
    std::optional<Label> label = BROMO_TRY(read_label(thread, site, argument));
    if (!label) return nullptr;
    labels.push_back(*label);
  }
  ClassWriter writer(generated_class_name(site, "TypeSwitch"));
  add_site_target(writer, "(Ljava/lang/Object;I)I", SwitchWriter(writer).write(labels));
  return define_in_nest(thread, site.caller, writer);
}

}  // namespace

Result<Class*> generate_type_switch(Thread& thread, const Site& site) {
  if (!has_usual_type(site)) return nullptr;
  return generate(thread, site, read_type_label);
}

Result<Class*> generate_enum_switch(Thread& thread, const Site& site) {
  if (!has_usual_type(site) || !is_enum(*site.type.parameters[0])) return nullptr;
  return generate(thread, site, read_enum_label);
}

}  // namespace bromo
