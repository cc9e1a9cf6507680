// ObjectMethods.bootstrap: `equals`, `hashCode` and `toString` of a record. The static arguments
// are the record class, its component names joined by semicolons, and a field getter for each.
#include <optional>
#include <ranges>

#include "classfile/descriptor.h"
#include "classfile/primitives.h"
#include "runtime/bootstraps/site.h"
#include "runtime/call_sites.h"

namespace bromo {
namespace {

constexpr size_t kFirstGetter = 2;
constexpr size_t kMaxComponents = 255;
constexpr int kThis = 0;
constexpr int kOther = 1;
constexpr std::string_view kBuilder = "java/lang/StringBuilder";
constexpr std::string_view kObjects = "java/util/Objects";

using Components = std::vector<const Field*>;

bool is_caller(const Site& site, CpIndex index) {
  return site.shape().class_name_at(index) == site.caller.name;
}

// Empty unless each getter reads a field of the caller, under that field's own name.
std::optional<Components> find_components(const Site& site) {
  if (!site.has_argument(0, CpTag::kClass) || !is_caller(site, site.arguments[0])) return {};
  if (!site.has_argument(1, CpTag::kString)) return {};
  Components components;
  std::string names;
  for (size_t i = kFirstGetter; i < site.arguments.size(); i++) {
    if (!site.has_argument(i, CpTag::kMethodHandle)) return {};
    MethodHandleReference getter = site.shape().method_handle_at(site.arguments[i]);
    MemberReference member = site.shape().member_at(getter.member);
    if (getter.kind != ReferenceKind::kGetField || !is_caller(site, member.class_index)) return {};
    const Field* field = site.caller.find_field(member.name, member.descriptor);
    if (field == nullptr || field->is_static()) return {};
    components.push_back(field);
    names += fmt::format("{}{}", i == kFirstGetter ? "" : ";", member.name);
  }
  if (names != site.shape().text_at(site.arguments[1])) return {};
  return components;
}

void load_component(CodeWriter& code, int record, const Field& field) {
  code.load(BasicType::kReference, record);
  if (record == kOther) code.class_op(Op::kCheckcast, field.holder->name);
  code.get_field(field.holder->name, field.name(), field.descriptor());
}

// Pops two values of the type.
void branch_if_different(CodeWriter& code, BasicType type, CodeWriter::Label& different) {
  if (type == BasicType::kReference) {
    code.invoke(Op::kInvokestatic, kObjects, "equals", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
    return code.branch(Op::kIfeq, 1, different);
  }
  if (computational_type(type) == BasicType::kInt) return code.branch(Op::kIfIcmpne, 2, different);
  if (type == BasicType::kLong) {
    code.op(Op::kLcmp, -3);
  } else {
    code.invoke(Op::kInvokestatic, box_class_name(type), "compare",
                fmt::format("({0}{0})I", descriptor_char(type)));
  }
  code.branch(Op::kIfne, 1, different);
}

void write_equals(CodeWriter& code, const Class& record, const Components& components) {
  CodeWriter::Label equal;
  CodeWriter::Label different;
  code.load(BasicType::kReference, kThis);
  code.load(BasicType::kReference, kOther);
  code.branch(Op::kIfAcmpeq, 2, equal);
  code.load(BasicType::kReference, kOther);
  code.class_op(Op::kInstanceof, record.name);
  code.branch(Op::kIfeq, 1, different);
  // In the library's order, which a component's `equals` can observe.
  for (const Field* field : std::views::reverse(components)) {
    load_component(code, kThis, *field);
    load_component(code, kOther, *field);
    branch_if_different(code, field->type, different);
  }
  code.bind(equal);
  code.op(Op::kIconst1, 1);
  code.return_value(BasicType::kInt);
  code.bind(different);
  code.op(Op::kIconst0, 1);
  code.return_value(BasicType::kInt);
}

void write_hash_code(CodeWriter& code, const Class& record, const Components& components) {
  constexpr int16_t kMultiplier = 31;
  code.op(Op::kIconst0, 1);
  for (const Field* field : components) {
    code.push_int(kMultiplier);
    code.op(Op::kImul, -1);
    load_component(code, kThis, *field);
    if (field->type == BasicType::kReference) {
      code.invoke(Op::kInvokestatic, kObjects, "hashCode", "(Ljava/lang/Object;)I");
    } else {
      code.invoke(Op::kInvokestatic, box_class_name(field->type), "hashCode",
                  fmt::format("({})I", field->descriptor()));
    }
    code.op(Op::kIadd, -1);
  }
  code.return_value(BasicType::kInt);
}

void append(CodeWriter& code, std::string_view descriptor) {
  code.invoke(Op::kInvokevirtual, kBuilder, "append",
              fmt::format("({})L{};", descriptor, kBuilder));
}

void append_text(CodeWriter& code, std::string_view text) {
  code.push_string(text);
  append(code, "Ljava/lang/String;");
}

std::string_view appendable_descriptor(const Field& field) {
  if (field.type == BasicType::kReference) return "Ljava/lang/Object;";
  if (field.type == BasicType::kByte || field.type == BasicType::kShort) return "I";
  return field.descriptor();
}

void write_to_string(CodeWriter& code, const Class& record, const Components& components) {
  code.new_object(kBuilder);
  code.push_class(record.name);
  code.invoke(Op::kInvokevirtual, "java/lang/Class", "getSimpleName", "()Ljava/lang/String;");
  code.invoke(Op::kInvokespecial, kBuilder, "<init>", "(Ljava/lang/String;)V");
  std::string_view separator = "[";
  for (const Field* field : components) {
    append_text(code, fmt::format("{}{}=", std::exchange(separator, ", "), field->name()));
    load_component(code, kThis, *field);
    append(code, appendable_descriptor(*field));
  }
  append_text(code, components.empty() ? "[]" : "]");
  code.invoke(Op::kInvokevirtual, kBuilder, "toString", "()Ljava/lang/String;");
  code.return_value(BasicType::kReference);
}

struct RecordMethod {
  std::string_view name;
  std::string_view descriptor_after_receiver;
  void (*write)(CodeWriter&, const Class&, const Components&);
};
constexpr RecordMethod kRecordMethods[] = {
    {"equals", "Ljava/lang/Object;)Z", write_equals},
    {"hashCode", ")I", write_hash_code},
    {"toString", ")Ljava/lang/String;", write_to_string},
};

}  // namespace

Result<Class*> generate_record_method(Thread& thread, const Site& site) {
  const auto* method = std::ranges::find(kRecordMethods, site.name, &RecordMethod::name);
  if (method == std::end(kRecordMethods)) return nullptr;
  std::string descriptor =
      fmt::format("(L{};{}", site.caller.name, method->descriptor_after_receiver);
  std::optional<Components> components = find_components(site);
  if (site.type.descriptor != descriptor || !components || components->size() > kMaxComponents) {
    return nullptr;
  }
  for (const Field* field : *components) {
    BROMO_TRY(resolve_type(thread, site.caller, field->descriptor()));
  }
  ClassWriter writer(generated_class_name(site, "Record"));
  CodeWriter code(writer, parameter_slots(descriptor));
  method->write(code, site.caller, *components);
  add_site_target(writer, descriptor, code);
  return define_in_nest(thread, site.caller, writer);
}

}  // namespace bromo
