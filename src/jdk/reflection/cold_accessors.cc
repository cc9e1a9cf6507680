// Reflection on members that are rarely used, under the JDKs that reflect through method handles.
// There the first use of a member costs as much as a thousand uses by the VM, and the first of all
// starts java.lang.invoke and its bytecode generator.
//
// A Method, Constructor or Field asks for an accessor whenever it has none. While the member is
// cold, the answer is a ColdAccessor, which is used once and not kept. Its methods are builtins
// that do the usual case, and pass any other on to the library's accessor, so errors are the
// library's.
#include <algorithm>
#include <atomic>

#include "base/jdk_release.h"
#include "base/options.h"
#include "classfile/descriptor.h"
#include "classfile/primitives.h"
#include "classfile/writing/class_writer.h"
#include "jdk/natives/builtins.h"
#include "jdk/natives/object_access.h"
#include "jdk/reflection/invocation.h"
#include "jdk/reflection/members.h"
#include "jdk/reflection/values.h"
#include "jdk/reflection/widening.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "threads/frame.h"

namespace bromo {
namespace {

using enum BasicType;

constexpr int32_t kColdUses = 1000;
constexpr std::string_view kAccessor = "jdk/internal/reflect/ColdAccessor";

constinit JavaField<> member_field{kAccessor, "member"};
constinit JavaField<Method*> acquirer_field{kAccessor, "acquirer"};  // What made the accessor.
constinit JavaField<int32_t> uses_field{"java/lang/reflect/AccessibleObject", "vm_uses"};
constinit JavaMethod get_root{"java/lang/reflect/AccessibleObject", "getRoot",
                              "()Ljava/lang/reflect/AccessibleObject;"};

Method& current_method(const Thread& thread) { return Frame::top(thread).method(); }

// All copies of a member share one count.
Result<Handle<>> owner_of_count(Thread& thread, Handle<> member) {
  Handle<> root = BROMO_TRY(get_root.call_virtual<Handle<>>(thread, member));
  return root ? root : member;
}

// Makes the current call again, on the accessor that the library gives the member from now on.
template <typename... Args>
Result<uint64_t> pass_on(Thread& thread, Handle<> accessor, Args... args) {
  Handle<> member = thread.handle(member_field.get(accessor));
  uses_field.set(BROMO_TRY(owner_of_count(thread, member)), kColdUses);
  Handle<> real = BROMO_TRY(call<Handle<>>(thread, *acquirer_field.get(accessor), member));
  const Method& own = current_method(thread);
  Method* target = nullptr;
  for (Class* cls = real->cls(); target == nullptr; cls = cls->super) {
    target = cls->find_method(own.name(), own.descriptor());
  }
  JavaArguments arguments;
  arguments.add(real);
  (arguments.add(args), ...);
  return call_java(thread, *target, arguments);
}

// Boxes as `valueOf` does, since that is what a method handle calls.
Result<uint64_t> to_object(Thread& thread, BasicType type, uint64_t bits) {
  if (type == kReference) return bits;
  if (type == kVoid) return uint64_t{0};
  Class& box = *BROMO_TRY(load_boot_class(thread, box_class_name(type)));
  BROMO_TRY(initialize_class(thread, box));
  JavaArguments arguments;
  arguments.add_bits(bits, slot_count(type));
  std::string descriptor = fmt::format("({})L{};", descriptor_char(type), box.name);
  return call_java(thread, *box.find_method("valueOf", descriptor), arguments);
}

bool converts(BasicType from, BasicType to) { return from == to || widens(from, to); }

bool fits(Object* value, const Class& type) {
  if (!type.is_primitive()) return value == nullptr || value->cls()->is_subtype_of(type);
  std::optional<Primitive> primitive = unbox(value);
  return primitive && converts(primitive->type, type.basic_type);
}

template <typename Member>
bool is_receiver_of(const Member& member, Handle<> object) {
  return member.is_static() || (object && object->cls()->is_subtype_of(*member.holder));
}

bool are_arguments_of(Handle<> executable, Handle<Array> values) {
  Array* types = reflected_parameter_types(executable.get());
  if (types->length() != (values ? values->length() : 0)) return false;
  for (int32_t i = 0; i < types->length(); i++) {
    const Class& type = *static_cast<Mirror*>(load_element(types, i))->mirrored();
    if (!fits(load_element(values.get(), i), type)) return false;
  }
  return true;
}

Result<uint64_t> invoke(Thread& thread, Handle<> accessor, Handle<> receiver,
                        Handle<Array> values) {
  Handle<> member = thread.handle(member_field.get(accessor));
  const Method& method = reflected_method(member.get());
  if (!is_receiver_of(method, receiver) || !are_arguments_of(member, values)) {
    return pass_on(thread, accessor, receiver, Handle<>(values));
  }
  return to_object(thread, method.return_type,
                   BROMO_TRY(invoke_reflected(thread, member, receiver, values)));
}

Result<uint64_t> new_instance(Thread& thread, Handle<> accessor, Handle<Array> values) {
  Handle<> member = thread.handle(member_field.get(accessor));
  if (!are_arguments_of(member, values)) return pass_on(thread, accessor, Handle<>(values));
  return address_of(BROMO_TRY(construct_reflected(thread, member, values)).get());
}

const Field& field_of(Handle<> accessor) { return reflected_field(member_field.get(accessor)); }

Object* base_of(const Field& field, Handle<> object) {
  return field.is_static() ? field.holder->mirror() : object.get();
}

uint64_t load(const Field& field, Handle<> object) {
  Object* base = base_of(field, object);
  if (field.type == kReference) return address_of(load_possibly_weak_field(base, field.offset));
  return load_primitive(&base->field<uint8_t>(field.offset), field.type);
}

Result<uint64_t> get(Thread& thread, Handle<> accessor, Handle<> object) {
  const Field& field = field_of(accessor);
  if (!is_receiver_of(field, object)) return pass_on(thread, accessor, object);
  return to_object(thread, field.type, load(field, object));
}

Result<uint64_t> get_primitive(Thread& thread, Handle<> accessor, Handle<> object) {
  const Field& field = field_of(accessor);
  bool is_usual = is_receiver_of(field, object) && field.type == current_method(thread).return_type;
  return is_usual ? load(field, object) : pass_on(thread, accessor, object);
}

bool may_write(Handle<> accessor, Handle<> object) {
  const Field& field = field_of(accessor);
  bool overrides_checks = acquirer_field.get(accessor)->name() == "acquireOverrideFieldAccessor";
  return is_receiver_of(field, object) &&
         (!field.flags.is_final() || (overrides_checks && !is_trusted_final(field)));
}

// A setter's result. The fence is for volatile fields.
uint64_t finish_store() {
  std::atomic_thread_fence(std::memory_order_seq_cst);
  return 0;
}

uint64_t store(const Field& field, Handle<> object, Primitive value) {
  store_primitive(&base_of(field, object)->field<uint8_t>(field.offset), value);
  return finish_store();
}

Result<uint64_t> set(Thread& thread, Handle<> accessor, Handle<> object, Handle<> value) {
  const Field& field = field_of(accessor);
  if (!may_write(accessor, object) ||
      !fits(value.get(), reflected_field_type(member_field.get(accessor)))) {
    return pass_on(thread, accessor, object, value);
  }
  if (field.type != kReference) {
    return store(field, object, BROMO_TRY(unbox_and_widen(thread, value.get(), field.type)));
  }
  store_field(base_of(field, object), field.offset, value.get());
  return finish_store();
}

template <BasicType kType, typename T>
Result<uint64_t> set_primitive(Thread& thread, Handle<> accessor, Handle<> object, T value) {
  const Field& field = field_of(accessor);
  if (field.type != kType || !may_write(accessor, object)) {
    return pass_on(thread, accessor, object, value);
  }
  return store(field, object, {kType, to_bits(value)});
}

constexpr Builtin kAccessorBuiltins[] = {
    builtin<invoke>("invoke", "(Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;"),
    builtin<new_instance>("newInstance", "([Ljava/lang/Object;)Ljava/lang/Object;"),
    builtin<get>("get", "(Ljava/lang/Object;)Ljava/lang/Object;"),
    builtin<get_primitive>("getBoolean", "(Ljava/lang/Object;)Z"),
    builtin<get_primitive>("getByte", "(Ljava/lang/Object;)B"),
    builtin<get_primitive>("getChar", "(Ljava/lang/Object;)C"),
    builtin<get_primitive>("getShort", "(Ljava/lang/Object;)S"),
    builtin<get_primitive>("getInt", "(Ljava/lang/Object;)I"),
    builtin<get_primitive>("getLong", "(Ljava/lang/Object;)J"),
    builtin<get_primitive>("getFloat", "(Ljava/lang/Object;)F"),
    builtin<get_primitive>("getDouble", "(Ljava/lang/Object;)D"),
    builtin<set>("set", "(Ljava/lang/Object;Ljava/lang/Object;)V"),
    builtin<set_primitive<kBoolean, bool>>("setBoolean", "(Ljava/lang/Object;Z)V"),
    builtin<set_primitive<kByte, int8_t>>("setByte", "(Ljava/lang/Object;B)V"),
    builtin<set_primitive<kChar, uint16_t>>("setChar", "(Ljava/lang/Object;C)V"),
    builtin<set_primitive<kShort, int16_t>>("setShort", "(Ljava/lang/Object;S)V"),
    builtin<set_primitive<kInt, int32_t>>("setInt", "(Ljava/lang/Object;I)V"),
    builtin<set_primitive<kLong, int64_t>>("setLong", "(Ljava/lang/Object;J)V"),
    builtin<set_primitive<kFloat, float>>("setFloat", "(Ljava/lang/Object;F)V"),
    builtin<set_primitive<kDouble, double>>("setDouble", "(Ljava/lang/Object;D)V"),
};

// Its superclass makes stack walks take its frames for those of reflection.
Result<Class*> define_accessor_class(Thread& thread) {
  ClassWriter writer{std::string(kAccessor), "jdk/internal/reflect/MethodAccessorImpl"};
  writer.add_interface("jdk/internal/reflect/ConstructorAccessor");
  writer.add_interface("jdk/internal/reflect/FieldAccessor");
  writer.add_field(AccessFlags::kPrivate, "member", "Ljava/lang/Object;");
  writer.add_field(AccessFlags::kPrivate, "acquirer", "J");
  for (const Builtin& method : kAccessorBuiltins) {
    writer.add_native_method(method.name, method.descriptor);
  }
  Class* cls = BROMO_TRY(define_class(thread, boot_loader(), kAccessor, writer.finish(), {}, "vm"));
  BROMO_TRY(initialize_class(thread, *cls));
  return cls;
}

// Null while another call is defining it.
Result<Class*> accessor_class(Thread& thread) {
  static std::atomic<bool> is_claimed = false;
  static std::atomic<Class*> defined = nullptr;
  if (defined == nullptr && !is_claimed.exchange(true)) {
    defined = BROMO_TRY(define_accessor_class(thread));
  }
  return defined.load();
}

// Whoever configures the library's reflection expects it to run.
bool is_enabled() {
  static const bool kIsEnabled = options().quick_call_sites &&
                                 std::ranges::none_of(options().properties, [](const auto& each) {
                                   return each.first.starts_with("jdk.reflect.");
                                 });
  return kIsEnabled;
}

Result<Object*> acquire(Thread& thread, Handle<> member, Class& holder) {
  Handle<> owner = BROMO_TRY(owner_of_count(thread, member));
  int32_t uses = uses_field.get(owner);
  Class* cls = uses < kColdUses && is_enabled() ? BROMO_TRY(accessor_class(thread)) : nullptr;
  if (cls == nullptr) return run_own_body();
  uses_field.set(owner, uses + 1);
  BROMO_TRY(initialize_class(thread, holder));
  Handle<> accessor = BROMO_TRY(allocate_instance(thread, *cls));
  member_field.set(accessor, member);
  acquirer_field.set(accessor, &current_method(thread));
  return accessor.get();
}

// A call from C++ would pin a virtual thread to its carrier for as long as it lasts.
bool may_call_from_vm(const Thread& thread) { return thread.mount == nullptr; }

Result<Object*> acquire_for_method(Thread& thread, Handle<> member) {
  const Method& method = reflected_method(member.get());
  bool is_usual = !method.has(VmAnnotation::kCallerSensitive) && !method.flags.is_native();
  if (!is_usual || !may_call_from_vm(thread)) return run_own_body();
  return acquire(thread, member, *method.holder);
}

Result<Object*> acquire_for_constructor(Thread& thread, Handle<> member) {
  Class& cls = *reflected_method(member.get()).holder;
  bool is_usual = !cls.flags.has(AccessFlags::kAbstract | AccessFlags::kEnum) &&
                  cls.kind != ObjectKind::kMirror;
  if (!is_usual || !may_call_from_vm(thread)) return run_own_body();
  return acquire(thread, member, cls);
}

Result<Object*> acquire_for_field(Thread& thread, Handle<> member) {
  return acquire(thread, member, *reflected_field(member.get()).holder);
}

constexpr std::string_view kFieldAcquirer = "()Ljdk/internal/reflect/FieldAccessor;";
constexpr Builtin kAcquirers[] = {
    builtin<acquire_for_method>("acquireMethodAccessor", "()Ljdk/internal/reflect/MethodAccessor;"),
    builtin<acquire_for_constructor>("acquireConstructorAccessor",
                                     "()Ljdk/internal/reflect/ConstructorAccessor;"),
    builtin<acquire_for_field>("acquireFieldAccessor", kFieldAcquirer),
    builtin<acquire_for_field>("acquireOverrideFieldAccessor", kFieldAcquirer),
};

}  // namespace

Builtins cold_accessor_builtins() { return kAccessorBuiltins; }

Builtins reflected_member_builtins() {
  return jdk_release().reflects_through_method_handles ? kAcquirers : Builtins();
}

}  // namespace bromo
