// JNI's calls to Java. There are four ways to choose the method, ten result types and three ways to
// pass arguments; the 93 functions are made from one of each.

#include <cstdarg>

#include "classfile/descriptor.h"
#include "jdk/jni/table/groups.h"
#include "jdk/natives/object_access.h"
#include "loading/life_cycle.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"

namespace bromo::jni {
namespace {

// The arguments that native code passed, in an array or as C's variable arguments.
class NativeArguments {
 public:
  explicit NativeArguments(const jvalue* array) : array_(array) {}
  explicit NativeArguments(va_list* list) : list_(list) {}

  void add_all(JavaArguments& to, std::string_view descriptor) {
    for (Parameters parameters(descriptor); parameters.has_next();) {
      add_next(to, basic_type_of(parameters.next()[0]));
    }
  }

 private:
  void add_next(JavaArguments& to, BasicType type) {
    switch (type) {
      case BasicType::kBoolean:
        return to.add(next<jint>(&jvalue::z) != JNI_FALSE);
      case BasicType::kByte:
        return to.add(next<jint>(&jvalue::b));
      case BasicType::kChar:
        return to.add(next<jint>(&jvalue::c));
      case BasicType::kShort:
        return to.add(next<jint>(&jvalue::s));
      case BasicType::kInt:
        return to.add(next<jint>(&jvalue::i));
      case BasicType::kLong:
        return to.add(next<jlong>(&jvalue::j));
      case BasicType::kFloat:
        return to.add(next<jdouble>(&jvalue::f));
      case BasicType::kDouble:
        return to.add(next<jdouble>(&jvalue::d));
      default:
        return to.add(to_handle(next<jobject>(&jvalue::l)));
    }
  }

  // `Promoted` is what C turns a variable argument of type `J` into.
  template <typename Promoted, typename J>
  J next(J jvalue::* member) {
    if (list_ != nullptr) return static_cast<J>(va_arg(*list_, Promoted));
    return (array_++)->*member;
  }

  const jvalue* array_ = nullptr;
  va_list* list_ = nullptr;
};

struct Returned {
  // Libraries ask for an object from methods that return none, and then ignore it. The bits of such
  // a result must not become a reference, which the collector would follow.
  Object* object() const { return is_reference ? pointer_at<Object>(bits) : nullptr; }

  uint64_t bits = 0;
  bool is_reference = false;
};

Result<Returned> run(Thread& thread, Method& method, Handle<> receiver, NativeArguments source) {
  JavaArguments arguments;
  if (!method.is_static()) {
    if (receiver.is_null()) return raise(thread, Throwable::kNullPointer);
    arguments.add(receiver);
  }
  source.add_all(arguments, method.descriptor());
  const uint64_t bits = BROMO_TRY(call_java(thread, method, arguments));
  return Returned{bits, method.return_type == BasicType::kReference};
}

Result<Returned> invoke_virtual(Thread& thread, jobject object, Method& method,
                                NativeArguments arguments) {
  const Handle<> receiver = to_handle(object);
  if (receiver.is_null()) return raise(thread, Throwable::kNullPointer);
  Method* selected = select_method(*receiver->cls(), method);
  if (selected == nullptr) {
    return raise_interface_not_implemented(thread, *receiver->cls(), *method.holder);
  }
  return run(thread, *selected, receiver, arguments);
}

Result<Returned> invoke_nonvirtual(Thread& thread, jobject object, jclass cls, Method& method,
                                   NativeArguments arguments) {
  return run(thread, method, to_handle(object), arguments);
}

Result<Returned> invoke_static(Thread& thread, jclass cls, Method& method,
                               NativeArguments arguments) {
  // Getting the ID has begun the initialisation, unless an agent gave it. A call does not wait for
  // the end, since an initialiser may wait for a native thread that calls back.
  if (method.holder->state < ClassState::kInitializing) {
    BROMO_TRY(initialize_class(thread, *method.holder));
  }
  return run(thread, method, nullptr, arguments);
}

Result<Returned> construct(Thread& thread, jclass cls, Method& constructor,
                           NativeArguments arguments) {
  const Handle<> object = BROMO_TRY(instantiate(thread, to_class(cls)));
  BROMO_TRY(run(thread, constructor, object, arguments));
  return Returned{address_of(object.get()), /*is_reference=*/true};
}

// The three functions that return `J` from `kInvoke`. `Target` is what precedes the method's ID.
template <typename J, auto kInvoke, typename... Target>
class Call {
 public:
  static void add(auto& variadic, auto& with_list, auto& with_array) {
    variadic = call_variadic;
    with_list = call_with_list;
    with_array = call_with_array;
  }

 private:
  static J call(JNIEnv* env, Target... target, jmethodID id, NativeArguments arguments) {
    VmEntry vm(env);
    const Returned result = kInvoke(vm.thread, target..., to_method(id), arguments).value_or({});
    if constexpr (std::is_same_v<J, jobject>) {
      return vm.local(result.object());
    } else if constexpr (!std::is_void_v<J>) {
      return from_bits<J>(result.bits);
    }
  }

  // Neither form ends its list: va_end does nothing in this ABI.
  static J call_variadic(JNIEnv* env, Target... target, jmethodID id, ...) {
    va_list list;
    va_start(list, id);
    return call(env, target..., id, NativeArguments(&list));
  }
  static J call_with_list(JNIEnv* env, Target... target, jmethodID id, va_list original) {
    va_list list;
    va_copy(list, original);
    return call(env, target..., id, NativeArguments(&list));
  }
  static J call_with_array(JNIEnv* env, Target... target, jmethodID id, const jvalue* array) {
    return call(env, target..., id, NativeArguments(array));
  }
};

}  // namespace

#define BROMO_THREE_FORMS(Function) table.Function, table.Function##V, table.Function##A

#define BROMO_ADD_CALL_FUNCTIONS(Name, type)                                       \
  Call<type, invoke_virtual, jobject>::add(BROMO_THREE_FORMS(Call##Name##Method)); \
  Call<type, invoke_nonvirtual, jobject, jclass>::add(                             \
      BROMO_THREE_FORMS(CallNonvirtual##Name##Method));                            \
  Call<type, invoke_static, jclass>::add(BROMO_THREE_FORMS(CallStatic##Name##Method))

void add_call_functions(Table& table) {
  Call<jobject, construct, jclass>::add(BROMO_THREE_FORMS(NewObject));
  BROMO_ADD_CALL_FUNCTIONS(Void, void);
  BROMO_ADD_CALL_FUNCTIONS(Object, jobject);
  BROMO_FOR_EACH_JNI_PRIMITIVE(BROMO_ADD_CALL_FUNCTIONS);
}

}  // namespace bromo::jni
