// References that C++ can hold across a safepoint.
#pragma once

#include <cstddef>
#include <type_traits>

#include "model/object.h"

namespace bromo {

// A JNI reference is the address of a slot. A weak global one has this bit added.
inline constexpr Address kWeakReferenceTag = 1;

// Points to a slot that the collector updates: one in the thread's handle area (Thread::handle), in
// a frame, or in a RootTable. A JNI reference is such a pointer too.
template <typename T = Object>
class Handle {
 public:
  Handle() = default;
  Handle(std::nullptr_t) {}
  explicit Handle(Object** slot) : slot_(slot) {}
  template <typename Derived>
    requires std::is_base_of_v<T, Derived>
  Handle(Handle<Derived> other) : slot_(other.slot()) {}

  // Good until the next safepoint. In `f(a.get(), allocate())` that may be too soon: allocate
  // first.
  T* get() const { return slot_ == nullptr ? nullptr : static_cast<T*>(*slot_); }
  T* operator->() const { return static_cast<T*>(*slot_); }
  bool is_null() const { return get() == nullptr; }
  explicit operator bool() const { return !is_null(); }

  // An unchecked cast.
  template <typename Other>
  Handle<Other> as() const {
    return Handle<Other>(slot_);
  }
  Object** slot() const { return slot_; }

 private:
  Object** slot_ = nullptr;
};

}  // namespace bromo
