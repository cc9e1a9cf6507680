// A shortest way from a root to an object, in the names of types and fields, never of values.
#pragma once

#include <span>
#include <string>

#include "service/explain/object_graph.h"

namespace bromo {

// For example "static Cache.entries → HashMap.table". Empty if the object is not reachable.
std::string describe_path(std::span<const Root> roots, Object* target);

// Without its package: "HashMap$Node[]".
std::string short_name(const Class& cls);

}  // namespace bromo
