#include "jdk/natives/array_copy.h"

#include <cstring>

#include "classfile/descriptor.h"
#include "gc/barrier.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

// One end of a copy.
struct Range {
  bool holds(int32_t count) const { return start >= 0 && start <= array->length() - count; }

  Array* array;
  int32_t start;
};

std::string_view element_name(const Class& array_class) {
  const BasicType element = array_class.basic_type;
  return element == BasicType::kReference ? "object array" : primitive_name(element);
}

[[gnu::cold]] Thrown raise_type_mismatch(Thread& thread, std::string_view from,
                                         std::string_view to) {
  return raise(thread, Throwable::kArrayStore,
               "arraycopy: type mismatch: can not copy {}[] into {}[]", from, to);
}

[[gnu::cold]] Thrown raise_bad_types(Thread& thread, const Class& from, const Class& to) {
  if (from.is_array() && to.is_array()) {
    return raise_type_mismatch(thread, element_name(from), element_name(to));
  }
  return raise(thread, Throwable::kArrayStore, "arraycopy: {} type {} is not an array",
               from.is_array() ? "destination" : "source",
               (from.is_array() ? to : from).external_name());
}

[[gnu::cold]] Thrown raise_bad_range(Thread& thread, Range from, Range to, int32_t count) {
  const auto out_of_bounds = [&](std::string_view which, int64_t index, Array* array) {
    return raise(thread, Throwable::kArrayIndexOutOfBounds,
                 "arraycopy: {} index {} out of bounds for {}[{}]", which, index,
                 element_name(*array->cls()), array->length());
  };
  if (from.start < 0) return out_of_bounds("source", from.start, from.array);
  if (to.start < 0) return out_of_bounds("destination", to.start, to.array);
  if (count < 0) {
    return raise(thread, Throwable::kArrayIndexOutOfBounds, "arraycopy: length {} is negative",
                 count);
  }
  if (!from.holds(count)) {
    return out_of_bounds("last source", int64_t{from.start} + count, from.array);
  }
  return out_of_bounds("last destination", int64_t{to.start} + count, to.array);
}

[[gnu::cold]] Thrown raise_bad_element(Thread& thread, const Class& from, const Class& to) {
  if (!to.is_subtype_of(from)) {
    return raise_type_mismatch(thread, from.external_name(), to.external_name());
  }
  return raise(thread, Throwable::kArrayStore,
               "arraycopy: element type mismatch: can not cast one of the elements of {}[] to the "
               "type of the destination array, {}",
               from.external_name(), to.external_name());
}

// Each element is read once, since another thread may replace it after its check.
Result<void> copy_checking_elements(Thread& thread, Range from, Range to, int32_t count) {
  const Class& required = *to.array->cls()->component;
  for (int32_t i = 0; i < count; i++) {
    Object* element = load_element(from.array, from.start + i);
    if (element != nullptr && !element->cls()->is_subtype_of(required)) {
      return raise_bad_element(thread, *from.array->cls()->component, required);
    }
    store_element(to.array, to.start + i, element);
  }
  return {};
}

}  // namespace

Result<void> copy_array(Thread& thread, Handle<> from, int32_t from_index, Handle<> to,
                        int32_t to_index, int32_t count) {
  if (from.is_null() || to.is_null()) return raise(thread, Throwable::kNullPointer);
  const Class& from_class = *from->cls();
  const Class& to_class = *to->cls();
  const BasicType element = from_class.basic_type;
  if (!from_class.is_array() || !to_class.is_array() || to_class.basic_type != element) {
    return raise_bad_types(thread, from_class, to_class);
  }
  const Range source{from.as<Array>().get(), from_index};
  const Range target{to.as<Array>().get(), to_index};
  if (count < 0 || !source.holds(count) || !target.holds(count)) {
    return raise_bad_range(thread, source, target, count);
  }

  if (element != BasicType::kReference) {
    const auto bytes = [&](int32_t index) {
      return static_cast<size_t>(index) << size_shift(element);
    };
    std::memmove(target.array->data<char>() + bytes(to_index),
                 source.array->data<char>() + bytes(from_index), bytes(count));
  } else if (&from_class == &to_class || from_class.is_subtype_of(to_class)) {
    copy_references(source.array->references() + from_index, target.array->references() + to_index,
                    count);
  } else {
    return copy_checking_elements(thread, source, target, count);
  }
  return {};
}

}  // namespace bromo
