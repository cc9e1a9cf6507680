// JNI's array operations. Elements are always copied, except in a critical section.

#include <cstdlib>
#include <cstring>

#include "gc/barrier.h"
#include "gc/heap.h"
#include "jdk/jni/table/groups.h"
#include "loading/life_cycle.h"
#include "objects/allocation.h"
#include "objects/exceptions.h"

namespace bromo::jni {
namespace {

Array* to_array(jarray array) { return to_handle<Array>(array).get(); }

size_t size_of_elements(Array* array, jsize count) {
  return static_cast<size_t>(count) << size_shift(array->cls()->basic_type);
}

jsize get_array_length(JNIEnv* env, jarray array) {
  VmEntry vm(env);
  return to_array(array)->length();
}

Result<Handle<Array>> new_filled_array(Thread& thread, jsize length, Class& element,
                                       Handle<> value) {
  BROMO_TRY(initialize_class(thread, element));
  Handle<Array> array = BROMO_TRY(allocate_array_of(thread, element, length));
  if (value.is_null()) return array;
  if (!value->cls()->is_subtype_of(element)) {
    return raise_message(thread, Throwable::kArrayStore, value->cls()->external_name());
  }
  for (jsize i = 0; i < length; i++) store_element(array.get(), i, value.get());
  return array;
}

jobjectArray new_object_array(JNIEnv* env, jsize length, jclass element, jobject value) {
  VmEntry vm(env);
  return vm.local<jobjectArray>(
      new_filled_array(vm.thread, length, to_class(element), to_handle(value)));
}

Result<void> check_index(Thread& thread, Array* array, jsize index) {
  if (is_valid_region(index, 1, array->length())) return {};
  return raise(thread, Throwable::kArrayIndexOutOfBounds, "Index {} out of bounds for length {}",
               index, array->length());
}

jobject get_object_element(JNIEnv* env, jobjectArray array, jsize index) {
  VmEntry vm(env);
  if (!check_index(vm.thread, to_array(array), index).ok()) return nullptr;
  return vm.local(load_element(to_array(array), index));
}

Result<void> store_checked(Thread& thread, Array* array, jsize index, Object* value) {
  BROMO_TRY(check_index(thread, array, index));
  const Class& element = *array->cls()->component;
  if (value != nullptr && !value->cls()->is_subtype_of(element)) {
    std::string place = array->cls()->source_name();
    place.insert(place.find('[') + 1, std::to_string(index));
    return raise(thread, Throwable::kArrayStore, "type mismatch: can not store {} to {}",
                 value->cls()->external_name(), place);
  }
  store_element(array, index, value);
  return {};
}

void set_object_element(JNIEnv* env, jobjectArray array, jsize index, jobject value) {
  VmEntry vm(env);
  vm.finish(store_checked(vm.thread, to_array(array), index, to_handle(value).get()));
}

template <BasicType kElement, typename JArray>
JArray new_array(JNIEnv* env, jsize length) {
  VmEntry vm(env);
  return vm.local<JArray>(allocate_primitive_array(vm.thread, kElement, length));
}

template <typename J, typename JArray>
J* get_elements(JNIEnv* env, JArray reference, jboolean* is_copy) {
  VmEntry vm(env);
  Array* array = to_array(reference);
  const size_t size = size_of_elements(array, array->length());
  void* copy = allocate_copy(vm.thread, size, is_copy);
  if (copy != nullptr) std::memcpy(copy, array->data<J>(), size);
  return static_cast<J*>(copy);
}

template <typename J, typename JArray>
void release_elements(JNIEnv* env, JArray reference, J* copy, jint mode) {
  if (mode != JNI_ABORT) {
    VmEntry vm(env);
    Array* array = to_array(reference);
    std::memcpy(array->data<J>(), copy, size_of_elements(array, array->length()));
  }
  if (mode != JNI_COMMIT) std::free(copy);
}

// The bytes of `count` elements from `start`.
Result<std::span<char>> region_of(Thread& thread, Array* array, jsize start, jsize count) {
  if (is_valid_region(start, count, array->length())) {
    return std::span(array->data<char>() + size_of_elements(array, start),
                     size_of_elements(array, count));
  }
  if (count < 0) {
    return raise(thread, Throwable::kArrayIndexOutOfBounds, "Length {} is negative", count);
  }
  return raise(thread, Throwable::kArrayIndexOutOfBounds,
               "Array region {}..{} out of bounds for length {}", start, int64_t{start} + count,
               array->length());
}

template <typename J, typename JArray>
void get_region(JNIEnv* env, JArray array, jsize start, jsize count, J* buffer) {
  VmEntry vm(env);
  const std::span region = region_of(vm.thread, to_array(array), start, count).value_or({});
  if (!region.empty()) std::memcpy(buffer, region.data(), region.size());
}

template <typename J, typename JArray>
void set_region(JNIEnv* env, JArray array, jsize start, jsize count, const J* buffer) {
  VmEntry vm(env);
  const std::span region = region_of(vm.thread, to_array(array), start, count).value_or({});
  if (!region.empty()) std::memcpy(region.data(), buffer, region.size());
}

void* get_critical(JNIEnv* env, jarray array, jboolean* is_copy) {
  VmEntry vm(env);
  if (is_copy != nullptr) *is_copy = JNI_FALSE;
  heap::enter_critical(vm.thread);
  return to_array(array)->data<char>();
}

void release_critical(JNIEnv* env, jarray array, void* elements, jint mode) {
  VmEntry vm(env);
  heap::exit_critical(vm.thread);
}

}  // namespace

void add_array_functions(Table& table) {
  table.GetArrayLength = get_array_length;
  table.NewObjectArray = new_object_array;
  table.GetObjectArrayElement = get_object_element;
  table.SetObjectArrayElement = set_object_element;
  table.GetPrimitiveArrayCritical = get_critical;
  table.ReleasePrimitiveArrayCritical = release_critical;

#define BROMO_ADD_ARRAY_FUNCTIONS(Name, type)                  \
  table.New##Name##Array = new_array<BasicType::k##Name>;      \
  table.Get##Name##ArrayElements = get_elements<type>;         \
  table.Release##Name##ArrayElements = release_elements<type>; \
  table.Get##Name##ArrayRegion = get_region<type>;             \
  table.Set##Name##ArrayRegion = set_region<type>
  BROMO_FOR_EACH_JNI_PRIMITIVE(BROMO_ADD_ARRAY_FUNCTIONS);
}

}  // namespace bromo::jni
