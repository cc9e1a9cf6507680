// Generates the machine code that stands between Java frames and everything else.
#pragma once

#include "model/method.h"
#include "runtime/builtin.h"

namespace bromo {

// Fills in `stubs`, but for the interpreter's entries.
void generate_stubs();
Address generate_snapshot_stub();

// These make what they return on first use, and are thread-safe. See EntryServices.
Address jni_wrapper_for(const Method& method);
Address builtin_stub_for(const Method& method, BuiltinFunction function);
Address linker_stub_for(const Method& linker);
Address continuation_stub_for(const Method& method);

}  // namespace bromo
