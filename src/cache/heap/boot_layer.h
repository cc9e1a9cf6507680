// Starts the module system from the objects that an earlier run built.
//
// The class library has hooks for this. A few of its classes call CDS.initializeFromArchive, and
// skip their work if the VM has then filled a static field. With all of those filled, the second
// phase of start-up only has the VM define the modules.
#pragma once

#include "model/class.h"
#include "threads/thread.h"

namespace bromo::cache {

// The library's two hooks.
Result<void> initialize_from_archive(Thread& thread, Class& cls);
Result<void> define_archived_modules(Thread& thread);

// Follows System.initPhase2. Saves the layer that it built, or else applies to the restored one the
// options that only add to a layer, such as --add-opens.
Result<void> finish_boot_layer(Thread& thread);

}  // namespace bromo::cache
