// Method.invoke and Constructor.newInstance, for the calls that the library makes before it
// generates an accessor class. It has already checked access.
#include "jdk/reflection/invocation.h"

#include "jdk/jni/vm_entry.h"
#include "jdk/natives/object_access.h"
#include "jdk/reflection/members.h"
#include "jdk/reflection/values.h"
#include "jdk/reflection/widening.h"
#include "loading/life_cycle.h"
#include "objects/exceptions.h"
#include "threads/agent_events.h"

namespace bromo {
namespace {

constinit JavaMethod new_invocation_target_exception{"java/lang/reflect/InvocationTargetException",
                                                     "<init>", "(Ljava/lang/Throwable;)V"};

Thrown wrap_pending_exception(Thread& thread) {
  Handle<> target = thread.take_exception();
  return thread.rethrow(BROMO_TRY(new_invocation_target_exception.construct(thread, target)));
}

Result<void> add_argument(Thread& thread, JavaArguments& arguments, Class& type, Object* value) {
  if (type.is_primitive()) {
    Primitive primitive = BROMO_TRY(unbox_and_widen(thread, value, type.basic_type));
    arguments.add_bits(primitive.bits, slot_count(primitive.type));
    return {};
  }
  if (value != nullptr && !value->cls()->is_subtype_of(type)) {
    return raise_argument_mismatch(thread);
  }
  arguments.add(thread.handle(value));
  return {};
}

// Calls `target`, which is `executable` or overrides it. A null `values` counts as empty.
Result<uint64_t> call_with(Thread& thread, Handle<> executable, Method& target, Handle<> receiver,
                           Handle<Array> values) {
  Handle<Array> types = thread.handle(reflected_parameter_types(executable.get()));
  if (types->length() != (values.is_null() ? 0 : values->length())) {
    return raise(thread, Throwable::kIllegalArgument, "wrong number of arguments");
  }
  JavaArguments arguments;
  if (!target.is_static()) arguments.add(receiver);
  for (int32_t i = 0; i < types->length(); i++) {
    Class& type = *static_cast<Mirror*>(load_element(types.get(), i))->mirrored();
    BROMO_TRY(add_argument(thread, arguments, type, load_element(values.get(), i)));
  }
  Result<uint64_t> result = call_java(thread, target, arguments);
  if (!result.ok()) return wrap_pending_exception(thread);
  return result;
}

Result<Method*> select_target(Thread& thread, Method& method, Handle<> receiver) {
  if (method.is_static()) return &method;
  if (receiver.is_null()) return raise(thread, Throwable::kNullPointer);
  if (!receiver->cls()->is_subtype_of(*method.holder)) {
    return raise(thread, Throwable::kIllegalArgument,
                 "object is not an instance of declaring class");
  }
  return select_method(*receiver->cls(), method);
}

Result<Handle<>> invoke(Thread& thread, Handle<> executable, Handle<> receiver,
                        Handle<Array> values) {
  Method& method = reflected_method(executable.get());
  uint64_t bits = BROMO_TRY(invoke_reflected(thread, executable, receiver, values));
  if (method.return_type == BasicType::kVoid) return Handle<>();
  if (method.return_type == BasicType::kReference) return thread.handle(pointer_at<Object>(bits));
  return box(thread, {method.return_type, bits});
}

}  // namespace

Result<uint64_t> invoke_reflected(Thread& thread, Handle<> method, Handle<> receiver,
                                  Handle<Array> values) {
  Method& declared = reflected_method(method.get());
  BROMO_TRY(initialize_class(thread, *declared.holder));
  Method* target = BROMO_TRY(select_target(thread, declared, receiver));
  return call_with(thread, method, *target, receiver, values);
}

Result<Handle<>> construct_reflected(Thread& thread, Handle<> constructor, Handle<Array> values) {
  Method& target = reflected_method(constructor.get());
  Handle<> object =
      BROMO_TRY(report_allocation(thread, Allocator::kVm, instantiate(thread, *target.holder)));
  BROMO_TRY(call_with(thread, constructor, target, object, values));
  return object;
}

BROMO_EXPORT jobject JVM_InvokeMethod(JNIEnv* env, jobject method, jobject receiver,
                                      jobjectArray values) {
  VmEntry vm(env);
  return vm.local(
      invoke(vm.thread, to_handle(method), to_handle(receiver), to_handle<Array>(values)));
}

BROMO_EXPORT jobject JVM_NewInstanceFromConstructor(JNIEnv* env, jobject constructor,
                                                    jobjectArray values) {
  VmEntry vm(env);
  return vm.local(construct_reflected(vm.thread, to_handle(constructor), to_handle<Array>(values)));
}

}  // namespace bromo
