// Watching bytecode run, for debuggers. It costs nothing while no one watches.
#pragma once

#include <array>

#include "threads/frame.h"
#include "threads/safepoint.h"

namespace bromo {

// Runs on the Java thread before each interpreted instruction, with `frame` on top of its stack. It
// may block or call Java, and an exception that it leaves pending is thrown at that instruction.
using InstructionWatcher = void (*)(Thread& thread, const Frame& frame);

// Both do nothing if it is so already. A thread may still be in a watcher that has been removed.
void watch_instructions(const WorldStopped& pause, InstructionWatcher watcher);
void unwatch_instructions(const WorldStopped& pause, InstructionWatcher watcher);

// While it is kept, a method is neither compiled nor inlined, and frames that were running it
// compiled are deoptimised. Calls nest. The caller keeps its class alive meanwhile.
void keep_interpreted(const WorldStopped& pause, const Method& method);
void release_to_compiler(const Method& method);
bool is_kept_interpreted(const Method& method);

// The interpreter jumps through `current`, which is a copy of `plain` until someone watches. Then
// each entry is `watching`: code that calls runtime::run_watchers and jumps through `plain`.
struct DispatchTables {
  using Table = std::array<Address, 256>;

  Table* current;
  Table* plain;
  Address watching;
};
extern DispatchTables dispatch_tables;

namespace runtime {
void run_watchers(Thread& thread);
}

}  // namespace bromo
