// The JDK's classes, methods and fields that the VM uses. Declare each as a `constinit` variable
// beside the code that needs it; it is looked up on first use, so start-up pays only for those
// used.
//
//   constinit JavaField<int32_t> thread_priority{"java/lang/Thread", "priority"};
//   thread_priority.set(object, 5);
#pragma once

#include <atomic>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "gc/barrier.h"
#include "model/class.h"
#include "objects/allocation.h"
#include "threads/java_call.h"

namespace bromo {

// What this layer needs of `loading`. `vm` sets it first of all.
struct ClassServices {
  Result<Class*> (*load_boot_class)(Thread&, std::string_view name);
  Result<void> (*initialize)(Thread&, Class&);
  Result<Class*> (*array_class_of)(Thread&, Class& component);
  Class& (*primitive_class)(BasicType);
};
extern ClassServices class_services;

class BootClass {
 public:
  constexpr explicit BootClass(std::string_view name) : name_(name) {}

  Result<Class*> load(Thread& thread);
  Result<Class*> initialize(Thread& thread);
  // Initialises the class, and runs no constructor.
  Result<Handle<>> allocate(Thread& thread);
  Result<Handle<Array>> allocate_array(Thread& thread, int32_t length);

  // These two never load the class or reach a safepoint.
  bool is(const Class& cls) const;
  bool is_superclass_of(const Class& cls) const;  // Or is that class itself.

 private:
  std::string_view name_;
  std::atomic<Class*> class_ = nullptr;
};

// The method that a call to `resolved` runs on an instance of `receiver` (JVMS 5.4.6), or null if
// that class does not implement the method's interface.
Method* select_method(Class& receiver, Method& resolved);

class JavaMethod {
 public:
  constexpr JavaMethod(std::string_view holder, std::string_view name, std::string_view descriptor)
      : holder_(holder), name_(name), descriptor_(descriptor) {}

  // Initialises the class that declares it.
  Result<Method*> get(Thread& thread);

  // A static method, or an instance method without dispatch.
  template <typename R = void, typename... Args>
  Result<R> call(Thread& thread, Args... args) {
    return bromo::call<R>(thread, *BROMO_TRY(get(thread)), args...);
  }
  template <typename R = void, typename... Args>
  Result<R> call_virtual(Thread& thread, Handle<> receiver, Args... args) {
    Method* resolved = BROMO_TRY(get(thread));
    return bromo::call<R>(thread, *select_method(*receiver->cls(), *resolved), receiver, args...);
  }
  // For a constructor: allocates and constructs.
  template <typename... Args>
  Result<Handle<>> construct(Thread& thread, Args... args) {
    Method* constructor = BROMO_TRY(get(thread));
    Handle<> object = BROMO_TRY(allocate_instance(thread, *constructor->holder));
    BROMO_TRY(bromo::call(thread, *constructor, object, args...));
    return object;
  }

 private:
  BootClass holder_;
  std::string_view name_, descriptor_;
  std::atomic<Method*> method_ = nullptr;
};

// An instance field, declared or injected. It is found from the first object that it is used on, so
// an access never reaches a safepoint.
class JavaFieldBase {
 public:
  constexpr JavaFieldBase(std::string_view holder, std::string_view name)
      : holder_(holder), name_(name) {}

  // `cls` is the holder or a subclass.
  uint32_t offset_in(const Class& cls) {
    uint32_t offset = offset_.load(std::memory_order_relaxed);
    return offset != 0 ? offset : look_up(cls);
  }

 protected:
  uint32_t offset_in(Object* object) { return offset_in(*object->cls()); }

 private:
  uint32_t look_up(const Class& cls);

  std::string_view holder_, name_;
  std::atomic<uint32_t> offset_ = 0;
};

template <typename T>
concept HeapPointer = std::is_convertible_v<T, Object*>;

// `T` is a primitive; Object*, Array* or Mirror* for a reference; or a C++ pointer kept in a long.
template <typename T = Object*>
class JavaField : public JavaFieldBase {
 public:
  using JavaFieldBase::JavaFieldBase;

  T get(Object* object) {
    if constexpr (HeapPointer<T>) {
      return static_cast<T>(load_field(object, offset_in(object)));
    } else {
      return object->field<T>(offset_in(object));
    }
  }
  void set(Object* object, T value) {
    if constexpr (HeapPointer<T>) {
      store_field(object, offset_in(object), value);
    } else {
      object->field<T>(offset_in(object)) = value;
    }
  }
  T get(Handle<> object) { return get(object.get()); }
  void set(Handle<> object, T value) { set(object.get(), value); }
  // A handle is read last, so `set(object, BROMO_TRY(new_string(...)))` is safe.
  template <typename U>
  void set(Handle<> object, Handle<U> value) {
    set(object.get(), static_cast<T>(value.get()));
  }
};

}  // namespace bromo
