// Who holds and who awaits Java monitors.

#include "jdk/stack/frame_values.h"
#include "service/jvmti/core/call.h"
#include "service/jvmti/functions/groups.h"
#include "threads/monitor.h"

namespace bromo::jvmti {
namespace {

struct Ownership {
  Object* object;
  jint depth;  // Of the frame that entered, or -1 if JNI did.
};

// Each monitor once. The one that the thread waits on is not held.
std::vector<Ownership> owned_monitors(const Thread& owner) {
  std::vector<Ownership> owned;
  const auto add = [&](Object* object, jint depth) {
    if (object == nullptr || object == owner.awaited_monitor) return;
    if (std::ranges::count(owned, object, &Ownership::object) == 0)
      owned.push_back({object, depth});
  };
  jint depth = 0;
  for (JavaFrames frames(owner); !frames.done(); frames.next(), depth++) {
    for (FrameValue lock : read_frame_values(owner, frames).locks) add(lock.object(), depth);
  }
  for (Address entry : std::span(owner.locks, owner.lock_count))
    add(monitor::locked_object(entry), 0);
  for (Address entry : owner.jni_locks) add(monitor::locked_object(entry), -1);
  return owned;
}

jvmtiError get_owned(Call& call, ThreadArgument target, jint& count, jobject*& monitors) {
  return call.inspect(target, [&](Thread& owner) {
    std::vector<Object*> objects;
    for (const Ownership& each : owned_monitors(owner)) objects.push_back(each.object);
    call.give_all(count, monitors, objects);
    return kOk;
  });
}

jvmtiError get_owned_with_depths(Call& call, ThreadArgument target, jint& count,
                                 jvmtiMonitorStackDepthInfo*& infos) {
  return call.inspect(target, [&](Thread& owner) {
    const std::vector<Ownership> owned = owned_monitors(owner);
    count = static_cast<jint>(owned.size());
    infos = allocate<jvmtiMonitorStackDepthInfo>(count);
    for (jint i = 0; i < count; i++) {
      call.give(infos[i].monitor, owned[i].object);
      infos[i].stack_depth = owned[i].depth;
    }
    return kOk;
  });
}

jvmtiError get_contended(Call& call, ThreadArgument target, jobject& monitor) {
  return call.inspect(target, [&](Thread& waiter) {
    call.give(monitor, waiter.awaited_monitor);
    return kOk;
  });
}

jint entry_count(const Thread& owner, const Object* object) {
  const auto locks_it = [&](Address entry) { return monitor::locked_object(entry) == object; };
  return static_cast<jint>(
      std::ranges::count_if(std::span(owner.locks, owner.lock_count), locks_it) +
      std::ranges::count_if(owner.jni_locks, locks_it));
}

jvmtiError get_usage(Call& call, ObjectArgument object, jvmtiMonitorUsage& usage) {
  const WorldStopped pause(call.thread);
  usage = {};
  std::vector<Object*> awaiting;
  std::vector<Object*> awaiting_notification;
  for (const Thread* each : pause.threads()) {
    if (carried_virtual_thread(*each)) continue;  // The function is about platform threads.
    if (each->awaited_monitor == object.get()) {
      awaiting.push_back(each->thread_object);
      if (each->status != ThreadStatus::kBlocked) awaiting_notification.push_back(awaiting.back());
    } else if (monitor::is_held(*each, object.get())) {
      call.give(usage.owner, each->thread_object);
      usage.entry_count = entry_count(*each, object.get());
    }
  }
  call.give_all(usage.waiter_count, usage.waiters, awaiting);
  call.give_all(usage.notify_waiter_count, usage.notify_waiters, awaiting_notification);
  return kOk;
}

}  // namespace

void add_monitor_functions(Table& table) {
  bind<get_owned, kCanGetOwnedMonitorInfo>(table.GetOwnedMonitorInfo);
  bind<get_owned_with_depths, kCanGetOwnedMonitorStackDepthInfo>(
      table.GetOwnedMonitorStackDepthInfo);
  bind<get_contended, kCanGetCurrentContendedMonitor>(table.GetCurrentContendedMonitor);
  bind<get_usage, kCanGetMonitorInfo>(table.GetObjectMonitorUsage);
}

}  // namespace bromo::jvmti
