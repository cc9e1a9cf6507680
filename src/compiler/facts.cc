#include "compiler/facts.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "classfile/descriptor.h"
#include "compiler/code_memory.h"
#include "compiler/final_fields.h"
#include "gc/barrier.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "model/class.h"
#include "model/class_storage.h"
#include "model/profile.h"
#include "objects/boxes.h"
#include "runtime/linker_methods.h"
#include "runtime/method_entry.h"

namespace bromo {
namespace {

using Kind = Fact::Kind;

// A RunningScope for a thread that may be running already.
class Running {
 public:
  explicit Running(Thread& thread) {
    if (thread.state.load(std::memory_order_relaxed) == ThreadState::kSafe) scope_.emplace(thread);
  }

 private:
  std::optional<RunningScope> scope_;
};

Fact entry_fact(Kind kind, Method& from, Op op, uint32_t entry, Fact::Answer answer = {}) {
  return {.kind = kind, .detail = to_number(op), .index = entry, .method = &from, .answer = answer};
}

Resolution resolution_at(const Method& from, uint32_t entry) {
  return from.holder->resolved.get()[entry].load();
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

bool is_default(Object* object, size_t offset, BasicType type) {
  return read_primitive(object, offset, type) == 0;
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
  return pointer_at<Method>(
      member_name->field<uint32_t>(method_handle_layout().member_name_target));
}

}  // namespace

Facts::Facts(Thread& thread)
    : thread_(thread), is_saved_(code_memory != nullptr && code_memory->is_recording()) {}

Facts::~Facts() {
  if (own_roots_.empty() && pins_.empty()) return;
  Running running(thread_);
  for (Object** root : own_roots_) global_roots().remove(root);
  for (Object** root : pins_) global_roots().remove(root);
}

std::vector<Object**> Facts::take_roots() { return std::exchange(own_roots_, {}); }

void Facts::record(const Fact& fact) {
  if (fact.can_change()) {
    // It moves to the end, where `ask_again` looks.
    auto earlier = std::ranges::find(recorded_, fact);
    if (earlier != recorded_.end() && fact.answer.object == nullptr) recorded_.erase(earlier);
  }
  recorded_.push_back(fact);
}

std::optional<KnownValue> Facts::record_value(Fact fact, std::optional<KnownValue> value) {
  if (!value) return std::nullopt;
  fact.answer = {.cls = value->cls, .object = value->root, .bits = value->bits};
  record(fact);
  return value;
}

bool Facts::link_quietly(Method& from, Op op, CpIndex index) {
  Running running(thread_);
  HandleScope handles(thread_);
  return try_link_quietly(thread_, from, op, index);
}

Class* Facts::class_at(Method& from, CpIndex index) {
  uint32_t entry = to_number(index);
  if (resolution_at(from, entry).target == 0) link_quietly(from, Op::kCheckcast, index);
  auto* cls = resolution_at(from, entry).as<Class>();
  if (cls != nullptr) record(entry_fact(Kind::kClassEntry, from, Op::kCheckcast, entry, {cls}));
  return cls;
}

Field* Facts::field_of(Method& from, Instruction access) {
  return field_at(from, access.op(), access.cp_index());
}

Field* Facts::field_at(Method& from, Op op, CpIndex index) {
  uint32_t entry = to_number(index);
  if (!resolution_at(from, entry).is_ready_for(op)) link_quietly(from, op, index);
  Resolution resolution = resolution_at(from, entry);
  if (!resolution.is_ready_for(op)) return nullptr;
  auto* field = resolution.as<Field>();
  bool is_write = op == Op::kPutfield || op == Op::kPutstatic;
  if (is_write && field->flags.is_final() && !from.may_write_finals) return nullptr;
  record(entry_fact(Kind::kFieldEntry, from, op, entry, {field->holder}));
  return field;
}

std::optional<LinkedCall> Facts::callee_of(Method& from, Instruction invoke) {
  return callee_at(from, invoke.op(),
                   invoke.op() == Op::kInvokedynamic
                       ? from.holder->shape->constant_count() + invoke.call_site()
                       : to_number(invoke.cp_index()));
}

std::optional<LinkedCall> Facts::callee_at(Method& from, Op op, uint32_t entry) {
  std::optional<LinkedCall> call = find_callee(from, op, entry);
  if (!call) return std::nullopt;
  Fact::Answer answer{call->named, call->method};
  if (call->appendix) answer = {call->appendix->cls, call->method, call->appendix->root};
  record(entry_fact(Kind::kMethodEntry, from, op, entry, answer));
  return call;
}

std::optional<LinkedCall> Facts::find_callee(Method& from, Op op, uint32_t entry) {
  Resolution resolution = resolution_at(from, entry);
  if ((resolution.info & Resolution::kIsSite) != 0) {
    const auto* site = resolution.as<LinkedSite>();
    if (site->appendix == nullptr) return LinkedCall{site->target};
    Running running(thread_);
    return LinkedCall{site->target, nullptr,
                      know(*site->appendix.get(), site->appendix, {.is_private = true})};
  }
  if (op == Op::kInvokedynamic) return std::nullopt;

  auto index = static_cast<CpIndex>(entry);
  if (!resolution.is_ready_for(op)) {
    if (!link_quietly(from, op, index)) return std::nullopt;
    resolution = resolution_at(from, entry);
    if ((resolution.info & Resolution::kIsSite) != 0) return find_callee(from, op, entry);
  }
  Method* method = resolution.as<Method>();
  if (!resolution.is_ready_for(op)) {
    // An `invokespecial` that selects another method than it resolves to.
    Running running(thread_);
    HandleScope handles(thread_);
    method = link_invoke_instruction(thread_, from, op, index).value_or(nullptr);
    thread_.pending_exception = nullptr;
    if (method == nullptr || is_signature_polymorphic(*method)) return std::nullopt;
  }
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
  Fact fact = entry_fact(Kind::kConstantEntry, from, Op::kLdc, entry);
  Reach reach{.is_private = tag == CpTag::kDynamic};
  Running running(thread_);
  if (tag != CpTag::kDynamic ||
      basic_type_of(shape.dynamic_at(index).descriptor[0]) == BasicType::kReference) {
    return record_value(fact, know(*root, root, reach));
  }
  // There is no other way to compile the instruction, so the code cannot be saved.
  fact.is_private = true;
  Object* box = *root;
  const Field* value = box->cls()->find_field("value");
  return record_value(fact, read(box, value->offset, value->type, {}));
}

Class* Facts::find_class(const Class& from, std::string_view descriptor) {
  if (descriptor[0] == '[') {
    BasicType element = basic_type_of(descriptor[1]);
    if (element != BasicType::kReference) return array_of(element);
    Class* component = find_class(from, descriptor.substr(1));
    return component == nullptr ? nullptr : array_of(*component);
  }
  // The fact names the loader by a method of the class, and a class of only fields has none.
  if (from.methods.empty()) return nullptr;
  Running running(thread_);
  Class* cls = find_loaded_class(*from.loader, class_name_of(descriptor));
  // A loader that leaves `java.*` to the boot loader need not have been asked for those.
  if (cls == nullptr) cls = find_class_quietly(*from.loader, class_name_of(descriptor));
  if (cls == nullptr) return nullptr;
  record({.kind = Kind::kLoaded, .cls = cls, .method = &from.methods.front(), .answer = {cls}});
  return cls;
}

Class* Facts::array_of(Class& component) { return component.array_class.load_acquire(); }

Class* Facts::array_of(BasicType primitive) { return array_of(primitive_class(primitive)); }

KnownValue Facts::mirror_of(Class& cls) {
  Running running(thread_);
  return *record_value({.kind = Kind::kMirror, .cls = &cls},
                       know(cls.mirror(), cls.mirror_slot, {}));
}

Class* Facts::profiled_class(uint32_t& cell) {
  Running running(thread_);
  uint32_t bits = std::atomic_ref(cell).load();
  if ((bits & Profile::kHasCounts) != 0) return nullptr;
  auto* cls = pointer_at<Class>(bits & header::kClassMask);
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
  return entry_services.find_builtin(method) == nullptr;
}

void Facts::note_inlined(Method& method) { record({.kind = Kind::kInlined, .method = &method}); }

Profile* Facts::profile_of(Method& method) {
  if (code_memory != nullptr) {
    Running running(thread_);
    code_memory->restore_profile(method);
  }
  return Profile::find(method);
}

Facts::Reach Facts::reach_of(Object** object) const {
  auto known = std::ranges::find(objects_, object, &KnownObject::root);
  return known == objects_.end() ? Reach{.is_private = true} : known->reach;
}

KnownValue Facts::know(Object* object, Object** root, Reach reach) {
  if (object == nullptr) return {BasicType::kReference};
  auto known = std::ranges::find(objects_, object, [](KnownObject each) { return *each.root; });
  if (known == objects_.end()) {
    if (root == nullptr) root = own_roots_.emplace_back(global_roots().add(object));
    known = objects_.insert(known, {root, reach});
  }
  known->reach = {std::max(known->reach.stable_dimensions, reach.stable_dimensions),
                  known->reach.is_private && reach.is_private};
  return {BasicType::kReference, 0, known->root, object->cls()};
}

// A number that the program made may be a secret, so saved code loads it when it runs.
std::optional<KnownValue> Facts::read(Object* object, size_t offset, BasicType type, Reach reach) {
  if (type == BasicType::kReference) return know(load_field(object, offset), nullptr, reach);
  if (is_saved_ && reach.is_private && type != BasicType::kBoolean) return std::nullopt;
  return KnownValue{type, read_primitive(object, offset, type)};
}

std::optional<KnownValue> Facts::constant_field(Object** object, const Field& field) {
  bool is_final = field.is_static() ? field.flags.is_final() && !is_standard_stream(field) &&
                                          (is_replaying_ || !is_written_late(field)) &&
                                          is_initialized(*field.holder)
                                    : is_truly_final(field);
  bool is_target = is_call_site_target(field);
  if (!is_final && !field.is_stable && !is_target) return std::nullopt;

  Running running(thread_);
  if (is_saved_ && field.is_static() && code_memory->is_known_to_vary(field)) return std::nullopt;
  // Code that cannot run may access anything.
  if (!field.is_static() && !(*object)->cls()->is_subtype_of(*field.holder)) return std::nullopt;
  bool may_be_set_later = field.is_stable || !is_final;
  if (may_be_set_later && is_default(*object, field.offset, field.type)) return std::nullopt;
  Reach reach{field.is_stable ? dimensions_of(field.descriptor()) : 0,
              may_be_private(field, reach_of(object).is_private)};
  return record_value({.kind = is_target ? Kind::kCallSiteTarget : Kind::kFieldValue,
                       .index = static_cast<uint32_t>(&field - field.holder->fields.data()),
                       .cls = field.holder,
                       .object = object},
                      read(*object, field.offset, field.type, reach));
}

std::optional<KnownValue> Facts::constant_element(Object** array, BasicType type, int64_t index) {
  Reach reach = reach_of(array);
  if (reach.stable_dimensions-- == 0) return std::nullopt;
  Running running(thread_);
  auto* elements = static_cast<Array*>(*array);
  if (elements->cls()->basic_type != type || index < 0 || index >= elements->length()) {
    return std::nullopt;
  }
  auto offset = static_cast<size_t>(Array::data_offset(type) + (index << size_shift(type)));
  if (is_default(elements, offset, type)) return std::nullopt;
  return record_value({.kind = Kind::kElementValue,
                       .detail = to_number(type),
                       .index = static_cast<uint32_t>(index),
                       .object = array},
                      read(elements, offset, type, reach));
}

std::optional<int32_t> Facts::length_of(Object** array) {
  Running running(thread_);
  std::optional<KnownValue> length =
      record_value({.kind = Kind::kLength, .object = array},
                   read(*array, Array::kLengthOffset, BasicType::kInt, reach_of(array)));
  return length ? std::optional(static_cast<int32_t>(length->bits)) : std::nullopt;
}

Class* Facts::mirrored_by(Object** mirror) {
  Running running(thread_);
  if ((*mirror)->cls()->kind != ObjectKind::kMirror) return nullptr;
  Class* cls = static_cast<Mirror*>(*mirror)->mirrored();
  record({.kind = Kind::kMirrored, .object = mirror, .answer = {cls}});
  return cls;
}

Method* Facts::target_of_member_name(Object** member_name) {
  Running running(thread_);
  Method* target = target_of(*member_name);
  record({.kind = Kind::kMemberTarget, .object = member_name, .answer = {.method = target}});
  return target;
}

// A handle's form may be replaced, but only by one that does the same. The code goes on using the
// old one, so it holds that form's class as a constant: nothing else may be keeping it loaded.
Method* Facts::entry_of_method_handle(Object** handle) {
  Running running(thread_);
  Method* entry = bromo::entry_of_method_handle(*handle);
  if (entry == nullptr) return nullptr;
  Fact::Answer answer{.method = entry};
  if (const Class& form = *entry->holder; !form.storage->is_permanent()) {
    answer.object = know(form.mirror(), nullptr, {}).root;
  }
  record({.kind = Kind::kHandleEntry, .object = handle, .answer = answer});
  return entry;
}

}  // namespace bromo
