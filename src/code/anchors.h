// How compiled code avoids keeping classes loaded.
//
// Its anchors are the unloadable storages of its own class and of those that it took from profiles.
// Between them they keep alive all that the code refers to, and the code dies with any one of them.
// As global roots, its constants would keep their loaders alive, and so the code itself.
#pragma once

#include <span>
#include <vector>

#include "code/compiled_code.h"
#include "model/root_table.h"

namespace bromo {

class ClassStorage;

std::vector<ClassStorage*> anchors_of(const CompiledCode& code);

struct OwnedRoot {
  RootTable* table;
  Object** slot;
};

// Takes over `roots`, which are slots of global_roots(). If the code has anchors, each moves to a
// storage that holds its object anyway, and the code is changed to use the new slot.
std::vector<OwnedRoot> place_roots(CompiledCode& code, std::span<ClassStorage* const> anchors,
                                   std::span<Object** const> roots);

}  // namespace bromo
