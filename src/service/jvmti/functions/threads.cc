// Threads: listing, describing, suspending, signalling and starting them.

#include "service/jvmti/functions/threads.h"

#include <list>
#include <unordered_set>

#include "base/jdk_release.h"
#include "jdk/threads/blocking.h"
#include "jdk/threads/life.h"
#include "objects/java_thread.h"
#include "objects/jdk_members.h"
#include "objects/virtual_thread.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/core/events.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/tracer.h"
#include "service/jvmti/functions/groups.h"
#include "threads/monitor.h"

namespace bromo::jvmti {
namespace {

constexpr std::string_view kThread = "java/lang/Thread";
constinit JavaField<> context_loader{kThread, "contextClassLoader"};
constinit JavaMethod get_thread_group{kThread, "getThreadGroup", "()Ljava/lang/ThreadGroup;"};
constinit JavaMethod interrupt_thread{kThread, "interrupt", "()V"};

jvmtiError get_current(Call& call, jthread& result) {
  call.give(result, subject_of(call.thread).get());
  return kOk;
}

jvmtiError get_all(Call& call, jint& count, jthread*& threads) {
  call.give_all(count, threads, live_thread_objects(call.thread));
  return kOk;
}

jvmtiError get_state(Call& call, ThreadArgument target, jint& state) {
  state = lifeless_state_bits(target.get());
  while_alive(call.thread, target, [&](Thread& alive) { state = thread_state_bits(alive); });
  return kOk;
}

jvmtiError get_info(Call& call, ThreadArgument target, jvmtiThreadInfo& info) {
  info.name = copy_text(java_thread::name(target.get()));
  const bool is_virtual = virtual_thread::is_virtual(target.get());
  info.priority = is_virtual ? JVMTI_THREAD_NORM_PRIORITY : java_thread::priority(target.get());
  info.is_daemon = is_virtual || java_thread::is_daemon(target.get());
  call.give(
      info.thread_group,
      is_virtual
          ? get_thread_group.call<Handle<>>(call.thread, Handle<>(target)).value_or(nullptr).get()
          : java_thread::group(target.get()));
  call.give(info.context_class_loader, context_loader.get(target.get()));
  return kOk;
}

// A suspended thread is traced, so it stops before its next instruction or return from a native.
jvmtiError set_suspended(const WorldStopped& pause, Thread& target, bool is_suspended) {
  if (target.is_suspended.exchange(is_suspended) == is_suspended) {
    return is_suspended ? JVMTI_ERROR_THREAD_SUSPENDED : JVMTI_ERROR_THREAD_NOT_SUSPENDED;
  }
  update_tracing(pause, target);
  if (!is_suspended) target.wake_up.unpark();
  return kOk;
}

template <bool kIsSuspended>
jvmtiError set_one_suspended(Call& call, ThreadArgument target) {
  BROMO_JVMTI_TRY(call.change(target, [](const WorldStopped& pause, Thread& stopped) {
    return set_suspended(pause, stopped, kIsSuspended);
  }));
  wait_while_suspended(call.thread);
  return kOk;
}

template <bool kIsSuspended>
jvmtiError set_many_suspended(Call& call, jint count, const jthread& first,
                              jvmtiError& first_result) {
  if (count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  {
    const WorldStopped pause(call.thread);
    jvmtiError* result = &first_result;
    for (jthread each : std::span(&first, count)) {
      const Handle<> object = to_handle(each);
      const auto change = [&](Thread& target) {
        return set_suspended(pause, target, kIsSuspended);
      };
      *result++ = is_thread_object(object) ? with_subject(pause, object, change)
                                           : JVMTI_ERROR_INVALID_THREAD;
    }
  }
  wait_while_suspended(call.thread);
  return kOk;
}

// A thread in native code reads its flag even during a pause, so an excepted one that is mounted
// must never be changed. One that is not mounted is changed with the rest, and put back.
void set_suspended_except(const WorldStopped& pause, bool is_suspended,
                          std::span<const jthread> excepted) {
  std::unordered_set<Object*> unlike;
  for (jthread each : excepted) {
    with_subject(pause, to_handle(each), [&](Thread& target) {
      if (target.is_suspended != is_suspended) unlike.insert(to_handle(each).get());
      return kOk;
    });
  }
  set_unmounted_suspended(pause, is_suspended);
  for (Thread* each : pause.threads()) {
    const Handle<> carried = carried_virtual_thread(*each);
    if (carried && !unlike.contains(carried.get())) set_suspended(pause, *each, is_suspended);
  }
  for (Object* each : unlike) {
    with_subject(pause, Handle<>(&each),
                 [&](Thread& target) { return set_suspended(pause, target, !is_suspended); });
  }
}

template <bool kIsSuspended>
jvmtiError set_all_virtual_suspended(Call& call, jint except_count, const jthread* first_excepted) {
  if (except_count < 0) return JVMTI_ERROR_ILLEGAL_ARGUMENT;
  if (except_count > 0 && first_excepted == nullptr) return JVMTI_ERROR_NULL_POINTER;
  const std::span excepted(first_excepted, except_count);
  for (jthread each : excepted) {
    const Handle<> object = to_handle(each);
    if (!object || !virtual_thread::is_virtual(object.get())) return JVMTI_ERROR_INVALID_THREAD;
  }
  set_suspended_except(WorldStopped(call.thread), kIsSuspended, excepted);
  wait_while_suspended(call.thread);
  return kOk;
}

jvmtiError stop(Call& call, ThreadArgument target, ObjectArgument exception) {
  return call.change(target, [&](const WorldStopped&, Thread& stopped) {
    if (has_frozen_frames(stopped)) return JVMTI_ERROR_OPAQUE_FRAME;
    // A stand-in for a carrier would forget it.
    Thread& running =
        carried_virtual_thread(stopped) ? stopped : *java_thread::thread_of(target.get());
    stop_thread(running, exception.get());
    return kOk;
  });
}

jvmtiError interrupt(Call& call, ThreadArgument target) {
  if (virtual_thread::is_virtual(target.get())) {
    BROMO_JVMTI_TRY(while_alive(call.thread, target, [](Thread&) {}));
    return interrupt_thread.call_virtual(call.thread, target).ok() ? kOk : JVMTI_ERROR_INTERNAL;
  }
  Thread* alive = java_thread::thread_of(target.get());
  if (alive == nullptr) return JVMTI_ERROR_THREAD_NOT_ALIVE;
  java_thread::set_interrupted(target.get());
  wake(*alive);
  return kOk;
}

// What a thread that is about to start will run.
struct AgentThread {
  Object** thread_object;
  Environment* env;
  jvmtiStartFunction function;
  const void* argument;
};
std::list<AgentThread> starting_threads;  // Guarded by `state_mutex`.

AgentThread take_starting_thread(Object* thread_object) {
  const std::scoped_lock lock(state_mutex);
  const auto found = std::ranges::find_if(starting_threads, [&](const AgentThread& each) {
    return *each.thread_object == thread_object;
  });
  const AgentThread taken = *found;
  starting_threads.erase(found);
  global_roots().remove(taken.thread_object);
  return taken;
}

void run_agent_function(Thread& thread) {
  const AgentThread start = take_starting_thread(thread.thread_object);
  const AgentScope in_agent(thread);
  start.function(start.env, env_of(thread), const_cast<void*>(start.argument));
}

jvmtiError run_agent_thread(Call& call, ThreadArgument target, jvmtiStartFunction function,
                            const void* argument, jint priority) {
  if (function == nullptr) return JVMTI_ERROR_NULL_POINTER;
  if (virtual_thread::is_virtual(target.get())) return kUnsupportedOperationError;
  if (java_thread::status(target.get()) != ThreadStatus::kNew) return JVMTI_ERROR_INVALID_THREAD;
  if (priority < JVMTI_THREAD_MIN_PRIORITY || priority > JVMTI_THREAD_MAX_PRIORITY) {
    return JVMTI_ERROR_INVALID_PRIORITY;
  }
  {
    const std::scoped_lock lock(state_mutex);
    starting_threads.push_back({global_roots().add(target.get()), &call.env, function, argument});
  }
  if (start_daemon(call.thread, target, priority, run_agent_function).ok()) return kOk;
  take_starting_thread(target.get());
  return JVMTI_ERROR_OUT_OF_MEMORY;
}

jvmtiError use_local_storage(Call& call, ThreadArgument target,
                             FunctionRef<void(const void*&)> use) {
  return while_alive(call.thread, target, [&](Thread& alive) {
    ThreadState& state = state_of(alive);
    const std::scoped_lock lock(state_mutex);
    use(state.environments[&call.env].local_storage);
  });
}

jvmtiError get_local_storage(Call& call, ThreadArgument target, void*& data) {
  return use_local_storage(call, target,
                           [&](const void*& slot) { data = const_cast<void*>(slot); });
}

jvmtiError set_local_storage(Call& call, ThreadArgument target, const void* data) {
  return use_local_storage(call, target, [&](const void*& slot) { slot = data; });
}

}  // namespace

std::vector<Object*> live_thread_objects(Thread& thread) {
  std::vector<Object*> objects;
  for_each_thread(thread, [&](Thread& each) {
    if (is_live_java_thread(each)) objects.push_back(each.thread_object);
  });
  return objects;
}

jvmtiError while_alive(Thread& caller, Handle<> target, FunctionRef<void(Thread&)> use) {
  const auto use_stopped = [&](Thread& stopped) {
    use(stopped);
    return kOk;
  };
  if (target.get() == subject_of(caller).get() && is_live_java_thread(caller))
    return use_stopped(caller);
  if (jdk_release().has_virtual_threads)
    return with_subject(WorldStopped(caller), target, use_stopped);
  jvmtiError result = JVMTI_ERROR_THREAD_NOT_ALIVE;
  for_each_thread(caller, [&](Thread& each) {
    if (each.thread_object != target.get() || !is_live_java_thread(each)) return;
    use(each);
    result = kOk;
  });
  return result;
}

// The values of Thread.threadStatus are JVMTI's own.
jint thread_state_bits(Thread& thread) {
  jint state = to_number(thread.status.load());
  if (thread.is_suspended) state |= JVMTI_THREAD_STATE_SUSPENDED;
  if (java_thread::is_interrupted(subject_of(thread).get()))
    state |= JVMTI_THREAD_STATE_INTERRUPTED;
  return state;
}

jint lifeless_state_bits(Object* thread_object) {
  const bool is_virtual = virtual_thread::is_virtual(thread_object);
  return to_number(is_virtual ? virtual_thread::status(thread_object)
                              : java_thread::status(thread_object));
}

void add_thread_functions(Table& table) {
  bind<get_current>(table.GetCurrentThread);
  bind<get_all>(table.GetAllThreads);
  bind<get_state>(table.GetThreadState);
  bind<get_info>(table.GetThreadInfo);
  bind<set_one_suspended<true>, kCanSuspend>(table.SuspendThread);
  bind<set_one_suspended<false>, kCanSuspend>(table.ResumeThread);
  bind<set_many_suspended<true>, kCanSuspend>(table.SuspendThreadList);
  bind<set_many_suspended<false>, kCanSuspend>(table.ResumeThreadList);
  constexpr uint64_t kCanSuspendVirtual = kCanSuspend | kCanSupportVirtualThreads;
  bind<set_all_virtual_suspended<true>, kCanSuspendVirtual>(
      suspend_all_virtual_threads_slot(table));
  bind<set_all_virtual_suspended<false>, kCanSuspendVirtual>(
      resume_all_virtual_threads_slot(table));
  bind<stop, kCanSignalThread>(table.StopThread);
  bind<interrupt, kCanSignalThread>(table.InterruptThread);
  bind<run_agent_thread>(table.RunAgentThread);
  bind<get_local_storage>(table.GetThreadLocalStorage);
  bind<set_local_storage>(table.SetThreadLocalStorage);
}

}  // namespace bromo::jvmti
