#include "runtime/compiled/exception_dispatch.h"

#include "code/stubs.h"
#include "runtime/compiled/site_state.h"
#include "runtime/unwinding.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

template <typename Predicate>
bool any_scope(const CompiledMethod& code, int32_t innermost, Predicate predicate) {
  for (int32_t index = innermost; index != Scope::kNoCaller; index = code.scope(index).caller) {
    if (predicate(code.scope(index))) return true;
  }
  return false;
}

// Resolving a catch type is left to the interpreter.
bool may_catch(const Scope& scope, const Class& exception) {
  if (scope.lock_count > (scope.method->flags.is_synchronized() ? 1 : 0)) return true;
  for (const ExceptionHandler& handler : scope.method->shape->handlers) {
    if (!covers(handler, scope.bci)) continue;
    if (handler.catch_type == CpIndex{0}) return true;
    const Class* type = resolved_catch_type(*scope.method, handler);
    if (type == nullptr || exception.is_subtype_of(*type)) return true;
  }
  return false;
}

}  // namespace

bool may_catch(const Frame& frame, const Class& exception) {
  const CompiledMethod& code = frame.compiled();
  return any_scope(code, code.innermost_scope_at(frame.pc()),
                   [&](const Scope& scope) { return may_catch(scope, exception); });
}

std::optional<CatchPoint> find_compiled_handler(Thread& thread, const Frame& frame) {
  const CompiledMethod& code = frame.compiled();
  SiteHeader site = code.record_at(frame.pc()).read_header();
  Address sp = frame.fp() - code.frame_size();
  if (site.landing_pad != 0 && !frame.is_marked_for_deoptimization()) {
    return CatchPoint{code.entry() + site.landing_pad, sp, frame.fp()};
  }
  const Class& exception = *thread.pending_exception->cls();
  auto catches = [&](const Scope& scope) { return may_catch(scope, exception); };
  if (any_scope(code, site.scope, catches)) {
    frame.at<Address>(frame_layout::kOriginalReturnAddress) = frame.pc();
    return CatchPoint{stubs.deoptimize_and_throw, sp, frame.fp()};
  }
  if (any_scope(code, site.scope, [](const Scope& scope) { return scope.lock_count > 0; })) {
    uint32_t held = SiteState(code, frame.pc()).held_lock_count();
    monitor::exit_down_to(thread, thread.lock_count - held);
  }
  return std::nullopt;
}

}  // namespace bromo
