// The class loaders and what each has defined.
#pragma once

#include <map>
#include <vector>

#include "model/class.h"
#include "threads/safepoint.h"

namespace bromo {

using LoaderClasses = std::map<const Loader*, std::vector<const Class*>>;

// Newest class first, and no arrays. A parent is there even if it has defined nothing.
LoaderClasses classes_by_loader(const WorldStopped& pause);

}  // namespace bromo
