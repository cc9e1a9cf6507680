#include "service/inspect/frame_view.h"

#include <algorithm>
#include <vector>

#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "classfile/instruction.h"
#include "classfile/slot_types.h"
#include "gc/barrier.h"
#include "jdk/stack/frame_values.h"
#include "model/class.h"
#include "model/debug_tables.h"
#include "objects/boxes.h"
#include "objects/java_thread.h"
#include "objects/strings.h"
#include "service/inspect/views.h"
#include "service/thread_dump.h"
#include "threads/java_call.h"

namespace bromo::inspector {
namespace {

constexpr size_t kMostObjects = 12;
constexpr int32_t kMostMembers = 12;
constexpr int32_t kMostCharacters = 80;
constexpr size_t kMostFrames = 30;

std::string describe_constant(const ClassShape& shape, CpIndex index) {
  switch (shape.tag_at(index)) {
    case CpTag::kClass:
      return to_dotted(shape.class_name_at(index));
    case CpTag::kString:
      return fmt::format("\"{}\"", shape.text_at(index));
    case CpTag::kInteger:
      return fmt::format("{}", from_bits<int32_t>(shape.number_at(index)));
    case CpTag::kLong:
      return fmt::format("{}", from_bits<int64_t>(shape.number_at(index)));
    case CpTag::kFloat:
      return fmt::format("{}", from_bits<float>(shape.number_at(index)));
    case CpTag::kDouble:
      return fmt::format("{}", from_bits<double>(shape.number_at(index)));
    case CpTag::kFieldref:
    case CpTag::kMethodref:
    case CpTag::kInterfaceMethodref: {
      const MemberReference member = shape.member_at(index);
      return fmt::format("{}.{}", describe_constant(shape, member.class_index), member.name);
    }
    case CpTag::kInvokeDynamic:
      return std::string(shape.dynamic_at(index).name);
    default:
      return fmt::format("#{}", to_number(index));
  }
}

std::string describe_operand(const ClassShape& shape, Instruction instruction) {
  if (instruction.length() == 1) return "";
  if (instruction.op() == Op::kNewarray)
    return std::string(primitive_name(instruction.element_type()));
  if (instruction.op() == Op::kInvokedynamic) {
    return describe_constant(shape, shape.call_sites[instruction.call_site()]);
  }
  switch (instruction.info().operands) {
    case Operands::kByte:
    case Operands::kShort:
      return fmt::format("{}", instruction.int_constant());
    case Operands::kLocal:
      return fmt::format("{}", instruction.local());
    case Operands::kLocalAndByte:
      return fmt::format("{}, {}", instruction.local(), instruction.increment());
    case Operands::kBranch16:
      return fmt::format("{}", to_number(instruction.branch_target()));
    case Operands::kVariable:
      return fmt::format("{} cases", instruction.case_count());
    default:
      return describe_constant(shape, instruction.cp_index());
  }
}

JsonArray describe_code(const Method& method) {
  const ClassShape& shape = *method.holder->shape;
  const Method& described = described_by(method);
  JsonArray code;
  for (const Instruction instruction : Instructions(method.shape->code.span())) {
    code.add(
        JsonObject()
            .add("bci", to_number(instruction.bci()))
            .add("line", line_number(*described.holder->shape, *described.shape, instruction.bci()))
            .add("name", std::string_view(info_of(instruction.encoded_op()).name))
            .add("operand", describe_operand(shape, instruction)));
  }
  return code;
}

std::string describe_primitive(Primitive value) {
  if (value.type == BasicType::kBoolean) return fmt::format("{}", from_bits<bool>(value.bits));
  if (value.type == BasicType::kLong) return fmt::format("{}", from_bits<int64_t>(value.bits));
  if (value.type == BasicType::kFloat) return fmt::format("{}", from_bits<float>(value.bits));
  if (value.type == BasicType::kDouble) return fmt::format("{}", from_bits<double>(value.bits));
  return fmt::format("{}", from_bits<int32_t>(value.bits));
}

std::string describe_string(Object* string) {
  std::u16string start(std::min(string_length(string), kMostCharacters), u'\0');
  copy_string_chars(string, 0, static_cast<int32_t>(start.size()), start.data());
  return fmt::format("\"{}\"{}", to_modified_utf8(start),
                     string_length(string) > kMostCharacters ? "..." : "");
}

// Gives each object that it is asked about a number, and describes the first few in full.
class ObjectList {
 public:
  std::string refer_to(Object* object) {
    if (object == nullptr) return "null";
    if (object->cls()->name == "java/lang/String") return describe_string(object);
    auto found = std::ranges::find(objects_, object);
    if (found == objects_.end()) found = objects_.insert(found, object);
    return fmt::format("{} #{}", object->cls()->source_name(), found - objects_.begin() + 1);
  }

