#include "compiler/facts.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "classfile/descriptor.h"
#include "gc/barrier.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "model/class.h"
#include "model/class_storage.h"
#include "objects/boxes.h"
#include "runtime/call_sites.h"
#include "runtime/method_entry.h"

namespace bromo {
namespace {

using Kind = Fact::Kind;

Resolution resolution_at(const Method& from, uint32_t entry) {
  return from.holder->resolved.get()[entry].load();
}

bool is_call_site_target(const Field& field) {
  return field.holder->name == "java/lang/invoke/CallSite" && field.name() == "target";
}

// System.setIn, setOut and setErr write to final fields (JLS 17.5.4).
bool is_standard_stream(const Field& field) {
  return field.holder->name == "java/lang/System" && field.descriptor().starts_with("Ljava/io/");
}

bool trusts_final_fields(const Class& cls) {
  if (cls.is_hidden || (cls.super != nullptr && cls.super->name == "java/lang/Record")) return true;
  if (!cls.is_trusted) return false;
  std::string_view package = package_of(cls.name);
  return package == "java/lang" || package == "java/lang/invoke" ||
         package == "jdk/internal/foreign" ||
         (package == "java/util/concurrent/atomic" && cls.name.ends_with("FieldUpdaterImpl"));
}

int dimensions_of(std::string_view descriptor) {
  return static_cast<int>(descriptor.find_first_not_of('['));
}

int64_t read_primitive(Object* object, size_t offset, BasicType type) {
  switch (size_shift(type)) {
    case 0:
      if (type == BasicType::kBoolean) return object->field<uint8_t>(offset);
      return object->field<int8_t>(offset);
    case 1:
      if (type == BasicType::kChar) return object->field<uint16_t>(offset);
      return object->field<int16_t>(offset);
    case 2:
      return object->field<int32_t>(offset);
    default:
      return object->field<int64_t>(offset);
  }
}

BasicType number_type(CpTag tag) {
  switch (tag) {
    case CpTag::kInteger:
      return BasicType::kInt;
    case CpTag::kFloat:
      return BasicType::kFloat;
    case CpTag::kLong:
      return BasicType::kLong;
    case CpTag::kDouble:
      return BasicType::kDouble;
    default:
      return BasicType::kVoid;
  }
}

Method* target_of(Object* member_name) {
  if (member_name == nullptr) return nullptr;
  return pointer_at<Method>(
      member_name->field<uint32_t>(method_handle_layout().member_name_target));
}

}  // namespace

bool is_truly_final(const Field& field) {
  return field.flags.is_final() && !field.is_static() && trusts_final_fields(*field.holder) &&
         !is_call_site_target(field);
}

Facts::~Facts() {
  if (own_roots_.empty() && pins_.empty()) return;
  RunningScope running(thread_);
  for (Object** root : own_roots_) global_roots().remove(root);
  for (Object** root : pins_) global_roots().remove(root);
}

std::vector<Object**> Facts::take_roots() { return std::exchange(own_roots_, {}); }

void Facts::record(const Fact& fact) {
  if (fact.can_change() && std::ranges::find(recorded_, fact) != recorded_.end()) return;
  recorded_.push_back(fact);
}

bool Facts::link_quietly(Method& from, Op op, CpIndex index) {
  RunningScope running(thread_);
  HandleScope handles(thread_);
  return try_link_quietly(thread_, from, op, index);
}

Class* Facts::class_at(Method& from, CpIndex index) {
  uint32_t entry = to_number(index);
  if (resolution_at(from, entry).target == 0) link_quietly(from, Op::kCheckcast, index);
  auto* cls = resolution_at(from, entry).as<Class>();
  if (cls != nullptr) record({Kind::kResolved, entry, from.holder});
  return cls;
}

Field* Facts::field_of(Method& from, Instruction access) {
  Op op = access.op();
  uint32_t entry = to_number(access.cp_index());
  if (!resolution_at(from, entry).is_ready_for(op)) link_quietly(from, op, access.cp_index());
  Resolution resolution = resolution_at(from, entry);
  if (!resolution.is_ready_for(op)) return nullptr;
  auto* field = resolution.as<Field>();
  bool is_write = op == Op::kPutfield || op == Op::kPutstatic;
  if (is_write && field->flags.is_final() && !from.may_write_finals) return nullptr;
  record({Kind::kResolved, entry, from.holder});
  return field;
}

std::optional<LinkedCall> Facts::callee_of(Method& from, Instruction invoke) {
  Op op = invoke.op();
  bool is_dynamic = op == Op::kInvokedynamic;
  uint32_t entry = is_dynamic ? from.holder->shape->constant_count() + invoke.call_site()
                              : to_number(invoke.cp_index());
  Resolution resolution = resolution_at(from, entry);
  if ((resolution.info & Resolution::kIsSite) != 0) {
    record({Kind::kResolved, entry, from.holder});
    const auto* site = resolution.as<LinkedSite>();
    if (site->appendix == nullptr) return LinkedCall{site->target};
    RunningScope running(thread_);
    return LinkedCall{site->target, nullptr, know(*site->appendix.get(), site->appendix)};
  }
  if (is_dynamic) return std::nullopt;

  if (!resolution.is_ready_for(op)) {
    if (!link_quietly(from, op, invoke.cp_index())) return std::nullopt;
    resolution = resolution_at(from, entry);
    if ((resolution.info & Resolution::kIsSite) != 0) return callee_of(from, invoke);
  }
  Method* method = resolution.as<Method>();
  if (!resolution.is_ready_for(op)) {
    // An `invokespecial` that selects another method than it resolves to.
    RunningScope running(thread_);
    HandleScope handles(thread_);
    method = link_invoke_instruction(thread_, from, op, invoke.cp_index()).value_or(nullptr);
    thread_.pending_exception = nullptr;
    if (method == nullptr || is_signature_polymorphic(*method)) return std::nullopt;
  }
  record({Kind::kResolved, entry, from.holder});
  return LinkedCall{method, pointer_at<Class>(resolution.info & header::kClassMask)};
}

std::optional<KnownValue> Facts::constant_at(Method& from, CpIndex index) {
  const ClassShape& shape = *from.holder->shape;
  CpTag tag = shape.tag_at(index);
  if (BasicType type = number_type(tag); type != BasicType::kVoid) {
    return KnownValue{type, static_cast<int64_t>(shape.number_at(index))};
  }
  if (tag == CpTag::kClass) {
    Class* cls = class_at(from, index);
    return cls == nullptr ? std::nullopt : std::optional(mirror_of(*cls));
  }

  uint32_t entry = to_number(index);
  if (tag == CpTag::kString && resolution_at(from, entry).target == 0) {
    link_quietly(from, Op::kLdc, index);
  }
  auto* root = resolution_at(from, entry).as<Object*>();
  if (root == nullptr) return std::nullopt;
  record({Kind::kResolved, entry, from.holder});
  RunningScope running(thread_);
  if (tag != CpTag::kDynamic ||
      basic_type_of(shape.dynamic_at(index).descriptor[0]) == BasicType::kReference) {
    return know(*root, root);
  }
  Object* box = *root;
  const Field* value = box->cls()->find_field("value");
  return read(box, value->offset, value->type, 0);
}

Class* Facts::find_class(const Class& from, std::string_view descriptor) {
  if (descriptor[0] == '[') {
    BasicType element = basic_type_of(descriptor[1]);
    if (element != BasicType::kReference) return array_of(element);
    Class* component = find_class(from, descriptor.substr(1));
    return component == nullptr ? nullptr : array_of(*component);
  }
  RunningScope running(thread_);
  Class* cls = find_loaded_class(*from.loader, class_name_of(descriptor));
  if (cls != nullptr) record({.kind = Kind::kLoaded, .cls = cls, .method = from.methods.data()});
  return cls;
}

Class* Facts::array_of(Class& component) { return component.array_class.load_acquire(); }

Class* Facts::array_of(BasicType primitive) { return array_of(primitive_class(primitive)); }

KnownValue Facts::mirror_of(Class& cls) {
  RunningScope running(thread_);
  return know(cls.mirror(), cls.mirror_slot);
}

Class* Facts::profiled_class(uint32_t& cell) {
  RunningScope running(thread_);
  auto* cls = pointer_at<Class>(std::atomic_ref(cell).load() & header::kClassMask);
  if (cls == nullptr || cls->storage->is_permanent()) return cls;
  pins_.push_back(global_roots().add(load_weak_root(cls->mirror_slot)));
  record({.kind = Kind::kProfiled, .cls = cls});
  return cls;
}

bool Facts::is_initialized(Class& cls) {
  if (!cls.is_initialized()) return false;
  record({.kind = Kind::kInitialized, .cls = &cls});
  return true;
}

bool Facts::is_being_initialized(const Class& cls) {
  return cls.state.load() == ClassState::kInitializing;
}

bool Facts::assume_not_overridden(Method& method) {
  Fact fact{.kind = Kind::kNotOverridden, .method = &method};
  if (!fact.still_holds()) return false;
  record(fact);
  return true;
}

bool Facts::has_usable_bytecode(const Method& method) {
  if (method.kind != MethodKind::kDeclared || !method.holder->is_linked()) return false;
  if (method.flags.has(AccessFlags::kNative | AccessFlags::kAbstract)) return false;
  return !method.has(VmAnnotation::kIntrinsicCandidate) ||
         entry_services.find_builtin(method) == nullptr;
}

void Facts::note_inlined(Method& method) { record({.kind = Kind::kInlined, .method = &method}); }

KnownValue Facts::know(Object* object, Object** root, int stable_dimensions) {
  if (object == nullptr) return {BasicType::kReference};
  auto known = std::ranges::find(objects_, object, [](KnownObject each) { return *each.root; });
  if (known == objects_.end()) {
    if (root == nullptr) root = own_roots_.emplace_back(global_roots().add(object));
    known = objects_.insert(known, {root, 0});
  }
  known->stable_dimensions = std::max(known->stable_dimensions, stable_dimensions);
  return {BasicType::kReference, 0, known->root, object->cls()};
}

KnownValue Facts::read(Object* object, size_t offset, BasicType type, int stable_dimensions) {
  if (type != BasicType::kReference) return {type, read_primitive(object, offset, type)};
  return know(load_field(object, offset), nullptr, stable_dimensions);
}

std::optional<KnownValue> Facts::constant_field(Object** object, const Field& field) {
  bool is_final = field.is_static() ? field.flags.is_final() && !is_standard_stream(field) &&
                                          is_initialized(*field.holder)
                                    : is_truly_final(field);
  bool is_target = is_call_site_target(field);
  if (!is_final && !field.is_stable && !is_target) return std::nullopt;

  RunningScope running(thread_);
  Class* cls = (*object)->cls();
  // Code that cannot run may access anything.
  if (!field.is_static() && !cls->is_subtype_of(*field.holder)) return std::nullopt;
  int stable_dimensions = field.is_stable ? dimensions_of(field.descriptor()) : 0;
  KnownValue value = read(*object, field.offset, field.type, stable_dimensions);
  if (value.is_default() && (field.is_stable || !is_final)) return std::nullopt;
  record({.kind = is_target ? Kind::kCallSiteTarget : Kind::kConstantValue,
          .index = field.offset,
          .object = object,
          .value = value.root});
  return value;
}

std::optional<KnownValue> Facts::constant_element(Object** array, BasicType type, int64_t index) {
  auto known = std::ranges::find(objects_, array, &KnownObject::root);
  if (known == objects_.end() || known->stable_dimensions == 0) return std::nullopt;
  RunningScope running(thread_);
  auto* elements = static_cast<Array*>(*array);
  if (elements->cls()->basic_type != type || index < 0 || index >= elements->length()) {
    return std::nullopt;
  }
  auto offset = static_cast<size_t>(Array::data_offset(type) + (index << size_shift(type)));
  KnownValue value = read(elements, offset, type, known->stable_dimensions - 1);
  if (value.is_default()) return std::nullopt;
  record({.kind = Kind::kConstantValue, .index = static_cast<uint32_t>(offset), .object = array});
  return value;
}

int32_t Facts::length_of(Object** array) {
  RunningScope running(thread_);
  record({.kind = Kind::kConstantValue, .index = Array::kLengthOffset, .object = array});
  return static_cast<Array*>(*array)->length();
}

Class* Facts::mirrored_by(Object** mirror) {
  RunningScope running(thread_);
  if ((*mirror)->cls()->kind != ObjectKind::kMirror) return nullptr;
  record({.kind = Kind::kConstantValue, .index = Mirror::kMirroredOffset, .object = mirror});
  return static_cast<Mirror*>(*mirror)->mirrored();
}

Method* Facts::target_of_member_name(Object** member_name) {
  RunningScope running(thread_);
  record({.kind = Kind::kConstantValue,
          .index = method_handle_layout().member_name_target,
          .object = member_name});
  return target_of(*member_name);
}

// A handle's form may be replaced, but only by one that does the same.
Method* Facts::entry_of_method_handle(Object** handle) {
  RunningScope running(thread_);
  const MethodHandleLayout& layout = method_handle_layout();
  Object* form = load_field(*handle, layout.handle_form);
  if (form == nullptr) return nullptr;
  record({.kind = Kind::kConstantValue, .index = layout.handle_form, .object = handle});
  return target_of(load_field(form, layout.form_vmentry));
}

}  // namespace bromo
