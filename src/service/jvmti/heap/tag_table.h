// One environment's tags. Objects move, so an entry is found by the object's identity hash and then
// holds it weakly. The caller must be running.
#pragma once

#include <cstdint>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "base/function_ref.h"
#include "threads/thread.h"

namespace bromo::jvmti {

class TagTable {
 public:
  int64_t get(Object* object);  // Zero if it has none.
  void set(Thread& thread, Object* object, int64_t tag);

  void for_each(FunctionRef<void(Object*, int64_t tag)> visit);
  // Removes the entries of objects that have been collected, and returns their tags.
  std::vector<int64_t> take_freed();
  void clear();
  bool is_empty();

 private:
  struct Entry {
    Object** slot;
    int64_t tag;
  };
  using Entries = std::unordered_multimap<int32_t, Entry>;

  Entries::iterator find(Object* object);

  std::mutex mutex_;
  Entries entries_;
};

}  // namespace bromo::jvmti
