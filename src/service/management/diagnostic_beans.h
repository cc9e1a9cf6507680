// What the HotSpotDiagnostic and DiagnosticCommand beans ask of the VM.
#pragma once

#include "service/management/jmm.h"
#include "threads/thread.h"

namespace bromo::management {

Result<Handle<Array>> flag_names(Thread& thread);
// Null names mean all flags. Returns how many were found. The records hold local references, so
// the caller must not free the handles that this makes.
Result<int32_t> describe_named_flags(Thread& thread, Handle<Array> names,
                                     std::span<FlagRecord> records);
Result<void> set_named_flag(Thread& thread, Handle<> name, jvalue value);

Result<int32_t> dump_heap_to(Thread& thread, Handle<> path, bool only_live);

Result<Handle<Array>> command_names(Thread& thread);
Result<void> describe_commands(Thread& thread, Handle<Array> names, CommandRecord* records);
Result<void> describe_arguments(Thread& thread, Handle<> command, ArgumentRecord* records);
Result<Handle<>> execute_command(Thread& thread, Handle<> line);

}  // namespace bromo::management
