// An object that each OS thread makes on first use, and that is freed when the thread ends.
//
// A plain `thread_local` would leak what it owns, since the VM is built without static destructors.
// Nor would they suit: native libraries run Java code from the destructors of their own thread
// keys, which come later. Such a use simply makes the object again, and it is freed again.
#pragma once

#include <pthread.h>

#include <utility>

#include "base/check.h"

namespace bromo {

// There is one object for each type, so `T` should be a type of the user's own.
template <typename T>
class PerThread {
 public:
  static T& get() {
    if (instance == nullptr) [[unlikely]] {
      create();
    }
    return *instance;
  }
  // Null if the calling thread has none yet.
  static T* existing() { return instance; }

 private:
  [[gnu::noinline]] static void create() {
    static const pthread_key_t kKey = new_key();
    instance = new T();
    pthread_setspecific(kKey, instance);
  }

  static pthread_key_t new_key() {
    pthread_key_t key{};
    auto destroy = [](void* /*unused*/) { delete std::exchange(instance, nullptr); };
    BROMO_CHECK(pthread_key_create(&key, destroy) == 0);
    return key;
  }

  [[gnu::tls_model("initial-exec")]] static inline constinit thread_local T* instance = nullptr;
};

}  // namespace bromo
