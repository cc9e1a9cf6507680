// Intrinsics that ask about objects and classes, or allocate by reflection.
#include "compiler/intrinsics/intrinsics.h"
#include "compiler/simplify/metadata.h"
#include "compiler/simplify/types.h"
#include "objects/backtrace.h"
#include "objects/buffer_allocation.h"
#include "objects/class_modifiers.h"
#include "threads/thread.h"

namespace bromo::ir {
namespace {

using enum Condition;

constexpr float kUsually = 0.9F;

// The class behind a java.lang.Class that is not null.
Node* mirrored(IntrinsicCall& call, Node* mirror) {
  if (Node* cls = class_behind(mirror)) return cls;
  Class* known =
      mirror->is(Opcode::kObjectConstant) ? call.facts.mirrored_by(mirror->root) : nullptr;
  if (known != nullptr) return call.graph().class_constant(known);
  return load_immutable(call.emit, BasicType::kInt, mirror, Mirror::kMirroredOffset);
}

Node* mirror_of(IntrinsicCall& call, Node* cls) {
  if (cls->is(Opcode::kClassConstant)) return call.emit.constant(call.facts.mirror_of(*cls->cls));
  return load_mirror(call.emit, cls, call.facts.mirror_of(*call.method.holder).cls);
}

Node* kind_of(IntrinsicCall& call, Node* cls) {
  if (cls->is(Opcode::kClassConstant)) return call.graph().int_constant(to_number(cls->cls->kind));
  return load_immutable(call.emit, BasicType::kByte, cls, offsetof(Class, kind));
}

Test is_kind(IntrinsicCall& call, Node* cls, ObjectKind kind) {
  return {kEqual, kind_of(call, cls), call.graph().int_constant(to_number(kind))};
}

Test is_array(IntrinsicCall& call, Node* cls) {
  if (cls->is(Opcode::kClassConstant)) {
    return {kNotEqual, call.graph().int_constant(cls->cls->is_array()), call.zero()};
  }
  return {kNotEqual, component_of(call.emit, cls), call.zero()};
}

// Object.<init> does nothing, unless the object needs finalising.
bool construct(IntrinsicCall& call) {
  Node* cls = class_of(call.emit, call.argument(0));
  if (cls->is(Opcode::kClassConstant)) {
    call.expect({kEqual, call.graph().int_constant(cls->cls->has_finalizer), call.zero()},
                kUsually);
    return true;
  }
  Node* flag = load_immutable(call.emit, BasicType::kBoolean, cls, offsetof(Class, has_finalizer));
  call.require({kEqual, flag, call.zero()});
  return true;
}

bool get_class(IntrinsicCall& call) {
  return call.give(mirror_of(call, class_of(call.emit, call.argument(0))));
}

bool identity_hash_code(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  call.expect({kNotEqual, call.argument(0), call.graph().null()}, kUsually);
  Node* bits = load_raw(emit, BasicType::kLong, call.argument(0), 0);
  Node* shifted = emit.convert(Type::kInt, emit.binary(Opcode::kUshr, bits, header::kHashShift));
  Node* hash = emit.binary(Opcode::kAnd, shifted, INT32_MAX);
  call.expect({kNotEqual, hash, call.zero()}, kUsually);
  return call.give(hash);
}

bool class_is_instance(IntrinsicCall& call) {
  return call.give(
      call.emit.test({kInstanceOf, call.argument(1), mirrored(call, call.argument(0))}));
}

bool class_cast(IntrinsicCall& call) {
  call.require({kCastable, call.argument(1), mirrored(call, call.argument(0))});
  return call.give(call.argument(1));
}

bool class_is_assignable_from(IntrinsicCall& call) {
  call.require_non_null(call.argument(1));
  return call.give(call.emit.test(
      {kSubtype, mirrored(call, call.argument(1)), mirrored(call, call.argument(0))}));
}

bool class_is_array(IntrinsicCall& call) {
  return call.give(call.emit.test(is_array(call, mirrored(call, call.argument(0)))));
}

bool class_is_primitive(IntrinsicCall& call) {
  return call.give(
      call.emit.test(is_kind(call, mirrored(call, call.argument(0)), ObjectKind::kNone)));
}

Test is_interface(IntrinsicCall& call, Node* cls) {
  Node* flags = cls->is(Opcode::kClassConstant)
                    ? call.graph().int_constant(cls->cls->flags.bits)
                    : load_immutable(call.emit, BasicType::kChar, cls, offsetof(Class, flags));
  return {kCommonBits, flags, call.graph().int_constant(AccessFlags::kInterface)};
}

bool class_is_hidden(IntrinsicCall& call) {
  Node* cls = mirrored(call, call.argument(0));
  if (cls->is(Opcode::kClassConstant)) {
    return call.give(call.graph().int_constant(cls->cls->is_hidden));
  }
  return call.give(load_immutable(call.emit, BasicType::kBoolean, cls, offsetof(Class, is_hidden)));
}

bool class_is_interface(IntrinsicCall& call) {
  return call.give(call.emit.test(is_interface(call, mirrored(call, call.argument(0)))));
}

bool class_get_superclass(IntrinsicCall& call) {
  Emitter& emit = call.emit;
  Node* cls = mirrored(call, call.argument(0));
  call.expect(is_interface(call, cls).negated(), kUsually);
  call.expect(is_array(call, cls).negated(), kUsually);
  Node* super = load_immutable(emit, BasicType::kInt, cls, offsetof(Class, super));
  Join result;
  Fork fork = emit.branch({kNotEqual, super, call.zero()}, kUsually);
  emit.resume(fork.if_true);
  emit.arrive(result, mirror_of(call, super));
  emit.resume(fork.if_false);
  emit.arrive(result, call.graph().null());
  return call.give(result);
}

bool class_get_modifiers(IntrinsicCall& call) {
  Node* cls = mirrored(call, call.argument(0));
  if (cls->is(Opcode::kClassConstant)) {
    return call.give(call.graph().int_constant(class_modifiers(*cls->cls)));
  }
  Node* cached = load_raw(call.emit, BasicType::kChar, cls, offsetof(Class, cached_modifiers));
  call.expect({kNotEqual, cached, call.zero()}, kUsually);
  return call.give(call.emit.binary(Opcode::kAnd, cached, ~kModifiersAreCached));
}

// A constant once the caller-sensitive method is inlined into its caller.
bool get_caller_class(IntrinsicCall& call) {
  if (!call.callers[0]->has(VmAnnotation::kCallerSensitive)) return false;
  for (Method* caller : call.callers.subspan(1)) {
    if (is_intermediary(*caller)) continue;
    return call.give(call.emit.constant(call.facts.mirror_of(*caller->holder)));
  }
  return false;
}

bool reflect_get_length(IntrinsicCall& call) {
  call.require_non_null(call.argument(0));
  call.require(is_array(call, class_of(call.emit, call.argument(0))));
  return call.give(array_length(call.emit, call.argument(0)));
}

// Arrays of primitives are left to the method, which boxes and widens.
Place reflected_element(IntrinsicCall& call) {
  Node* array = call.argument(0);
  call.require_non_null(array);
  call.expect(is_kind(call, class_of(call.emit, array), ObjectKind::kReferenceArray), kUsually);
  call.require({kBelow, call.argument(1), array_length(call.emit, array)});
  return Place::of_element(array, BasicType::kReference, call.argument(1));
}

bool reflect_get(IntrinsicCall& call) {
  return call.give(load(call.emit, reflected_element(call)));
}

bool reflect_set(IntrinsicCall& call) {
  Place place = reflected_element(call);
  Node* value = call.argument(2);
  call.require({kCastable, value, component_of(call.emit, class_of(call.emit, place.base))});
  store(call.emit, place, value);
  return true;
}

// The component type and the length are the last two arguments.
bool reflect_new_array(IntrinsicCall& call) {
  Node* mirror = call.argument(call.arguments.size() - 2);
  Node* length = call.arguments.back();
  call.require_non_null(mirror);
  call.require({kGreaterOrEqual, length, call.zero()});
  Node* component = mirrored(call, mirror);
  Node* cls = nullptr;
  BasicType element = BasicType::kReference;
  if (component->is(Opcode::kClassConstant)) {
    Class* known = call.facts.array_of(*component->cls);
    if (known == nullptr) return false;
    cls = call.graph().class_constant(known);
    element = known->basic_type;
  } else {
    cls = load_raw(call.emit, BasicType::kInt, component, offsetof(Class, array_class));
    call.expect({kNotEqual, cls, call.zero()}, kUsually);
    call.expect(is_kind(call, cls, ObjectKind::kReferenceArray), kUsually);
  }
  return call.give(new_array(call.emit, cls, element, length, call.state()));
}

Object* allocate_mirrored(Thread* thread, Mirror* mirror) {
  Class& cls = *mirror->mirrored();
  return cls.is_initialized() ? allocate_instance_in_buffer(*thread, cls) : nullptr;
}

bool allocate_any_instance(IntrinsicCall& call) {
  call.require_non_null(call.argument(1));
  Node* object = call_leaf(call.emit, BROMO_HELPER(allocate_mirrored), Type::kReference,
                           {call.thread(), call.argument(1)});
  call.expect({kNotEqual, object, call.graph().null()}, kUsually);
  return call.give(object);
}

bool allocate_instance(IntrinsicCall& call) {
  if (!call.argument(1)->is(Opcode::kObjectConstant)) return allocate_any_instance(call);
  Class* cls = call.facts.mirrored_by(call.argument(1)->root);
  if (cls == nullptr || !call.facts.is_initialized(*cls) || !cls->is_quick_to_allocate) {
    return false;
  }
  return call.give(new_instance(call.emit, *cls, call.state()));
}

bool reachability_fence(IntrinsicCall& call) {
  call.emit.add(call.graph().new_node(Opcode::kKeepAlive, Type::kVoid, {call.argument(0)}));
  return true;
}

Place referent_place(IntrinsicCall& call) {
  Class* reference = call.method.holder;
  while (reference->super->super != nullptr) reference = reference->super;
  return Place::of_field(call.argument(0), *reference->find_field("referent"));
}

bool get_referent(IntrinsicCall& call) { return call.give(load(call.emit, referent_place(call))); }

// Unlike Reference.get, it must not keep the referent alive.
bool refers_to(IntrinsicCall& call) {
  Place place = referent_place(call);
  place.access.flags = Access::kOrdered;
  return call.give(call.emit.test({kEqual, load(call.emit, place), call.argument(1)}));
}

bool is_compile_constant(IntrinsicCall& call) {
  return call.give(call.graph().int_constant(call.argument(0)->is_constant()));
}

// MethodHandleImpl.profileBoolean: its counts are for a compiler that we are not.
bool first_argument(IntrinsicCall& call) { return call.give(call.argument(0)); }

constexpr IntrinsicMethod kObject[] = {
    {"<init>", "", construct},
    {"getClass", "", get_class},
    {"hashCode", "", identity_hash_code},
};
constexpr IntrinsicMethod kSystem[] = {{"identityHashCode", "", identity_hash_code}};
constexpr IntrinsicMethod kClass[] = {
    {"isInstance", "", class_is_instance},
    {"cast", "", class_cast},
    {"isAssignableFrom", "", class_is_assignable_from},
    {"isArray", "", class_is_array},
    {"isPrimitive", "", class_is_primitive},
    {"isInterface", "", class_is_interface},
    {"isHidden", "", class_is_hidden},
    {"getSuperclass", "", class_get_superclass},
    {"getModifiers", "", class_get_modifiers},
};
constexpr IntrinsicMethod kReflection[] = {{"getCallerClass", "", get_caller_class}};
constexpr IntrinsicMethod kReflectArray[] = {
    {"getLength", "", reflect_get_length},
    {"get", "", reflect_get},
    {"set", "", reflect_set},
    {"newArray", "", reflect_new_array},
};
constexpr IntrinsicMethod kUnsafe[] = {
    {"allocateInstance", "", allocate_instance},
    {"allocateUninitializedArray0", "", reflect_new_array},
};
constexpr IntrinsicMethod kReference[] = {
    {"reachabilityFence", "", reachability_fence},
    {"get", "", get_referent},
    {"refersTo0", "", refers_to},
};
constexpr IntrinsicMethod kPhantomReference[] = {{"refersTo0", "", refers_to}};
constexpr IntrinsicMethod kMethodHandleImpl[] = {
    {"isCompileConstant", "", is_compile_constant},
    {"profileBoolean", "", first_argument},
};

constexpr IntrinsicClass kClasses[] = {
    {"java/lang/Object", kObject},
    {"java/lang/System", kSystem},
    {"java/lang/Class", kClass},
    {"java/lang/reflect/Array", kReflectArray},
    {"jdk/internal/reflect/Reflection", kReflection},
    {"jdk/internal/misc/Unsafe", kUnsafe},
    {"java/lang/ref/Reference", kReference},
    {"java/lang/ref/PhantomReference", kPhantomReference},
    {"java/lang/invoke/MethodHandleImpl", kMethodHandleImpl},
};

}  // namespace

std::span<const IntrinsicClass> object_intrinsics() { return kClasses; }

}  // namespace bromo::ir