  // Describing one may add more.
  JsonArray describe_all() {
    JsonArray described;
    for (size_t i = 0; i < std::min(objects_.size(), kMostObjects); i++) {
      Object* object = objects_[i];
      const bool is_array = object->cls()->is_array();
      described.add(JsonObject()
                        .add("name", refer_to(object))
                        .add("members", is_array ? elements_of(static_cast<Array*>(object))
                                                 : fields_of(object)));
    }
    return described;
  }

 private:
  static JsonObject member(std::string_view name, std::string_view value) {
    return JsonObject().add("name", name).add("value", value);
  }

  std::string value_at(Object* object, size_t offset, BasicType type) {
    if (type == BasicType::kReference) return refer_to(load_field(object, offset));
    return describe_primitive({type, load_primitive(&object->field<char>(offset), type)});
  }

  JsonArray elements_of(Array* array) {
    const BasicType type = array->cls()->basic_type;
    JsonArray members;
    members.add(member("length", std::to_string(array->length())));
    for (int32_t i = 0; i < std::min(array->length(), kMostMembers); i++) {
      const size_t offset = Array::data_offset(type) + (i << size_shift(type));
      members.add(member(fmt::format("[{}]", i), value_at(array, offset, type)));
    }
    return members;
  }

  JsonArray fields_of(Object* object) {
    JsonArray members;
    int32_t count = 0;
    for (const Class* cls = object->cls(); cls != nullptr; cls = cls->super) {
      for (const Field& field : cls->fields) {
        if (field.is_static() || field.is_injected || ++count > kMostMembers) continue;
        members.add(member(field.name(), value_at(object, field.offset, field.type)));
      }
    }
    return members;
  }

  std::vector<Object*> objects_;
};

// The collector does not update a reference that no path reads again, so that has no value to show.
JsonObject describe_slot(BasicType type, FrameValue value, ObjectList& objects) {
  if (type == BasicType::kReference) {
    return JsonObject()
        .add("type", "reference")
        .add("value", value.is_reference ? objects.refer_to(value.object()) : "(no longer used)");
  }
  const Primitive primitive = {type, value.bits};
  return JsonObject()
      .add("type", primitive_name(primitive.type))
      .add("value", describe_primitive(primitive));
}

std::string_view local_name(const Method& method, Bci bci, size_t slot) {
  const uint32_t offset = method.shape->original_offset(bci);
  for (const LocalVariable& variable : local_variables(*method.holder->shape, *method.shape)) {
    if (variable.slot == slot && offset - variable.original_offset < variable.length) {
      return variable.name;
    }
  }
  return "";
}

}  // namespace

JsonObject describe_stopped_thread(const Thread& thread) {
  const JavaFrames top(thread);
  const Method& method = top.method();
  const FrameValues values = read_frame_values(thread, top);
  const SlotTypes types = slot_types(*method.holder->shape, *method.shape, top.bci());

  ObjectList objects;
  JsonArray locals, operands, frames;
  for (uint32_t slot = 0; slot < types.size(); slot++) {
    if (!types.holds_value(slot)) continue;
    if (slot < values.locals.size()) {
      locals.add(describe_slot(types[slot], values.locals[slot], objects)
                     .add("slot", slot)
                     .add("name", local_name(described_by(method), top.bci(), slot)));
    } else {
      operands.add(describe_slot(types[slot], values.operands[slot - method.max_locals], objects));
    }
  }
  for (const TraceEntry entry : capture_trace(thread, kMostFrames)) {
    frames.add(describe_position(entry));
  }
  return JsonObject()
      .add("thread", java_thread::name(thread.thread_object))
      .add("method", method.source_name())
      .add("bci", to_number(top.bci()))
      .add("code", describe_code(method))
      .add("locals", locals)
      .add("operands", operands)
      .add("objects", objects.describe_all())
      .add("frames", frames);
}

}  // namespace bromo::inspector
