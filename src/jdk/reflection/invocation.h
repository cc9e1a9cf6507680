// Calls a method or constructor for reflection, which has already checked access. What the callee
// throws is wrapped in an InvocationTargetException. A null `values` counts as empty.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// Returns the bits of the result. A reference is a plain address.
Result<uint64_t> invoke_reflected(Thread& thread, Handle<> method, Handle<> receiver,
                                  Handle<Array> values);
Result<Handle<>> construct_reflected(Thread& thread, Handle<> constructor, Handle<Array> values);

}  // namespace bromo
