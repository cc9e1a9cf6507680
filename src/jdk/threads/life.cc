#include "jdk/threads/life.h"

#include <algorithm>
#include <memory>

#include "arch/frame_layout.h"
#include "base/jdk_release.h"
#include "base/options.h"
#include "jdk/threads/census.h"
#include "objects/exceptions.h"
#include "objects/exhaustion.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "threads/agent_events.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

constexpr std::string_view kThread = "java/lang/Thread", kGroup = "java/lang/ThreadGroup";
constexpr int32_t kNormalPriority = 5, kServicePriority = 9;
constexpr size_t kLeastStackSize = 64 * kKB;  // For Java frames, beyond the reserve.
constexpr size_t kLargestStackSize = 64 * kGB;

constinit BootClass thread_class{kThread};
constinit JavaMethod new_named_thread{kThread, "<init>",
                                      "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constinit JavaMethod new_unnamed_thread{kThread, "<init>",
                                        "(Ljava/lang/ThreadGroup;Ljava/lang/Runnable;)V"};
constinit JavaMethod thread_run{kThread, "run", "()V"};
constinit JavaMethod thread_exit{kThread, "exit", "()V"};
constinit JavaMethod dispatch_uncaught{kThread, "dispatchUncaughtException",
                                       "(Ljava/lang/Throwable;)V"};
constinit JavaMethod new_system_group{kGroup, "<init>", "()V"};
constinit JavaMethod new_group{kGroup, "<init>", "(Ljava/lang/ThreadGroup;Ljava/lang/String;)V"};
constinit JavaMethod group_add{kGroup, "add", "(Ljava/lang/Thread;)V"};
constinit JavaField<bool> stillborn_field{kThread, "stillborn"};

Handle<> system_group, main_group;

// Later groups find their threads by asking the VM.
Result<void> add_to_group(Thread& thread, Handle<> group, Handle<> object) {
  if (jdk_release().has_virtual_threads) return {};
  return group_add.call(thread, group, object);
}

// Later releases cannot stop a thread.
bool was_stopped_before_start(Object* thread_object) {
  return !jdk_release().has_virtual_threads && stillborn_field.get(thread_object);
}

void bind(Thread& thread, Object* thread_object) {
  seed_identity_hashes(thread);
  thread.thread_object = thread.current_thread_object = thread_object;
  thread.set_status(ThreadStatus::kRunnable);
  java_thread::set_thread(thread_object, &thread);
}

// The constructor asks for the current thread, so the object must be that already.
Result<Handle<>> adopt(Thread& thread, std::string_view name, Handle<> group) {
  Handle<> object = BROMO_TRY(thread_class.allocate(thread));
  java_thread::set_priority(object.get(), kNormalPriority);
  Handle<> name_string = name.empty() ? nullptr : BROMO_TRY(new_string(thread, name));
  bind(thread, object.get());
  JavaMethod& constructor = name.empty() ? new_unnamed_thread : new_named_thread;
  BROMO_TRY(constructor.call(thread, object, group, name_string));
  thread.set_status(ThreadStatus::kRunnable);  // It may only now have a place for that.
  return object;
}

Result<Handle<>> adopt_attaching(Thread& thread, std::string_view name, Handle<> group,
                                 bool is_daemon) {
  const census::Attaching attaching(thread);
  Handle<> object = BROMO_TRY(adopt(thread, name, group));
  java_thread::set_daemon(object.get(), is_daemon);
  thread.is_daemon = is_daemon;
  return object;
}

void report_uncaught_exception(Thread& thread, Handle<> object) {
  Handle<> exception = thread.take_exception();
  if (!dispatch_uncaught.call(thread, object, exception).ok()) {
    fmt::print(stderr,
               "\nException: {} thrown from the UncaughtExceptionHandler in thread \"{}\"\n",
               thread.take_exception()->cls()->external_name(), java_thread::name(object.get()));
  }
  after_uncaught_exception(thread, exception);
}

// This is what Thread.join waits for.
void announce_end(Thread& thread, Handle<> object) {
  monitor::enter(thread, object);
  census::thread_ended(thread);
  thread.set_status(ThreadStatus::kTerminated);
  java_thread::set_thread(object.get(), nullptr);
  monitor::notify_all(thread, object.get());
  monitor::exit(thread, object.get());
}

// Lives on the stack of the starting thread, which waits until the new one is attached.
struct Launch {
  enum class Outcome : uint8_t { kUnknown, kStarted, kFailed };

  void report(Outcome result) {
    Thread& waiting = starter;
    outcome = result;
    waiting.wake_up.unpark();
  }

  Thread& starter;
  Handle<> thread_object;
  void (*body)(Thread&);
  std::atomic<Outcome> outcome = Outcome::kUnknown;
};

