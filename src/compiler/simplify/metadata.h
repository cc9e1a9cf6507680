// Reads of the VM's own structures from compiled code: classes, mirrors and the thread.
#pragma once

#include "compiler/simplify/emitter.h"

namespace bromo::ir {

// A value that never changes, at `offset` from an object, a class or a long address.
Node* load_immutable(Emitter& emit, BasicType type, Node* base, size_t offset);
// One that may.
Node* load_raw(Emitter& emit, BasicType type, Node* base, size_t offset);
// A full reference outside the heap.
Node* load_root(Emitter& emit, Node* base, size_t offset, ReferenceInfo info);

Node* class_of(Emitter& emit, Node* object);
Node* component_of(Emitter& emit, Node* array_class);
// The java.lang.Class of a class. `class_class` is that class itself.
Node* load_mirror(Emitter& emit, Node* cls, Class* class_class);
// The class whose mirror load_mirror gave as this value. Null for any other value.
Node* class_behind(const Node* mirror);

}  // namespace bromo::ir
