// What a heap dump says of the VM, as HPROF records.
#pragma once

#include "service/heap_dump/hprof_writer.h"
#include "threads/safepoint.h"

namespace bromo {

void write_heap_records(const WorldStopped& pause, HprofWriter& out);

}  // namespace bromo
