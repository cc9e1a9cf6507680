// What each megabyte of the address space is to the collector. One look-up classifies a reference,
// null included, whether the heap is made of generations or of regions.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "gc/memory/range.h"
#include "model/object.h"

namespace bromo::gc {

enum class Role : uint8_t {
  kOld,        // Also what null has.
  kCandidate,  // An old region of G1 with a remembered set, which a mixed collection may take.
  // From here on, slots that refer to it keep their cards dirty.
  kLarge,           // A humongous array of primitives, which dies in place in a young collection.
  kLargeUnreached,  // The same, until that collection finds a reference to it.
  kYoung,
  kCollected,  // Being evacuated.
};

inline bool needs_dirty_card(Role target) { return target >= Role::kLarge; }

class RoleMap {
 public:
  static constexpr int kShift = 20;
  static constexpr size_t kGranule = size_t{1} << kShift;

  Role& operator[](Address address) { return roles_[address >> kShift]; }
  Role& operator[](const Object* object) { return (*this)[address_of(object)]; }
  Role& operator[](CompressedRef reference) {
    return roles_[to_number(reference) >> (kShift - kReferenceShift)];
  }

  void set(Range range, Role role) {
    for (Address at = range.start; at < range.end; at += kGranule) (*this)[at] = role;
  }

 private:
  std::array<Role, kHeapEnd / kGranule> roles_{};
};

inline constinit RoleMap role_map;

// What is being evacuated does not count.
inline bool is_young(Address address) { return role_map[address] == Role::kYoung; }
inline bool is_young(const Object* object) { return is_young(address_of(object)); }

}  // namespace bromo::gc
