// The half of jdk.internal.misc.Unsafe that deals with classes, layouts and threads. Its Java side
// has already refused null arguments, except where a function here checks.

#include <cstdlib>
#include <vector>

#include "classfile/descriptor.h"
#include "jdk/natives/builtins.h"
#include "jdk/natives/object_access.h"
#include "jdk/reflection/members.h"
#include "jdk/threads/blocking.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "objects/exceptions.h"
#include "objects/strings.h"
#include "threads/agent_events.h"

namespace bromo {
namespace {

template <bool kIsStatic>
Result<Field*> field_of(Thread& thread, Handle<> reflected) {
  Field& field = reflected_field(reflected.get());
  if (field.is_static() != kIsStatic) return raise(thread, Throwable::kIllegalArgument);
  return &field;
}

template <bool kIsStatic>
Result<int64_t> field_offset(Thread& thread, Handle<> unsafe, Handle<> reflected) {
  return BROMO_TRY(field_of<kIsStatic>(thread, reflected))->offset;
}

Result<Object*> static_field_base(Thread& thread, Handle<> unsafe, Handle<> reflected) {
  return BROMO_TRY(field_of<true>(thread, reflected))->holder->mirror();
}

Result<int64_t> offset_of_named_field(Thread& thread, Handle<> unsafe, Handle<Mirror> cls,
                                      Handle<> name) {
  const std::string text = string_text(name.get());
  const Field* field = cls->mirrored()->find_field(text);
  if (field == nullptr || field->is_injected) {
    return raise_message(thread, Throwable::kInternalError, text);
  }
  return field->offset;
}

Result<BasicType> element_type(Thread& thread, const Class& cls) {
  if (!cls.is_array()) {
    return raise(thread, Throwable::kIllegalArgument, "{} is not an array class",
                 cls.external_name());
  }
  return cls.basic_type;
}

Result<int32_t> array_base_offset(Thread& thread, Handle<> unsafe, Handle<Mirror> cls) {
  return Array::data_offset(BROMO_TRY(element_type(thread, *cls->mirrored())));
}

Result<int32_t> array_index_scale(Thread& thread, Handle<> unsafe, Handle<Mirror> cls) {
  return size_in_bytes(BROMO_TRY(element_type(thread, *cls->mirrored())));
}

bool should_be_initialized(Thread& thread, Handle<> unsafe, Handle<Mirror> cls) {
  return !cls->mirrored()->is_initialized();
}

Result<void> ensure_initialized(Thread& thread, Handle<> unsafe, Handle<Mirror> cls) {
  return initialize_class(thread, *cls->mirrored());
}

Result<Handle<>> allocate_unconstructed(Thread& thread, Handle<> unsafe, Handle<Mirror> cls) {
  if (cls.is_null()) return raise(thread, Throwable::kNullPointer);
  return report_allocation(thread, Allocator::kVm, instantiate(thread, *cls->mirrored()));
}

Result<Object*> define(Thread& thread, Handle<> unsafe, Handle<> name, Handle<Array> bytes,
                       int32_t start, int32_t length, Handle<> loader, Handle<> domain) {
  if (start < 0 || length < 0 || start > bytes->length() - length) {
    return raise(thread, Throwable::kArrayIndexOutOfBounds);
  }
  const uint8_t* first = bytes->data<uint8_t>() + start;
  const std::vector<uint8_t> copy(first, first + length);
  const std::string internal_name = name.is_null() ? "" : to_slashed(string_text(name.get()));
  Loader& defining = loader_of(thread, loader);
  return BROMO_TRY(define_class(thread, defining, internal_name, copy, domain, "Unsafe"))->mirror();
}

Thrown throw_exception(Thread& thread, Handle<> unsafe, Handle<> exception) {
  return exception.is_null() ? raise(thread, Throwable::kNullPointer) : thread.rethrow(exception);
}

// A stop takes effect here, before the caller can clear the interrupt that came with it.
Result<void> park_current(Thread& thread, Handle<> unsafe, bool is_absolute, int64_t time) {
  park(thread, is_absolute, time);
  return raise_asynchronous_exception(thread);
}

void unpark_thread(Thread& thread, Handle<> unsafe, Handle<> thread_object) {
  unpark(thread_object.get());
}

int32_t get_load_average(Thread& thread, Handle<> unsafe, Handle<Array> averages, int32_t count) {
  return getloadavg(averages->data<double>(), std::min(count, averages->length()));
}

constexpr Builtin kBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<field_offset<false>>("objectFieldOffset0", "(Ljava/lang/reflect/Field;)J"),
    builtin<offset_of_named_field>("objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J"),
    builtin<field_offset<true>>("staticFieldOffset0", "(Ljava/lang/reflect/Field;)J"),
    builtin<static_field_base>("staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;"),
    builtin<array_base_offset>("arrayBaseOffset0", "(Ljava/lang/Class;)I"),
    builtin<array_index_scale>("arrayIndexScale0", "(Ljava/lang/Class;)I"),
    builtin<should_be_initialized>("shouldBeInitialized0", "(Ljava/lang/Class;)Z"),
    builtin<ensure_initialized>("ensureClassInitialized0", "(Ljava/lang/Class;)V"),
    builtin<allocate_unconstructed>("allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;"),
    builtin<define>("defineClass0",
                    "(Ljava/lang/String;[BIILjava/lang/ClassLoader;"
                    "Ljava/security/ProtectionDomain;)Ljava/lang/Class;"),
    builtin<throw_exception>("throwException", "(Ljava/lang/Throwable;)V"),
    builtin<park_current>("park", "(ZJ)V"),
    builtin<unpark_thread>("unpark", "(Ljava/lang/Object;)V"),
    builtin<get_load_average>("getLoadAverage0", "([DI)I"),
};

}  // namespace

Builtins unsafe_builtins() { return kBuiltins; }

}  // namespace bromo
