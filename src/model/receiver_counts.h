// How often a call has seen each class other than its first. Only a call that sees a third class
// gets such a table, since a profile has no room for it. Like the rest of a profile it is a hint.
#pragma once

#include <array>
#include <cstdint>

namespace bromo {

struct Class;

struct alignas(64) ReceiverCounts {
  struct Entry {
    uint32_t cls;  // An address. Free entries have 0, and come last.
    uint32_t count;
  };

  // `cells` are a call's, in its Profile. Null if it has no table.
  static ReceiverCounts* find(uint32_t* cells);
  // Makes the table if there is none, and moves the second class there. Null if memory is full.
  static ReceiverCounts* of(uint32_t* cells);

  // A null class is one that has no entry.
  void add(const Class* cls, uint32_t count);
  void forget_dead_classes();
  // For reuse. No profile may lead here any more.
  void release();

  std::array<Entry, 7> entries{};
  uint32_t others = 0;  // Times that the class found no free entry.
};

}  // namespace bromo
