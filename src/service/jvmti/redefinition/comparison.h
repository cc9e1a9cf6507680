// Compares two class files of one class. Their constant pools may be in any order, so everything is
// compared by what it means and not by its index.
#pragma once

#include <jvmti.h>

#include "classfile/shape.h"

namespace bromo::jvmti {

// Only method bodies, constants and attributes that the VM does not act on may differ.
jvmtiError check_compatibility(const ClassShape& old_shape, const ClassShape& new_shape);

// Whether they differ at most in their lines and their table of variables: see
// model/debug_tables.h.
bool is_same_body(const ClassShape& old_shape, const MethodShape& old_method,
                  const ClassShape& new_shape, const MethodShape& new_method);

}  // namespace bromo::jvmti
