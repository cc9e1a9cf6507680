#include "vm/wiring.h"

#include <cstdio>
#include <cstdlib>

#include "base/options.h"
#include "cache/classes/cached_classes.h"
#include "cache/code/cached_code.h"
#include "cache/store.h"
#include "gc/heap.h"
#include "jdk/jni/functions.h"
#include "jdk/jni/native_lookup.h"
#include "jdk/lifetime.h"
#include "jdk/natives/builtins.h"
#include "jdk/natives/perf.h"
#include "jdk/threads/blocking.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/unloading.h"
#include "objects/exceptions.h"
#include "objects/exhaustion.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/virtual_thread.h"
#include "runtime/continuations/monitors.h"
#include "runtime/continuations/thawing.h"
#include "runtime/dependencies.h"
#include "runtime/method_entry.h"
#include "service/explain/explain.h"
#include "service/heap_dump/heap_dump.h"
#include "service/jvmti/agents.h"
#include "service/services.h"
#include "service/tools/counters.h"
#include "threads/agent_events.h"
#include "threads/lock_word.h"
#include "x64/backend/backend.h"
#include "x64/kernels/kernels.h"
#include "x64/routines/routines.h"
#include "x64/stubs/generators.h"

namespace bromo {
namespace {

void on_thread_attached(Thread& thread) {
  thread.jni_functions = jni_function_table();
  heap::on_thread_attached(thread);
}

void publish_status(Thread& thread, ThreadStatus status) {
  java_thread::set_status(thread.thread_object, status);
}

void obey_exhaustion_flags(Thread& thread, std::string_view message) {
  constexpr int kExitStatus = 3;
  dump_heap_after_exhaustion(thread);
  if (agent_events != nullptr) agent_events->exhausted(thread, Resource::kMemory, message);
  if (!options().exit_on_out_of_memory_error) return;
  fmt::print("Terminating due to java.lang.OutOfMemoryError: {}\n", message);
  std::fflush(stdout);
  stop_services();
  std::_Exit(kExitStatus);
}

void shut_down() {
  stop_services();
  if (cache::is_warming() && entry_services.tiering != nullptr) {
    entry_services.tiering->finish_compiling(*Thread::current());
  }
  cache::close_store();
  withdraw_kernels();
}

void wire_threads() {
  thread_hooks = {.attached = on_thread_attached,
                  .detaching = heap::on_thread_detaching,
                  .publish_status = publish_status,
                  .is_interrupted = has_reason_to_wake,
                  .raise_stack_overflow = raise_stack_overflow};
  thaw_more_frames = thaw_more;
  lock_word::unmounted_waiter_hooks = {.notified = virtual_thread::note_notified,
                                       .wake = wake_virtual_thread};
}

void wire_classes() {
  class_services = {.load_boot_class = load_boot_class,
                    .initialize = initialize_class,
                    .array_class_of = array_class_of,
                    .primitive_class = primitive_class};
  if (cache::is_enabled()) class_cache = cache::stored_classes();
  heap::set_class_unloader(unload_dead_classes);
  on_class_linked = invalidate_class_dependents;
}

void wire_execution() {
  entry_services = {.tiering = start_compiler(),
                    .find_builtin = find_builtin,
                    .find_jni_function = find_jni_function,
                    .jni_wrapper_for = jni_wrapper_for,
                    .builtin_stub_for = builtin_stub_for,
                    .linker_stub_for = linker_stub_for,
                    .continuation_stub_for = continuation_stub_for,
                    .find_library_routine = find_library_routine,
                    .routine_stub_for = routine_stub_for};
  if (entry_services.tiering != nullptr) cache::remember_code();
}

void wire_services() {
  add_unloading_listener(forget_unloaded_for_agents);
  on_exhaustion = obey_exhaustion_flags;
  after_uncaught_exception = explain_uncaught;
  publish_own_counters = publish_counters;
  before_exit = shut_down;
}

}  // namespace

void wire_layers() {
  wire_threads();
  wire_classes();
  wire_execution();
  wire_services();
}

}  // namespace bromo
