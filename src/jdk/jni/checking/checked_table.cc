// Each wrapper checks its arguments by their C++ types, applies the function's own rule if it has
// one, and then calls the plain function.
#include "jdk/jni/checking/checked_table.h"

#include "jdk/jni/checking/call_check.h"

namespace bromo::jni {
namespace {

using enum Occasion;
using Check = const CallCheck&;

constinit Table plain{};

constexpr auto kNoRule = [](Check /*unused*/, auto... /*unused*/) {};

template <auto kSlot, Occasion kOccasion, auto kRule>
struct Checked;

template <typename R, typename... Args, R (*Table::*kSlot)(JNIEnv*, Args...), Occasion kOccasion,
          auto kRule>
struct Checked<kSlot, kOccasion, kRule> {
  static void install(Table& table, const char* function) {
    name = function;
    table.*kSlot = call;
  }

  static R call(JNIEnv* env, Args... args) {
    {
      const CallCheck check(env, name, kOccasion);
      (check.argument(args), ...);
      kRule(check, args...);
    }
    return (plain.*kSlot)(env, args...);
  }

  static inline const char* name;
};

// Goes through the checked form that takes a list. `Target` is what precedes the method's ID.
template <auto kListSlot, auto kRule, typename... Target>
struct Variadic {
  static auto call(JNIEnv* env, Target... target, jmethodID id, ...) {
    va_list list;
    va_start(list, id);  // `va_end` does nothing in this ABI.
    return Checked<kListSlot, kOrdinary, kRule>::call(env, target..., id, list);
  }
};

#define BROMO_CHECK_BY(Function, occasion, rule) \
  Checked<&Table::Function, occasion, rule>::install(table, #Function)
#define BROMO_CHECK_TYPES(Function) BROMO_CHECK_BY(Function, kOrdinary, kNoRule)
#define BROMO_CHECK_CALL(Function, rule, ...)   \
  BROMO_CHECK_BY(Function##V, kOrdinary, rule); \
  BROMO_CHECK_BY(Function##A, kOrdinary, rule); \
  table.Function = Variadic<&Table::Function##V, rule, __VA_ARGS__>::call

// The rules.

constexpr auto kNotNull = [](Check check, jobject object) { check.not_null(object); };
constexpr auto kClassName = [](Check check, const char* name, auto... /*unused*/) {
  check.class_name(name);
};
constexpr auto kThrowableClass = [](Check check, jclass cls, const char* /*unused*/) {
  check.throwable_class(cls);
};
template <jobjectRefType kKind>
constexpr auto kOfKind =
    [](Check check, jobject reference) { check.reference_kind(reference, kKind); };

constexpr auto kStringCopy = [](Check check, jstring /*unused*/, const void* copy) {
  check.copy(copy, true);
};
template <BasicType kType>
constexpr auto kElements =
    [](Check check, jarray array, auto... /*unused*/) { check.elements(array, kType); };
template <BasicType kType>
constexpr auto kElementsCopy = [](Check check, jarray array, const void* copy, jint mode) {
  check.elements(array, kType);
  check.copy(copy, mode != JNI_COMMIT);
};
constexpr auto kPrimitiveElements = [](Check check, jarray array, jboolean* /*unused*/) {
  check.primitive_elements(array);
};
constexpr auto kInCriticalSection = [](Check check, auto... /*unused*/) {
  check.critical_section_is_open();
};

template <BasicType kType>
constexpr auto kField = [](Check check, auto target, jfieldID id, auto... /*unused*/) {
  check.field(target, id, kType);
};

template <BasicType kResult>
constexpr auto kVirtual = [](Check check, jobject receiver, jmethodID id, auto arguments) {
  check.virtual_call(receiver, id, kResult);
  check.call_arguments(id, arguments);
};
template <BasicType kResult>
constexpr auto kNonvirtual =
    [](Check check, jobject receiver, jclass /*unused*/, jmethodID id, auto arguments) {
      kVirtual<kResult>(check, receiver, id, arguments);
    };
template <BasicType kResult>
constexpr auto kStatic = [](Check check, jclass cls, jmethodID id, auto arguments) {
  check.static_call(cls, id, kResult);
  check.call_arguments(id, arguments);
};
constexpr auto kConstruction = [](Check check, jclass cls, jmethodID id, auto arguments) {
  check.construction(cls, id);
  check.call_arguments(id, arguments);
};

// GetModule and GetObjectRefType have an answer for any argument, and are left as they are.
void check_classes(Table& table) {
  BROMO_CHECK_BY(DefineClass, kOrdinary, kClassName);
  BROMO_CHECK_BY(FindClass, kOrdinary, kClassName);
  BROMO_CHECK_TYPES(GetSuperclass);
  BROMO_CHECK_TYPES(IsAssignableFrom);
  BROMO_CHECK_TYPES(GetMethodID);
  BROMO_CHECK_TYPES(GetStaticMethodID);
  BROMO_CHECK_TYPES(GetFieldID);
  BROMO_CHECK_TYPES(GetStaticFieldID);
  BROMO_CHECK_BY(FromReflectedMethod, kOrdinary, kNotNull);
  BROMO_CHECK_BY(FromReflectedField, kOrdinary, kNotNull);
  BROMO_CHECK_TYPES(ToReflectedMethod);
  BROMO_CHECK_TYPES(ToReflectedField);
  BROMO_CHECK_TYPES(RegisterNatives);
  BROMO_CHECK_TYPES(UnregisterNatives);
}

void check_objects(Table& table) {
  BROMO_CHECK_TYPES(AllocObject);
  BROMO_CHECK_BY(GetObjectClass, kOrdinary, kNotNull);
  BROMO_CHECK_TYPES(IsInstanceOf);
  BROMO_CHECK_BY(IsSameObject, kExceptionPending, kNoRule);
  BROMO_CHECK_TYPES(MonitorEnter);
  BROMO_CHECK_BY(MonitorExit, kExceptionPending, kNoRule);
  BROMO_CHECK_TYPES(NewDirectByteBuffer);
  BROMO_CHECK_TYPES(GetDirectBufferAddress);
  BROMO_CHECK_TYPES(GetDirectBufferCapacity);
}

void check_exceptions(Table& table) {
  BROMO_CHECK_TYPES(Throw);
  BROMO_CHECK_BY(ThrowNew, kOrdinary, kThrowableClass);
  BROMO_CHECK_BY(ExceptionCheck, kAlways, kNoRule);
  BROMO_CHECK_BY(ExceptionOccurred, kExceptionPending, kNoRule);
  BROMO_CHECK_BY(ExceptionDescribe, kExceptionPending, kNoRule);
  BROMO_CHECK_BY(ExceptionClear, kExceptionPending, kNoRule);
}

void check_references(Table& table) {
  BROMO_CHECK_TYPES(NewLocalRef);
  BROMO_CHECK_TYPES(NewGlobalRef);
  BROMO_CHECK_TYPES(NewWeakGlobalRef);
  BROMO_CHECK_BY(DeleteLocalRef, kExceptionPending, kOfKind<JNILocalRefType>);
  BROMO_CHECK_BY(DeleteGlobalRef, kExceptionPending, kOfKind<JNIGlobalRefType>);
  BROMO_CHECK_BY(DeleteWeakGlobalRef, kExceptionPending, kOfKind<JNIWeakGlobalRefType>);
  BROMO_CHECK_TYPES(EnsureLocalCapacity);
  BROMO_CHECK_BY(PushLocalFrame, kExceptionPending, kNoRule);
  BROMO_CHECK_BY(PopLocalFrame, kExceptionPending, kNoRule);
}

void check_strings(Table& table) {
  BROMO_CHECK_TYPES(NewString);
  BROMO_CHECK_TYPES(NewStringUTF);
  BROMO_CHECK_TYPES(GetStringLength);
  BROMO_CHECK_TYPES(GetStringUTFLength);
  BROMO_CHECK_TYPES(GetStringRegion);
  BROMO_CHECK_TYPES(GetStringUTFRegion);
  BROMO_CHECK_TYPES(GetStringChars);
  BROMO_CHECK_TYPES(GetStringUTFChars);
  BROMO_CHECK_BY(GetStringCritical, kAlways, kNoRule);
  BROMO_CHECK_BY(ReleaseStringChars, kExceptionPending, kStringCopy);
  BROMO_CHECK_BY(ReleaseStringUTFChars, kExceptionPending, kStringCopy);
  BROMO_CHECK_BY(ReleaseStringCritical, kAlways, kStringCopy);
}

void check_arrays(Table& table) {
  BROMO_CHECK_TYPES(GetArrayLength);
  BROMO_CHECK_TYPES(NewObjectArray);
  BROMO_CHECK_BY(GetObjectArrayElement, kOrdinary, kElements<BasicType::kReference>);
  BROMO_CHECK_BY(SetObjectArrayElement, kOrdinary, kElements<BasicType::kReference>);
  BROMO_CHECK_BY(GetPrimitiveArrayCritical, kAlways, kPrimitiveElements);
  BROMO_CHECK_BY(ReleasePrimitiveArrayCritical, kAlways, kInCriticalSection);

#define BROMO_CHECK_ARRAYS(Name, type)                                                \
  BROMO_CHECK_TYPES(New##Name##Array);                                                \
  BROMO_CHECK_BY(Get##Name##ArrayRegion, kOrdinary, kElements<BasicType::k##Name>);   \
  BROMO_CHECK_BY(Set##Name##ArrayRegion, kOrdinary, kElements<BasicType::k##Name>);   \
  BROMO_CHECK_BY(Get##Name##ArrayElements, kOrdinary, kElements<BasicType::k##Name>); \
  BROMO_CHECK_BY(Release##Name##ArrayElements, kExceptionPending, kElementsCopy<BasicType::k##Name>)
  BROMO_FOR_EACH_JNI_PRIMITIVE(BROMO_CHECK_ARRAYS);
}

#define BROMO_CHECK_CALLS(Name, type)                                                 \
  BROMO_CHECK_CALL(Call##Name##Method, kVirtual<type>, jobject);                      \
  BROMO_CHECK_CALL(CallNonvirtual##Name##Method, kNonvirtual<type>, jobject, jclass); \
  BROMO_CHECK_CALL(CallStatic##Name##Method, kStatic<type>, jclass)
#define BROMO_CHECK_MEMBERS(Name, type)                            \
  BROMO_CHECK_CALLS(Name, type);                                   \
  BROMO_CHECK_BY(Get##Name##Field, kOrdinary, kField<type>);       \
  BROMO_CHECK_BY(Set##Name##Field, kOrdinary, kField<type>);       \
  BROMO_CHECK_BY(GetStatic##Name##Field, kOrdinary, kField<type>); \
  BROMO_CHECK_BY(SetStatic##Name##Field, kOrdinary, kField<type>)
#define BROMO_CHECK_PRIMITIVE_MEMBERS(Name, type) BROMO_CHECK_MEMBERS(Name, BasicType::k##Name)

void check_members(Table& table) {
  BROMO_CHECK_CALL(NewObject, kConstruction, jclass);
  BROMO_CHECK_CALLS(Void, BasicType::kVoid);
  BROMO_CHECK_MEMBERS(Object, BasicType::kReference);
  BROMO_FOR_EACH_JNI_PRIMITIVE(BROMO_CHECK_PRIMITIVE_MEMBERS);
}

}  // namespace

void add_checks(Table& table) {
  plain = table;
  for (auto* check : {check_classes, check_objects, check_exceptions, check_references,
                      check_strings, check_arrays, check_members}) {
    check(table);
  }
}

}  // namespace bromo::jni
