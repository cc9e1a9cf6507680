// Saves and restores the VM's side of the boot layer: its modules, with their packages, reads and
// exports. The java.lang.Module objects are in an object archive.
#pragma once

#include "cache/heap/object_archive.h"

namespace bromo::cache {

void write_modules(ObjectWriter& objects, RecordWriter& writer);
Result<void> read_modules(Thread& thread, Handle<Array> objects, RecordReader& reader);

}  // namespace bromo::cache
