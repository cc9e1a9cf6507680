// Tables of attributes, and the attributes that are a few indices. code_check.cc has those of Code,
// and class_attribute_check.cc the larger ones of a class.
#include "classfile/format/attribute_check.h"

#include "classfile/versions.h"

namespace bromo {
namespace {

std::string_view owner_phrase(const AttributeOwner& owner) {
  if (owner.kind == AttributeOwner::kField) return " for field";
  return owner.kind == AttributeOwner::kMethod ? " for method" : "";
}

}  // namespace

enum class AttributeChecker::Known : uint8_t {
  kCode,
  kLineNumberTable,
  kLocalVariableTable,
  kStackMapTable,
  kLocalVariableTypeTable,
  kSignature,
  kExceptions,
  kConstantValue,
  kSourceFile,
  kInnerClasses,
  kMethodParameters,
  kRuntimeVisibleAnnotations,
  kRuntimeInvisibleAnnotations,
  kRuntimeVisibleParameterAnnotations,
  kRuntimeInvisibleParameterAnnotations,
  kRuntimeVisibleTypeAnnotations,
  kRuntimeInvisibleTypeAnnotations,
  kAnnotationDefault,
  kDeprecated,
  kSynthetic,
  kEnclosingMethod,
  kBootstrapMethods,
  kNestHost,
  kNestMembers,
  kRecord,
  kPermittedSubclasses,
  kSourceDebugExtension,
};

class AttributeChecker::KnownSet {
 public:
  bool has(Known attribute) const { return (bits_ >> to_number(attribute) & 1) != 0; }
  void add(Known attribute) { bits_ |= 1U << to_number(attribute); }

