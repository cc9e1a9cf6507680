// The memory and roots of classes that die together: those of one loader, or one hidden class that
// its loader does not keep alive.
#pragma once

#include <cstddef>
#include <vector>

#include "base/function_ref.h"
#include "model/root_table.h"

namespace bromo {

struct Class;

class ClassStorage {
 public:
  // Zeroed low memory that lasts as long as the storage, or null if metaspace is full.
  // Thread-safe; never reaches a safepoint.
  void* allocate(size_t size, size_t alignment = 8);

  // Mirrors, and the objects of resolved constants and call sites.
  RootTable& roots() { return roots_; }

 private:
  RootTable roots_;
};

void for_each_class_storage(FunctionRef<void(ClassStorage&)> visit);
void for_each_class(FunctionRef<void(Class&)> visit);

struct MetaspaceUsage {
  size_t used, committed;
};
MetaspaceUsage metaspace_usage();

}  // namespace bromo
