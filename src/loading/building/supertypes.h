// A new class's supertypes: loading them, the rules that they impose, and the display and hash
// table that make subtype checks quick.
#pragma once

#include <span>
#include <vector>

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// The direct ones.
struct Supertypes {
  Class* super = nullptr;
  std::vector<Class*> interfaces;
};

Result<Supertypes> load_supertypes(Thread& thread, Loader& loader, const ClassShape& shape,
                                   bool is_hidden);
// Needs the class's name and flags.
Result<void> set_supertypes(Thread& thread, Class& cls, const Supertypes& supertypes);
// JVMS 5.3.5: a supertype must be accessible, and neither final nor sealed against the class.
Result<void> check_supertypes(Thread& thread, const Class& cls);

// The display extends that of `direct.super`, with the class itself if `is_displayed` and it fits.
Result<void> build_subtype_tables(Thread& thread, Class& cls, const Supertypes& direct,
                                  bool is_displayed);

// Including the free slots.
inline std::span<SuperEntry> super_entries(const Class& cls) {
  return {cls.super_table.get(), cls.super_mask + 1};
}

}  // namespace bromo
