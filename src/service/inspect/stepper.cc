// The stopped thread describes itself, and then waits in the instruction watcher for an order.
#include "service/inspect/stepper.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/uptime.h"
#include "gc/barrier.h"
#include "model/class.h"
#include "model/class_storage.h"
#include "objects/exceptions.h"
#include "runtime/stepping.h"
#include "service/inspect/frame_view.h"
#include "service/inspect/views.h"
#include "service/thread_snapshot.h"

namespace bromo::inspector {
namespace {

constexpr int64_t kLeaseNanos = 10 * kNanosPerSecond;
constexpr std::chrono::milliseconds kLeaseCheckPeriod{500};
constexpr std::chrono::milliseconds kStepPatience{300};

enum class State : uint8_t { kIdle, kWaiting, kStopped, kRunning };
constexpr std::string_view kStateNames[] = {"idle", "waiting", "stopped", "running"};

struct Chosen {
  Method* method;
  Object** mirror;  // A global root, so that the class is not unloaded.
};

struct Stepper {
  // These change only in a pause, so the watcher reads them without the lock.
  std::vector<Chosen> chosen;
  bool has_lease_keeper = false;

  std::atomic<int64_t> subject = 0;  // The id of the Java thread that was caught.
  std::atomic<int64_t> lease_end = 0;

  std::mutex mutex;  // Guards the rest. Never held across a safepoint.
  std::condition_variable changed;
  State state = State::kIdle;
  bool goes_into_calls = false;
  Address stopped_fp = 0;
  JsonObject stop;
};

Stepper& stepper() {
  static Stepper state;
  return state;
}

bool is_chosen(const Method& method) {
  return std::ranges::count(stepper().chosen, &method, &Chosen::method) > 0;
}

bool should_stop(const Thread& thread, const Frame& frame) {
  const int64_t id = live_java_id(thread);
  if (id == 0) return false;
  int64_t subject = stepper().subject;
  if (subject == 0) {
    return is_chosen(frame.method()) && stepper().subject.compare_exchange_strong(subject, id);
  }
  if (subject != id) return false;
  const std::lock_guard lock(stepper().mutex);
  // The stack grows downwards, so a deeper frame has a lower address.
  return frame.fp() >= stepper().stopped_fp ||
         (stepper().goes_into_calls && frame.caller().fp() == stepper().stopped_fp);
}

void stop_at(Thread& thread, const Frame& frame) {
  JsonObject stop = describe_stopped_thread(thread);
  const int64_t id = live_java_id(thread);
  const SafeScope safe(thread);
  std::unique_lock lock(stepper().mutex);
  if (stepper().subject != id) return;
  stepper().stop = std::move(stop);
  stepper().stopped_fp = frame.fp();
  stepper().state = State::kStopped;
  stepper().changed.notify_all();
  stepper().changed.wait(
      lock, [&] { return stepper().state != State::kStopped || stepper().subject != id; });
}

const Resumption* before_instruction(Thread& thread, const Frame& frame) {
  if (should_stop(thread, frame)) stop_at(thread, frame);
  return nullptr;
}

void resume(const WorldStopped& pause) {
  unwatch_instructions(pause, before_instruction);
  for (const auto [method, mirror] : std::exchange(stepper().chosen, {})) {
    release_to_compiler(*method);
    global_roots().remove(mirror);
  }
  const std::lock_guard lock(stepper().mutex);
  stepper().subject = 0;
  stepper().state = State::kIdle;
  stepper().changed.notify_all();
}

void resume_when_lease_ends(Thread& thread) {
  {
    const SafeScope safe(thread);
    while (uptime_nanos() < stepper().lease_end) std::this_thread::sleep_for(kLeaseCheckPeriod);
  }
  const WorldStopped pause(thread);
  stepper().has_lease_keeper = false;
  resume(pause);
}

void choose_methods(std::string_view label) {
  const std::string_view name = label.substr(label.rfind('.') + 1);
  for_each_class([&](Class& cls) {
    for (Method& method : cls.methods) {
      if (method.name() != name || method.shape->code.empty()) continue;
      if (method_label(method) != label) continue;
      stepper().chosen.push_back({&method, global_roots().add(load_weak_root(cls.mirror_slot))});
    }
  });
}

// False if no loaded method has that name.
bool set_breakpoint(const WorldStopped& pause, std::string_view label) {
  resume(pause);
  if (!stepper().has_lease_keeper) {
    stepper().has_lease_keeper = start_vm_thread("Stepper", resume_when_lease_ends);
  }
  if (stepper().has_lease_keeper) choose_methods(label);
  if (stepper().chosen.empty()) return false;
  for (const Chosen& chosen : stepper().chosen) keep_interpreted(pause, *chosen.method);
  watch_instructions(pause, before_instruction, Watched::kAllInterpreted);
  const std::lock_guard lock(stepper().mutex);
  stepper().state = State::kWaiting;
  return true;
}

// Waits a moment for the next stop, so that the reply can show it.
void step(Thread& thread, bool goes_into_calls) {
  const SafeScope safe(thread);
  std::unique_lock lock(stepper().mutex);
  if (stepper().state != State::kStopped) return;
  stepper().state = State::kRunning;
  stepper().goes_into_calls = goes_into_calls;
  stepper().changed.notify_all();
  stepper().changed.wait_for(lock, kStepPatience,
                             [] { return stepper().state != State::kRunning; });
}

}  // namespace

Result<JsonObject> control_stepper(Thread& thread, std::string_view action,
                                   std::string_view method) {
  stepper().lease_end = uptime_nanos() + kLeaseNanos;
  if (action == "break") {
    const bool is_set = set_breakpoint(WorldStopped(thread), method);
    if (!is_set)
      return raise(thread, Throwable::kIllegalArgument, "No loaded method is {}", method);
  } else if (action == "step" || action == "over") {
    step(thread, action == "step");
  } else if (action == "resume") {
    resume(WorldStopped(thread));
  }
  const std::lock_guard lock(stepper().mutex);
  JsonObject status = stepper().state == State::kStopped ? stepper().stop : JsonObject();
  return status.add("state", kStateNames[to_number(stepper().state)]);
}

}  // namespace bromo::inspector
