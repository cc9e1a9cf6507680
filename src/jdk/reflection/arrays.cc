// java.lang.reflect.Array.
#include <vector>

#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "jdk/reflection/values.h"
#include "jdk/reflection/widening.h"
#include "loading/loader.h"
#include "objects/exceptions.h"
#include "threads/agent_events.h"

namespace bromo {
namespace {

constexpr size_t kMaxDimensions = 255;  // JVMS 4.3.2.

BasicType element_type(Handle<> array) { return array->cls()->basic_type; }

void* element_address(Handle<> array, int32_t index) {
  size_t offset = static_cast<size_t>(index) << size_shift(element_type(array));
  return array.as<Array>()->data<uint8_t>() + offset;
}

Result<int32_t> length_of(Thread& thread, Handle<> array) {
  if (array.is_null()) return raise(thread, Throwable::kNullPointer);
  if (!array->cls()->is_array()) {
    return raise(thread, Throwable::kIllegalArgument, "Argument is not an array");
  }
  return array.as<Array>()->length();
}

Result<void> check_element(Thread& thread, Handle<> array, int32_t index) {
  int32_t length = BROMO_TRY(length_of(thread, array));
  if (index < 0 || index >= length) return raise(thread, Throwable::kArrayIndexOutOfBounds);
  return {};
}

Result<void> check_primitive_element(Thread& thread, Handle<> array, int32_t index) {
  if (!array.is_null() && array->cls()->kind == ObjectKind::kReferenceArray) {
    return raise(thread, Throwable::kIllegalArgument, "Argument is not an array of primitive type");
  }
  return check_element(thread, array, index);
}

Primitive primitive_at(Handle<> array, int32_t index) {
  BasicType type = element_type(array);
  return {type, load_primitive(element_address(array, index), type)};
}

Result<Handle<>> get(Thread& thread, Handle<> array, int32_t index) {
  BROMO_TRY(check_element(thread, array, index));
  if (element_type(array) != BasicType::kReference) return box(thread, primitive_at(array, index));
  return thread.handle(load_element(array.as<Array>().get(), index));
}

Result<void> set(Thread& thread, Handle<> array, int32_t index, Handle<> value) {
  BROMO_TRY(check_element(thread, array, index));
  if (element_type(array) != BasicType::kReference) {
    Primitive element = BROMO_TRY(unbox_and_widen(thread, value.get(), element_type(array)));
    store_primitive(element_address(array, index), element);
    return {};
  }
  if (!value.is_null() && !value->cls()->is_subtype_of(*array->cls()->component)) {
    return raise(thread, Throwable::kIllegalArgument, "array element type mismatch");
  }
  set_element(array.as<Array>(), index, value);
  return {};
}

Result<Primitive> get_primitive(Thread& thread, Handle<> array, int32_t index, BasicType type) {
  BROMO_TRY(check_primitive_element(thread, array, index));
  return widen(thread, primitive_at(array, index), type);
}

Result<void> set_primitive(Thread& thread, Handle<> array, int32_t index, Primitive value) {
  BROMO_TRY(check_primitive_element(thread, array, index));
  Primitive element = BROMO_TRY(widen(thread, value, element_type(array)));
  store_primitive(element_address(array, index), element);
  return {};
}

Result<Class*> add_dimensions(Thread& thread, Handle<Mirror> element, size_t dimensions) {
  Class* cls = element->mirrored();
  if (cls->is_primitive() && cls->basic_type == BasicType::kVoid) {
    return raise(thread, Throwable::kIllegalArgument);
  }
  size_t total = dimensions;
  for (Class* inner = cls; inner->is_array(); inner = inner->component) total++;
  if (total > kMaxDimensions) return raise(thread, Throwable::kIllegalArgument);
  for (size_t i = 0; i < dimensions; i++) cls = BROMO_TRY(array_class_of(thread, *cls));
  return cls;
}

Result<Handle<Array>> new_array(Thread& thread, Handle<Mirror> element, int32_t length) {
  if (element.is_null()) return raise(thread, Throwable::kNullPointer);
  if (length < 0) return raise(thread, Throwable::kNegativeArraySize, "{}", length);
  Class& cls = *BROMO_TRY(add_dimensions(thread, element, 1));
  return report_allocation(thread, Allocator::kVm, allocate_array(thread, cls, length));
}

Result<Handle<Array>> new_multi_array(Thread& thread, Handle<Mirror> element,
                                      Handle<Array> dimensions) {
  if (element.is_null() || dimensions.is_null()) return raise(thread, Throwable::kNullPointer);
  auto count = static_cast<size_t>(dimensions->length());
  if (count == 0 || count > kMaxDimensions) {
    return raise(thread, Throwable::kIllegalArgument, "Wrong number of dimensions");
  }
  std::vector<int32_t> lengths(dimensions->data<int32_t>(), dimensions->data<int32_t>() + count);
  for (int32_t length : lengths) {
    if (length < 0) return raise(thread, Throwable::kNegativeArraySize, "{}", length);
  }
  Class& cls = *BROMO_TRY(add_dimensions(thread, element, count));
  return report_allocation(thread, Allocator::kVm, allocate_multi_array(thread, cls, lengths));
}

constexpr Builtin kBuiltins[] = {
    builtin<length_of>("getLength", "(Ljava/lang/Object;)I"),
    builtin<get>("get", "(Ljava/lang/Object;I)Ljava/lang/Object;"),
    builtin<set>("set", "(Ljava/lang/Object;ILjava/lang/Object;)V"),
    builtin<new_array>("newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;"),
};

}  // namespace

Builtins reflect_array_builtins() { return kBuiltins; }

BROMO_EXPORT jint JVM_GetArrayLength(JNIEnv* env, jobject array) {
  VmEntry vm(env);
  return length_of(vm.thread, to_handle(array)).value_or(0);
}

BROMO_EXPORT jobject JVM_GetArrayElement(JNIEnv* env, jobject array, jint index) {
  VmEntry vm(env);
  return vm.local(get(vm.thread, to_handle(array), index));
}

BROMO_EXPORT void JVM_SetArrayElement(JNIEnv* env, jobject array, jint index, jobject value) {
  VmEntry vm(env);
  vm.finish(set(vm.thread, to_handle(array), index, to_handle(value)));
}

// The library's type codes are those of BasicType.
BROMO_EXPORT jvalue JVM_GetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index,
                                                 jint type_code) {
  VmEntry vm(env);
  auto type = static_cast<BasicType>(type_code);
  Result<Primitive> element = get_primitive(vm.thread, to_handle(array), index, type);
  jvalue value{.j = 0};
  if (element.ok()) store_primitive(&value, element.value());
  return value;
}

BROMO_EXPORT void JVM_SetPrimitiveArrayElement(JNIEnv* env, jobject array, jint index, jvalue value,
                                               unsigned char type_code) {
  VmEntry vm(env);
  auto type = static_cast<BasicType>(type_code);
  vm.finish(
      set_primitive(vm.thread, to_handle(array), index, {type, load_primitive(&value, type)}));
}

BROMO_EXPORT jobject JVM_NewArray(JNIEnv* env, jclass element, jint length) {
  VmEntry vm(env);
  return vm.local(new_array(vm.thread, to_handle<Mirror>(element), length));
}

BROMO_EXPORT jobject JVM_NewMultiArray(JNIEnv* env, jclass element, jintArray dimensions) {
  VmEntry vm(env);
  return vm.local(
      new_multi_array(vm.thread, to_handle<Mirror>(element), to_handle<Array>(dimensions)));
}

}  // namespace bromo
