// One loader's namespace: the classes that it has defined or initiated, by name.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "model/class.h"

namespace bromo {

// Open addressing. Any thread may search at any time; one at a time may insert.
class ClassTable {
 public:
  Class* find(std::string_view name) const;
  // No class of that name may be in the table.
  void insert(Class& cls);

 private:
  struct Slot {
    Low<Class> cls;
    uint32_t hash;  // The class's own, here so that a search touches no other class.
  };

  struct Slots {
    void insert(Slot added);

    std::vector<Slot> classes;        // A power of two, at most half full.
    std::unique_ptr<Slots> outgrown;  // A search may still be reading it.
  };

  void grow();

  std::atomic<const Slots*> searched_ = nullptr;
  std::unique_ptr<Slots> slots_;
  size_t count_ = 0;
};

}  // namespace bromo