void* run_thread(void* argument) {
  Launch& launch = *static_cast<Launch*>(argument);
  auto thread = std::make_unique<Thread>();
  if (!thread->attach()) {
    launch.report(Launch::Outcome::kFailed);
    return nullptr;
  }
  thread->is_daemon = java_thread::is_daemon(launch.thread_object.get());
  bind(*thread, launch.thread_object.get());
  census::thread_started(*thread);
  void (*body)(Thread&) = launch.body;
  launch.report(Launch::Outcome::kStarted);
  os::name_current_thread(java_thread::name(thread->thread_object));
  if (agent_events != nullptr) agent_events->thread_started(*thread);
  body(*thread);
  exit_java_thread(*thread.release());
  return nullptr;
}

size_t stack_size_of(Handle<> thread_object) {
  int64_t requested = java_thread::stack_size(thread_object.get());
  size_t size = requested > 0 ? requested : options().thread_stack_size;
  return align_up(std::clamp(size, kLeastStackSize, kLargestStackSize), kPageSize) +
         frame_layout::kStackReserve;
}

Result<void> launch_thread(Thread& thread, Handle<> thread_object, void (*body)(Thread&)) {
  Launch launch{thread, thread_object, body};
  if (os::start_thread(stack_size_of(thread_object), run_thread, &launch)) {
    SafeScope safe(thread);
    while (launch.outcome == Launch::Outcome::kUnknown) thread.wake_up.park();
  }
  if (launch.outcome == Launch::Outcome::kStarted) return {};
  constexpr std::string_view kMessage =
      "unable to create native thread: possibly out of memory or process/resource limits reached";
  if (agent_events != nullptr) agent_events->exhausted(thread, Resource::kThreads, kMessage);
  return raise_message(thread, Throwable::kOutOfMemoryError, kMessage);
}

}  // namespace

Result<void> create_main_thread(Thread& thread) {
  system_group = Handle<>(global_roots().add(BROMO_TRY(new_system_group.construct(thread)).get()));
  Handle<> name = BROMO_TRY(new_string(thread, "main"));
  Handle<> group = BROMO_TRY(new_group.construct(thread, system_group, name));
  main_group = Handle<>(global_roots().add(group.get()));
  thread.is_daemon = false;
  BROMO_TRY(adopt(thread, "main", main_group));  // System.initPhase1 adds it to its group.
  census::thread_started(thread);
  return {};
}

Result<void> create_thread_object(Thread& thread, std::string_view name, Handle<> group,
                                  bool is_daemon) {
  if (!group) group = main_group;
  Handle<> object = BROMO_TRY(adopt_attaching(thread, name, group, is_daemon));
  BROMO_TRY(add_to_group(thread, group, object));
  census::thread_started(thread);
  if (agent_events != nullptr) agent_events->thread_started(thread);
  return {};
}

Result<void> start_java_thread(Thread& thread, Handle<> thread_object) {
  if (java_thread::thread_of(thread_object.get()) != nullptr) {
    return raise(thread, Throwable::kIllegalThreadState);
  }
  return launch_thread(thread, thread_object, [](Thread& started) {
    if (was_stopped_before_start(started.thread_object)) return;
    HandleScope scope(started);
    (void)thread_run.call_virtual(started, started.handle(started.thread_object));
  });
}

void stop_before_start(Object* thread_object) { stillborn_field.set(thread_object, true); }

Result<void> start_service_thread(Thread& thread, std::string_view name, void (*body)(Thread&)) {
  HandleScope scope(thread);
  Handle<> name_string = BROMO_TRY(new_string(thread, name));
  Handle<> object = BROMO_TRY(new_named_thread.construct(thread, system_group, name_string));
  BROMO_TRY(add_to_group(thread, system_group, object));
  return start_daemon(thread, object, kServicePriority, body);
}

Result<void> start_daemon(Thread& thread, Handle<> thread_object, int32_t priority,
                          void (*body)(Thread&)) {
  java_thread::set_daemon(thread_object.get(), true);
  java_thread::set_priority(thread_object.get(), priority);
  return launch_thread(thread, thread_object, body);
}

Object* system_thread_group() { return system_group.get(); }

void exit_java_thread(Thread& thread) {
  Handle<> object = thread.handle(thread.thread_object);
  if (thread.has_pending_exception()) report_uncaught_exception(thread, object);
  if (!thread_exit.call(thread, object).ok()) thread.take_exception();
  if (agent_events != nullptr) agent_events->thread_ending(thread);
  monitor::exit_all(thread);
  announce_end(thread, object);
  thread.detach();
  delete &thread;
}

}  // namespace bromo
