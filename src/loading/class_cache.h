// What class loading can take from earlier runs, and leave for later ones. The defaults remember
// nothing; `vm` replaces them if there is a cache.
#pragma once

#include "base/digest.h"
#include "classfile/shape.h"
#include "classfile/verifier.h"

namespace bromo {

struct ClassCache {
  // Null if there is none. The shape lasts until the process ends.
  const ClassShape* (*find_shape)(Digest key) = [](Digest) -> const ClassShape* { return nullptr; };
  void (*save_shape)(Digest key, const ClassShape& shape) = [](Digest, const ClassShape&) {};
  Result<Verdict> (*verify)(const ClassShape& shape, ClassHierarchy& hierarchy) = verify_class;
};
inline constinit ClassCache class_cache;

}  // namespace bromo
