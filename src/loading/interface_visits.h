// The paths from a class to its superinterfaces can double with each level of them, so a walk
// along the paths must not go through any interface twice.
#pragma once

#include <vector>

#include "model/class.h"

namespace bromo {

class InterfaceVisits {
 public:
  explicit InterfaceVisits(const Class& start) : start_(start) {}

  // Notes a visit to a superinterface of `start`. One that extends nothing leads nowhere and is
  // never noted, so most walks allocate nothing.
  bool is_repeat(const Class& interface) {
    if (interface.interfaces.empty()) return false;
    is_visited_.resize(start_.super_mask + 1);
    size_t slot = start_.find_super(interface) - start_.super_table.get();
    if (is_visited_[slot]) return true;
    is_visited_[slot] = true;
    return false;
  }

 private:
  const Class& start_;
  std::vector<bool> is_visited_;  // By slot in the start's table of supertypes.
};

}  // namespace bromo
