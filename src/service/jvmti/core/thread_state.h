// What agents have asked of one thread. Others change it only within a pause, or where it says so
// under `state_mutex`.
#pragma once

#include <map>
#include <optional>
#include <vector>

#include "jdk/stack/frame_values.h"
#include "service/jvmti/core/environment.h"
#include "threads/thread.h"

namespace bromo::jvmti {

// Each of these names its activation by height (see ids.h), and keeps its method interpreted.
struct FramePopRequest {
  Environment* env;
  Method* method;
  int32_t height;
};
// To a variable of a compiled frame, which must first become an interpreted one.
struct DeferredWrite {
  Method* method;
  int32_t height;
  uint32_t slot;
  FrameValue value;
};

// PopFrame or ForceEarlyReturn, which the thread carries out before its next instruction.
struct FrameAction {
  enum class Kind : uint8_t { kReturn, kPop, kInvokeAgain };

  Kind kind;
  int32_t height;
  std::vector<FrameValue> values;  // The result, or the arguments to invoke with.
  Bci invocation{};
};

struct ThreadState : Thread::AgentState {
  struct PerEnvironment {
    EventSet events = 0;
    const void* local_storage = nullptr;
  };

  void for_each_root(RootVisitor visit) override;

  std::map<const Environment*, PerEnvironment> environments;  // Guarded by `state_mutex`.
  std::atomic<EventSet> own_events = 0;                       // Their union.

  std::vector<FramePopRequest> frame_pops;
  std::vector<DeferredWrite> writes;
  std::optional<FrameAction> action;
  bool is_entering_method = false;

  // The exception in flight, by its identity hash, and how much has been said of it.
  int32_t reported_exception = 0;
  bool is_catch_reported = false;
};

// Made on first use.
ThreadState& state_of(Thread& thread);
inline ThreadState* find_state(const Thread& thread) {
  return static_cast<ThreadState*>(thread.agent_state.load());
}

}  // namespace bromo::jvmti
