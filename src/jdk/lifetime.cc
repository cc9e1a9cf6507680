#include "jdk/lifetime.h"

#include <unistd.h>

#include <atomic>
#include <cstdlib>

#include "base/options.h"
#include "base/uptime.h"
#include "cache/heap/boot_layer.h"
#include "gc/heap.h"
#include "jdk/jni/functions.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/threads/census.h"
#include "jdk/threads/life.h"
#include "loading/extensions.h"
#include "loading/loader.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "threads/agent_events.h"
#include "threads/safepoint.h"

namespace bromo {

void (*before_exit)();

namespace {

constexpr std::string_view kSystem = "java/lang/System", kClassLoader = "java/lang/ClassLoader";

constinit JavaMethod init_phase1{kSystem, "initPhase1", "()V"};
constinit JavaMethod init_phase2{kSystem, "initPhase2", "(ZZ)I"};
constinit JavaMethod init_phase3{kSystem, "initPhase3", "()V"};
constinit JavaMethod log_init_exception{kSystem, "logInitException",
                                        "(ZZLjava/lang/String;Ljava/lang/Throwable;)V"};
constinit JavaMethod get_system_loader{kClassLoader, "getSystemClassLoader",
                                       "()Ljava/lang/ClassLoader;"};
constinit JavaMethod get_platform_loader{kClassLoader, "getPlatformClassLoader",
                                         "()Ljava/lang/ClassLoader;"};
constinit JavaMethod run_shutdown_hooks{"java/lang/Shutdown", "shutdown", "()V"};

StartTimes times;

Result<void> initialize_all(Thread& thread, std::initializer_list<std::string_view> names) {
  for (std::string_view name : names) BROMO_TRY(BootClass(name).initialize(thread));
  return {};
}

// Its initialiser only writes placeholders, which keep javac from folding them.
Result<void> set_unsafe_constants(Thread& thread) {
  Class& constants = *BROMO_TRY(BootClass("jdk/internal/misc/UnsafeConstants").initialize(thread));
  auto set = [&]<typename T>(std::string_view name, T value) {
    constants.mirror()->field<T>(constants.find_field(name)->offset) = value;
  };
  set("ADDRESS_SIZE0", int32_t{sizeof(Address)});
  set("PAGE_SIZE", int32_t{kPageSize});
  set("BIG_ENDIAN", false);
  set("UNALIGNED_ACCESS", true);
  set("DATA_CACHE_LINE_FLUSH_SIZE", int32_t{0});
  return {};
}

// Threads, properties and the standard streams.
Result<void> start_core(Thread& thread) {
  BROMO_TRY(initialize_all(thread, {"java/lang/String", kSystem, "java/lang/Class"}));
  BROMO_TRY(create_main_thread(thread));
  BROMO_TRY(preallocate_errors(thread));
  BROMO_TRY(initialize_all(thread, {"java/lang/Module"}));
  BROMO_TRY(set_unsafe_constants(thread));
  BROMO_TRY(initialize_all(thread, {"java/lang/reflect/Method", "java/lang/ref/Finalizer"}));
  if (agent_events != nullptr) agent_events->main_thread_created(thread);
  BROMO_TRY(init_phase1.call(thread));
  // Their initialisers use each other, so two threads that began with different ones would
  // deadlock.
  return initialize_all(thread, {"java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName",
                                 "java/lang/invoke/MethodHandleNatives"});
}

Result<void> start_modules(Thread& thread) {
  constexpr bool kPrintToStderr = false, kPrintStackTrace = false;
  // On failure the library has said why.
  if (BROMO_TRY(init_phase2.call<int32_t>(thread, kPrintToStderr, kPrintStackTrace)) != 0) {
    halt(thread, 1);
  }
  if (!cache::finish_boot_layer(thread).ok()) {
    Handle<> failure = thread.take_exception();
    Handle<> heading =
        BROMO_TRY(new_string(thread, "Error occurred during initialization of boot layer"));
    BROMO_TRY(log_init_exception.call(thread, kPrintToStderr, kPrintStackTrace, heading, failure));
    halt(thread, 1);
  }
  return serve_extension_directories(thread);
}

Result<void> start_loaders(Thread& thread) {
  BROMO_TRY(init_phase3.call(thread));
  Handle<> platform = BROMO_TRY(get_platform_loader.call<Handle<>>(thread));
  Handle<> system = BROMO_TRY(get_system_loader.call<Handle<>>(thread));
  set_builtin_loaders(thread, platform, system);
  return {};
}

// A daemon may call `exit` or `halt` just as the last other thread ends. The second of the two must
// not end the process while the first is telling agents, or writing the cache.
void wait_for_ever_unless_first(Thread& thread) {
  static std::atomic<Thread*> first = nullptr;
  Thread* earlier = nullptr;
  if (first.compare_exchange_strong(earlier, &thread) || earlier == &thread) return;
  thread.become_safe();
  while (true) pause();
}

// Daemon threads would otherwise run on while the process takes itself apart.
void stop_for_ever(Thread& thread) {
  wait_for_ever_unless_first(thread);
  if (agent_events != nullptr) agent_events->vm_ending(thread);
  heap::log_at_exit();
  before_exit();
  new WorldStopped(thread);
  thread.become_safe();
}

}  // namespace

Result<void> boot_class_library(Thread& thread) {
  HandleScope scope(thread);
  int64_t uptime = uptime_nanos();
  times.start_monotonic_nanos = os::monotonic_nanos() - uptime;
  times.start_wall_millis = (os::wall_clock_nanos() - uptime) / kNanosPerMilli;
  BROMO_TRY(start_core(thread));
  BROMO_TRY(start_modules(thread));
  if (agent_events != nullptr) agent_events->modules_started(thread);
  BROMO_TRY(start_loaders(thread));
  times.booted_wall_millis = os::wall_clock_nanos() / kNanosPerMilli;
  return {};
}

void shut_down(Thread& thread) {
  census::wait_for_other_user_threads(thread);
  thread.pending_exception = nullptr;
  (void)run_shutdown_hooks.call(thread);
  stop_for_ever(thread);
}

void halt(Thread& thread, int32_t status) {
  stop_for_ever(thread);
  mark_vm_halted();
  if (options().exit_hook != nullptr) options().exit_hook(status);
  std::exit(status);
}

const StartTimes& start_times() { return times; }

// The library's notice that shutdown hooks are about to run, which nothing here needs.
BROMO_EXPORT void JVM_BeforeHalt() {}

BROMO_EXPORT void JVM_Halt(jint status) {
  VmEntry vm;
  halt(vm.thread, status);
}

}  // namespace bromo
