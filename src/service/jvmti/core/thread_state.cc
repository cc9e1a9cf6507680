#include "service/jvmti/core/thread_state.h"

#include <algorithm>
#include <memory>

namespace bromo::jvmti {

void ThreadState::for_each_root(RootVisitor visit) {
  const auto visit_value = [&](FrameValue& value) {
    if (value.is_reference) visit(reinterpret_cast<Object**>(&value.bits));
  };
  for (DeferredWrite& write : writes) visit_value(write.value);
  if (action) std::ranges::for_each(action->values, visit_value);
}

ThreadState& state_of(Thread& thread) {
  if (ThreadState* state = find_state(thread)) return *state;
  auto fresh = std::make_unique<ThreadState>();
  Thread::AgentState* none = nullptr;
  if (thread.agent_state.compare_exchange_strong(none, fresh.get())) return *fresh.release();
  return *find_state(thread);
}

}  // namespace bromo::jvmti
