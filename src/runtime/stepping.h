// Watching bytecode run, for debuggers. It costs next to nothing while no one watches.
#pragma once

#include <array>

#include "code/stubs.h"
#include "runtime/compiled/deoptimization.h"
#include "threads/frame.h"
#include "threads/safepoint.h"

namespace bromo {

// Runs on the Java thread before an interpreted instruction, with `frame` on top of its stack. It
// may block or call Java, and an exception that it leaves pending is thrown at that instruction.
// It returns null, or where the thread goes on instead.
using InstructionWatcher = const Resumption* (*)(Thread& thread, const Frame& frame);

// The instructions that a watcher must see. It may be shown others too.
enum class Watched : uint8_t {
  kChosenCode,  // Those of the methods that are kept interpreted, and those of traced threads.
  kAllInterpreted,
};

// Both do nothing if it is so already. A thread may still be in a watcher that has been removed.
void watch_instructions(const WorldStopped& pause, InstructionWatcher watcher, Watched watched);
void unwatch_instructions(const WorldStopped& pause, InstructionWatcher watcher);

// While it is kept, a method is neither compiled nor inlined, and frames that were running it
// compiled are deoptimised. Calls nest. The caller keeps its class alive meanwhile.
void keep_interpreted(const WorldStopped& pause, Method& method);
void release_to_compiler(Method& method);
bool is_kept_interpreted(const Method& method);

// A traced thread interprets every method that it calls, whatever code that has, and tells
// AgentEvents of each call and of each return from a native method. The thread must be the caller,
// or stopped. The compiled frames that it has already go on, unless they are deoptimised too.
inline void set_traced(Thread& thread, bool is_on) {
  thread.call_diversion = is_on ? stubs.prepare_entry : 0;
}
inline bool is_traced(const Thread& thread) { return thread.call_diversion != 0; }
void deoptimize_all_frames(Thread& thread);

// The interpreter jumps through `current`, which is a copy of `plain` until someone watches. Then
// each entry is code that calls runtime::run_watchers and jumps through `plain`.
struct DispatchTables {
  using Table = std::array<Address, 256>;

  Table* current;
  Table* plain;
  Address watching_all, watching_chosen;
};
extern DispatchTables dispatch_tables;

namespace runtime {
const Resumption* run_watchers(Thread& thread);
uint64_t report_native_return(Thread& thread, uint64_t result);
}  // namespace runtime

}  // namespace bromo
