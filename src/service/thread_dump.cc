#include "service/thread_dump.h"

#include <fmt/core.h>
#include <unistd.h>

#include <string>

#include "base/calendar.h"
#include "base/logging/log_file.h"
#include "base/version.h"
#include "classfile/attributes.h"
#include "loading/modules.h"
#include "model/debug_tables.h"
#include "objects/java_thread.h"
#include "service/thread_clocks.h"
#include "service/thread_snapshot.h"

namespace bromo {
namespace {

struct StatusText {
  std::string_view activity, state, lock_relation;
};

StatusText describe_status(ThreadStatus status) {
  switch (status) {
    case ThreadStatus::kBlocked:
      return {"waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"};
    case ThreadStatus::kWaiting:
      return {"in Object.wait()", "WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::kTimedWaiting:
      return {"in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"};
    case ThreadStatus::kParked:
      return {"waiting on condition", "WAITING (parking)", "parking to wait for "};
    case ThreadStatus::kTimedParked:
      return {"waiting on condition", "TIMED_WAITING (parking)", "parking to wait for "};
    case ThreadStatus::kSleeping:
      return {"waiting on condition", "TIMED_WAITING (sleeping)"};
    default:
      return {"runnable", "RUNNABLE"};
  }
}

std::string describe_lock(Handle<> lock) {
  std::string type = lock->cls()->external_name();
  if (lock->cls()->kind == ObjectKind::kMirror) {
    type += " for " + lock.as<Mirror>()->mirrored()->external_name();
  }
  return fmt::format("<{:#018x}> (a {})", address_of(lock.get()), type);
}

std::string describe_source(TraceEntry entry) {
  if (entry.method->flags.is_native()) return "Native Method";
  const Method& method = described_by(*entry.method);
  const ClassShape& shape = *method.holder->shape;
  const std::optional<std::string_view> file = source_file(shape);
  if (!file) return "Unknown Source";
  const int line = line_number(shape, *method.shape, entry.bci);
  return line < 0 ? std::string(*file) : fmt::format("{}:{}", *file, line);
}

std::string describe_frames(const ThreadSnapshot& snapshot) {
  std::string text;
  for (size_t depth = 0; depth < snapshot.trace.size(); depth++) {
    text += fmt::format("\tat {}\n", describe_position(snapshot.trace[depth]));
    if (depth == 0 && snapshot.awaited_lock && snapshot.carried.empty()) {
      text += fmt::format("\t- {} {}\n", describe_status(snapshot.status).lock_relation,
                          describe_lock(snapshot.awaited_lock));
    }
    for (const HeldMonitor& monitor : snapshot.monitors) {
      if (std::cmp_not_equal(monitor.depth, depth)) continue;
      text += fmt::format("\t- locked {}\n", describe_lock(monitor.object));
    }
  }
  return text;
}

std::string describe_state(const ThreadSnapshot& snapshot) {
  if (snapshot.carried.empty()) {
    return fmt::format("java.lang.Thread.State: {}", state_name(snapshot.status));
  }
  return fmt::format("Carrying virtual thread #{}", snapshot.carried.front().id);
}

std::string describe_thread(const ThreadSnapshot& snapshot) {
  Object* object = snapshot.thread_object.get();
  const StatusText status =
      describe_status((snapshot.carried.empty() ? snapshot : snapshot.carried.front()).status);
  const auto cpu_nanos = static_cast<double>(thread_cpu_nanos(snapshot.os_id, CpuClock::kTotal));
  std::string text = fmt::format(
      "\"{}\" #{} {}prio={} os_prio=0 cpu={:.2f}ms tid={:#018x} nid={:#x} {}\n"
      "   {}\n",
      java_thread::name(object), snapshot.id, java_thread::is_daemon(object) ? "daemon " : "",
      java_thread::priority(object), cpu_nanos / 1e6, snapshot.id, snapshot.os_id, status.activity,
      describe_state(snapshot));
  text += describe_frames(snapshot);
  for (const ThreadSnapshot& carried : snapshot.carried) {
    text += fmt::format("   Mounted virtual thread #{}\n{}", carried.id, describe_frames(carried));
  }
  return text + "\n";
}

std::string describe_synchronizers(const ThreadSnapshot& snapshot) {
  std::string text = "   Locked ownable synchronizers:\n";
  for (const Handle<> lock : snapshot.synchronizers) text += "\t- " + describe_lock(lock) + "\n";
  return text + (snapshot.synchronizers.empty() ? "\t- None\n\n" : "\n");
}

std::string describe_deadlock(const Deadlock& deadlock) {
  std::string text = "Found one Java-level deadlock:\n=============================\n";
  for (const ThreadSnapshot* member : deadlock) {
    text += fmt::format("\"{}\":\n  waiting {} {},\n  which is held by \"{}\"\n\n",
                        java_thread::name(member->thread_object.get()),
                        is_parked(member->status) ? "for ownable synchronizer" : "to lock monitor",
                        describe_lock(member->awaited_lock),
                        java_thread::name(member->lock_owner.get()));
  }
  return text;
}

std::string heading() {
  return fmt::format("{}\nFull thread dump {} ({} {}):\n\n", format_time("%Y-%m-%d %H:%M:%S"),
                     kVmName, vm_version(), vm_info());
}

}  // namespace

std::string describe_position(TraceEntry entry) {
  const Module& module = module_of(*entry.method->holder);
  const std::string version = module.version.empty() ? "" : "@" + module.version;
  return fmt::format("{}.{}({}{})", entry.method->holder->external_name(), entry.method->name(),
                     module.is_named() ? module.name + version + "/" : "", describe_source(entry));
}

std::string_view state_name(ThreadStatus status) { return describe_status(status).state; }

std::string thread_dump(Thread& thread, bool with_synchronizers) {
  const HandleScope scope(thread);
  // Nothing below is a safepoint until the text is whole, so locks keep their addresses.
  const std::vector<ThreadSnapshot> all = take_thread_snapshots(
      thread, {.with_monitors = true, .with_synchronizers = with_synchronizers});
  std::string text = heading();
  for (const ThreadSnapshot& snapshot : all) {
    text += describe_thread(snapshot);
    if (with_synchronizers) text += describe_synchronizers(snapshot);
  }
  const std::vector<Deadlock> deadlocks = find_deadlocks(all, LockKinds::kMonitorsAndSynchronizers);
  for (const Deadlock& deadlock : deadlocks) text += describe_deadlock(deadlock);
  if (!deadlocks.empty()) {
    text +=
        fmt::format("Found {} deadlock{}.\n\n", deadlocks.size(), deadlocks.size() > 1 ? "s" : "");
  }
  return text;
}

void print_thread_dump(Thread& thread) {
  const std::string text = thread_dump(thread, false);
  const SafeScope safe(thread);
  write_fully(STDOUT_FILENO, text);
}

}  // namespace bromo
