// An exception may reach one frame several times: before and after it is deoptimised, or again when
// compiled code has released a lock. So the thread remembers what it has reported.
#include "service/jvmti/debugging/exception_events.h"

#include <optional>

#include "loading/resolution.h"
#include "service/jvmti/core/events.h"
#include "service/jvmti/core/ids.h"
#include "service/jvmti/core/thread_state.h"
#include "service/jvmti/debugging/tracer.h"
#include "threads/monitor.h"

namespace bromo::jvmti {
namespace {

using Callbacks = jvmtiEventCallbacks;

constexpr EventSet kRelevantEvents =
    bit_of(JVMTI_EVENT_EXCEPTION) | bit_of(JVMTI_EVENT_EXCEPTION_CATCH) |
    bit_of(JVMTI_EVENT_METHOD_EXIT) | bit_of(JVMTI_EVENT_FRAME_POP);

struct Place {
  jmethodID method = nullptr;
  jlocation location = 0;
};

// A type that cannot be loaded catches nothing here. Unwinding will meet the error itself.
bool catches(Thread& thread, Method& method, const ExceptionHandler& handler, const Class& thrown) {
  if (handler.catch_type == CpIndex{0}) return true;
  const Handle<> exception = thread.take_exception();
  const Class* type = resolve_class(thread, *method.holder, handler.catch_type).value_or(nullptr);
  thread.pending_exception = exception.get();
  return type != nullptr && thrown.is_subtype_of(*type);
}

enum class Reach : uint8_t { kTopFrame, kWholeStack };

std::optional<Place> find_handler(Thread& thread, Reach reach) {
  const Class& thrown = *thread.pending_exception->cls();
  const Address top = Frame::top(thread).fp();
  for (JavaFrames frames(thread); !frames.done(); frames.next()) {
    if (reach == Reach::kTopFrame && frames.frame().fp() != top) break;
    Method& method = frames.method();
    if (frames.frame().kind() == CodeKind::kNative) continue;
    for (const ExceptionHandler& handler : method.shape->handlers) {
      const bool covers = handler.start <= frames.bci() && frames.bci() < handler.end;
      if (covers && catches(thread, method, handler, thrown)) {
        return Place{id_of(method), location_of(method, handler.handler)};
      }
    }
  }
  return std::nullopt;
}

void report_throw(Thread& thread, Handle<> exception) {
  if (!is_wanted(thread, JVMTI_EVENT_EXCEPTION)) return;
  const JavaFrames frames(thread);
  const Place handler = find_handler(thread, Reach::kWholeStack).value_or(Place());
  post(thread, JVMTI_EVENT_EXCEPTION, &Callbacks::Exception, id_of(frames.method()),
       location_of(frames), exception, handler.method, handler.location);
}

}  // namespace

void on_throw(Thread& thread) {
  if (ThreadState* state = find_state(thread)) state->reported_exception = 0;
}

void on_unwinding(Thread& thread) {
  const CodeKind kind = Frame::top(thread).kind();
  if (kind == CodeKind::kEntry || kind == CodeKind::kNative) return;
  if ((enabled_events(thread) & kRelevantEvents) == 0) return;
  const HandleScope scope(thread);
  const Handle<> exception = thread.handle(thread.pending_exception);
  ThreadState& state = state_of(thread);
  const int32_t identity = identity_hash(thread, exception.get());
  const bool is_new = state.reported_exception != identity;
  bool is_catch_reported = !is_new && state.is_catch_reported;
  if (is_new) report_throw(thread, exception);

  const std::optional<Place> handler = find_handler(thread, Reach::kTopFrame);
  if (handler && !std::exchange(is_catch_reported, true)) {
    post(thread, JVMTI_EVENT_EXCEPTION_CATCH, &Callbacks::ExceptionCatch, handler->method,
         handler->location, exception);
  }
  if (!handler && kind == CodeKind::kInterpreter) report_exit(thread, {}, true);
  // Last, since Java code that an agent ran meanwhile may have thrown too.
  state.reported_exception = identity;
  state.is_catch_reported = is_catch_reported;
}

}  // namespace bromo::jvmti