 private:
  uint32_t bits_ = 0;
};

struct AttributeChecker::Rule {
  Known attribute;
  char name[38];
  uint8_t owners;
  uint8_t since_version;
  bool may_repeat = false;
  uint8_t name_length = static_cast<uint8_t>(std::string_view(name).size());
};

const AttributeChecker::Rule* AttributeChecker::find_rule(std::string_view name,
                                                          const AttributeOwner& owner) const {
  using enum Known;
  constexpr uint8_t kClass = AttributeOwner::kClass, kField = AttributeOwner::kField;
  constexpr uint8_t kMethod = AttributeOwner::kMethod, kInCode = AttributeOwner::kCode;
  constexpr uint8_t kAnnotated = kClass | kField | kMethod | AttributeOwner::kRecordComponent;
  constexpr bool kRepeats = true;
  // JVMS table 4.7-C, the most frequent first.
  // clang-format off
  static constexpr Rule kRules[] = {
      {kCode, "Code", kMethod, kVersionJava1},
      {kLineNumberTable, "LineNumberTable", kInCode, kVersionJava1, kRepeats},
      {kLocalVariableTable, "LocalVariableTable", kInCode, kVersionJava1, kRepeats},
      {kStackMapTable, "StackMapTable", kInCode, kVersionJava6},
      {kLocalVariableTypeTable, "LocalVariableTypeTable", kInCode, kVersionJava5, kRepeats},
      {kSignature, "Signature", kAnnotated, kVersionJava5},
      {kExceptions, "Exceptions", kMethod, kVersionJava1, kRepeats},
      {kConstantValue, "ConstantValue", kField, kVersionJava1},
      {kSourceFile, "SourceFile", kClass, kVersionJava1},
      {kInnerClasses, "InnerClasses", kClass, kVersionJava1},
      {kMethodParameters, "MethodParameters", kMethod, kVersionJava1},
      {kRuntimeVisibleAnnotations, "RuntimeVisibleAnnotations", kAnnotated, kVersionJava5},
      {kRuntimeInvisibleAnnotations, "RuntimeInvisibleAnnotations", kAnnotated, kVersionJava5},
      {kRuntimeVisibleParameterAnnotations, "RuntimeVisibleParameterAnnotations", kMethod, kVersionJava5},
      {kRuntimeInvisibleParameterAnnotations, "RuntimeInvisibleParameterAnnotations", kMethod, kVersionJava5},
      {kRuntimeVisibleTypeAnnotations, "RuntimeVisibleTypeAnnotations", kAnnotated, kVersionJava5},
      {kRuntimeInvisibleTypeAnnotations, "RuntimeInvisibleTypeAnnotations", kAnnotated, kVersionJava5},
      {kAnnotationDefault, "AnnotationDefault", kMethod, kVersionJava5},
      {kDeprecated, "Deprecated", kClass | kField | kMethod, kVersionJava1, kRepeats},
      {kSynthetic, "Synthetic", kClass | kField | kMethod, kVersionJava1, kRepeats},
      {kEnclosingMethod, "EnclosingMethod", kClass, kVersionJava5},
      {kBootstrapMethods, "BootstrapMethods", kClass, kVersionJava7},
      {kNestHost, "NestHost", kClass, kVersionJava11},
      {kNestMembers, "NestMembers", kClass, kVersionJava11},
      {kRecord, "Record", kClass, kVersionJava16},
      {kPermittedSubclasses, "PermittedSubclasses", kClass, kVersionJava17},
      {kSourceDebugExtension, "SourceDebugExtension", kClass, kVersionJava1},
  };
  // clang-format on
  for (const Rule& rule : kRules) {
    if (name != std::string_view(rule.name, rule.name_length)) continue;
    // JVMS 4.7.2: an instance field's constant value is ignored.
    if (rule.attribute == kConstantValue && !owner.flags.is_static()) return nullptr;
    bool applies = (rule.owners & owner.kind) != 0 && shape_.major_version >= rule.since_version;
    return applies ? &rule : nullptr;
  }
  return nullptr;
}

bool AttributeChecker::check_table(ByteReader& reader, const AttributeOwner& owner) {
  KnownSet present;
  for (int count = reader.u2(); count > 0; count--) {
    CpIndex name_index = reader.index();
    uint32_t length = reader.u4();
    // The contents are read beyond their stated length, so that a wrong one is reported as such.
    ByteReader info = reader;
    if (reader.is_overrun()) break;
    reader.skip(length);
    if (!is(name_index, CpTag::kUtf8)) {
      return errors_.fail_in_file("Invalid attribute name at constant pool index {}",
                                  to_number(name_index));
    }
    std::string_view name = shape_.utf8_at(name_index);
    const Rule* rule = find_rule(name, owner);
    if (rule == nullptr) continue;
    if (present.has(rule->attribute) && !rule->may_repeat) {
      return errors_.fail_in_file("Multiple {} attributes{}", name, owner_phrase(owner));
    }
    present.add(rule->attribute);
    if (present.has(Known::kNestHost) && present.has(Known::kNestMembers)) {
      return errors_.fail_in_file("Conflicting {} and {} attributes",
                                  name == "NestHost" ? "NestMembers" : "NestHost", name);
    }
    if (!check_info(*rule, info, length, owner)) return false;
  }
  return reader.is_overrun() ? errors_.truncated() : check_presence(present, owner);
}

bool AttributeChecker::check_presence(KnownSet present, const AttributeOwner& owner) {
  if (owner.kind == AttributeOwner::kMethod) {
    bool needs_code = !owner.flags.has(AccessFlags::kNative | AccessFlags::kAbstract);
    if (present.has(Known::kCode) == needs_code) return true;
    if (!needs_code) return errors_.fail_in_file("Code attribute in native or abstract methods");
    return errors_.fail_in_file("Absent Code attribute in method that is not native or abstract");
  }
  if (owner.kind != AttributeOwner::kClass) return true;
  if (present.has(Known::kPermittedSubclasses) && owner.flags.is_final()) {
    return errors_.fail_in_file("PermittedSubclasses attribute in final class");
  }
  return present.has(Known::kBootstrapMethods) || pool_.bootstrap_methods_needed() == 0 ||
         errors_.fail_in_file("Missing BootstrapMethods attribute");
}

bool AttributeChecker::check_info(const Rule& rule, ByteReader info, uint32_t length,
                                  const AttributeOwner& owner) {
  const uint8_t* start = info.position();
  if (!check_contents(rule, info, length, owner)) return false;
  if (info.is_overrun()) return errors_.truncated();
  if (info.position() - start == length) return true;
  // Compilers before Java 5 got this one wrong.
  if (rule.attribute == Known::kInnerClasses && shape_.major_version < kVersionJava5 &&
      info.position() - start < length) {
    return true;
  }
  if (rule.attribute == Known::kCode) return errors_.fail_in_file("Code segment has wrong length");
  if (rule.attribute == Known::kBootstrapMethods) {
    return errors_.fail_in_file("Bad length on BootstrapMethods");
  }
  return wrong_length(rule, length);
}

bool AttributeChecker::wrong_length(const Rule& rule, uint32_t length) {
  return errors_.fail_in_file("Wrong {} attribute length {}", rule.name, length);
}

bool AttributeChecker::check_contents(const Rule& rule, ByteReader& info, uint32_t length,
                                      const AttributeOwner& owner) {
  switch (rule.attribute) {
    case Known::kCode:
      return check_code(info, owner);
    case Known::kLineNumberTable:
      return check_line_numbers(info);
    case Known::kLocalVariableTable:
    case Known::kLocalVariableTypeTable:
      return check_variables(info, rule.attribute == Known::kLocalVariableTypeTable);
    case Known::kSignature:
    case Known::kSourceFile:
      return check_text(info, rule.name);
    case Known::kNestHost:
      if (length != sizeof(CpIndex)) return wrong_length(rule, length);
      return check_class(info, "Nest-host");
    case Known::kExceptions:
      return check_class_list(info, "Exception name");
    case Known::kNestMembers:
      return check_class_list(info, "Nest member");
    case Known::kPermittedSubclasses:
      return check_class_list(info, "Permitted subclass");
    case Known::kConstantValue:
      return check_constant_value(info, owner.descriptor);
    case Known::kInnerClasses:
      return check_inner_classes(info);
    case Known::kEnclosingMethod:
      if (length != 2 * sizeof(CpIndex)) return wrong_length(rule, length);
      return check_enclosing_method(info);
    case Known::kBootstrapMethods:
      if (length < sizeof(uint16_t)) {
        return errors_.fail_in_file("Short length on BootstrapMethods");
      }
      if (length > info.remaining()) return errors_.truncated();
      return check_bootstrap_methods(info, info.position() + length);
    case Known::kRecord:
      return check_record(info);
    case Known::kMethodParameters:
      // Reflection reports bad names and flags, as a MalformedParametersException.
      info.skip(info.u1() * (sizeof(CpIndex) + sizeof(AccessFlags)));
      return true;
    case Known::kDeprecated:
    case Known::kSynthetic:
      return true;
    default:
      // The verifier reads stack maps, and the class library reads annotations.
      info.skip(length);
      return true;
  }
}

bool AttributeChecker::check_text(ByteReader& info, std::string_view attribute) {
  CpIndex index = info.index();
  return is(index, CpTag::kUtf8) ||
         errors_.fail_in_file("Invalid constant pool index {} in {} attribute", to_number(index),
                              attribute);
}

bool AttributeChecker::check_class(ByteReader& info, std::string_view role) {
  CpIndex index = info.index();
  if (info.is_overrun()) return errors_.truncated();
  return is(index, CpTag::kClass) ||
         errors_.fail_in_file("{} class_info_index {} has bad constant type", role,
                              to_number(index));
}

bool AttributeChecker::check_class_list(ByteReader& info, std::string_view role) {
  for (int count = info.u2(); count > 0; count--) {
    if (!check_class(info, role)) return false;
  }
  return true;
}

bool AttributeChecker::check_constant_value(ByteReader& info, std::string_view descriptor) {
  auto tag_for = [](std::string_view type) {
    if (type == "Ljava/lang/String;") return CpTag::kString;
    if (type == "J") return CpTag::kLong;
    if (type == "F") return CpTag::kFloat;
    if (type == "D") return CpTag::kDouble;
    return CpTag::kInteger;
  };
  CpIndex index = info.index();
  CpTag tag = tag_for(descriptor);
  if (tag == CpTag::kInteger && descriptor.size() > 1) {
    return errors_.fail_in_file("Unable to set initial value {}", to_number(index));
  }
  return is(index, tag) || errors_.fail_in_file("Inconsistent constant value type");
}

}  // namespace bromo
