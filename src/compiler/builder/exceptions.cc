// The Parser's checks, and the way from a throw to its handler, which may be in a method that this
// one is inlined into.
#include "base/options.h"
#include "compiler/builder/parser.h"
#include "runtime/runtime_calls.h"

namespace bromo::ir {
namespace {

// Once exceptions have arrived at this many calls in a method, all of its calls expect them.
constexpr uint32_t kMaxExceptionTraps = 2;
constexpr float kRarely = 0.001F;
constexpr float kCatchProbability = 0.5F;

}  // namespace

void Parser::guard(Test test, TrapReason reason) {
  emit_.guard(test, {reason}, [&] { return state_before(); });
}

void Parser::leave_to_interpreter(TrapReason reason) { emit_.deoptimize({reason}, state_before()); }

void Parser::check(Test test, TrapReason reason, FunctionRef<void()> raise) {
  if (!has_trapped(reason)) return guard(test, reason);
  Fork fork = emit_.branch(test, 1 - kRarely);
  emit_.resume(fork.if_false);
  if (emit_.is_reachable()) raise();
  emit_.resume(fork.if_true);
}

void Parser::check_not_null(Node* object) {
  if (object->info.is_non_null) return;
  check({Condition::kNotEqual, object, graph_.null()}, TrapReason::kNullCheck,
        [&] { raise(Throwable::kNullPointer, BROMO_HELPER(runtime::throw_null_pointer)); });
}

void Parser::raise(Helper thrower, std::initializer_list<Node*> arguments) {
  Node* call = graph_.new_node(Opcode::kCallRuntime, Type::kVoid, arguments);
  call->helper = thrower;
  call->state = state_before();
  add_call(call, true);
  emit_.end(Opcode::kUnreachable);
}

// Nobody can tell whether an exception that its handler drops was ever made. A blank object of its
// class finds the way there, and is then dead code.
void Parser::raise(ThrowableClass type, Helper thrower, std::initializer_list<Node*> arguments) {
  const Class& boot_class = *facts_.mirror_of(*method_.holder).cls;
  Class* cls = facts_.find_class(boot_class, fmt::format("L{};", type.name));
  bool is_unseen = cls != nullptr && !options().debuggable && is_dropped_by_handler(*cls) &&
                   facts_.is_initialized(*cls);
  if (!is_unseen) return raise(thrower, arguments);
  dispatch_exception(new_instance(emit_, *cls, state_before()));
  emit_.resume(nullptr);
}

// False if there is any doubt, or the handler is beyond the methods being compiled.
bool Parser::is_dropped_by_handler(const Class& exception) const {
  for (uint32_t index : current_block().handlers) {
    const ExceptionHandler& handler = method_.shape->handlers[index];
    if (handler.catch_type == CpIndex{0}) return false;
    Class* caught = facts_.class_at(method_, handler.catch_type);
    if (caught == nullptr) return false;
    if (exception.is_subtype_of(*caught)) return drops_its_exception(handler.handler);
  }
  return locks_.empty() && caller_ != nullptr && caller_->is_dropped_by_handler(exception);
}

bool Parser::drops_its_exception(Bci handler) const {
  Instruction first(method_.shape->code.span(), handler);
  if (first.op() != Op::kAstore) return first.op() == Op::kPop;
  return !flow_.liveness.live_before(first.next()).contains(first.local());
}

// The helper must be harmless to call twice: deoptimisation runs the instruction again.
Node* Parser::call_runtime(Helper helper, Type type, std::initializer_list<Node*> arguments) {
  Node* call = graph_.new_node(Opcode::kCallRuntime, type, arguments);
  call->helper = helper;
  call->state = state_before();
  return add_call(call);
}

// Without an edge, an exception pops the frame, or deoptimises it if it has a handler or lock.
bool Parser::needs_exception_edge(bool is_known_to_throw) const {
  for (const Parser* scope = this; scope != nullptr; scope = scope->caller_) {
    if (scope->current_block().handlers.empty() && scope->locks_.empty()) continue;
    if (is_known_to_throw || scope->has_trapped(TrapReason::kException) ||
        trap_count(scope->method_, TrapReason::kException) >= kMaxExceptionTraps) {
      return true;
    }
  }
  return false;
}

Node* Parser::add_call(Node* call, bool is_known_to_throw) {
  emit_.add(call);
  if (!emit_.is_reachable() || !needs_exception_edge(is_known_to_throw)) return call;
  Block* after_return = emit_.add_successor(call->block, 1);
  emit_.add_successor(call->block, kRarely);
  Node* exception = emit_.add(graph_.new_node(Opcode::kCaughtException, Type::kReference));
  exception->info.is_non_null = true;
  dispatch_exception(exception);
  emit_.resume(after_return);
  return call;
}

// JVMS 2.10.
void Parser::dispatch_exception(Node* exception) {
  for (uint32_t index : current_block().handlers) {
    if (!emit_.is_reachable()) return;
    const ExceptionHandler& handler = method_.shape->handlers[index];
    Fork fork{emit_.block(), nullptr};
    if (handler.catch_type != CpIndex{0}) {
      Class* caught = facts_.class_at(method_, handler.catch_type);
      if (caught == nullptr) return throw_in_interpreter(exception);
      fork = emit_.branch({Condition::kInstanceOf, exception, graph_.class_constant(caught)},
                          kCatchProbability);
    }
    emit_.resume(fork.if_true);
    go_to(handler.handler, std::span(&exception, 1));
    emit_.resume(fork.if_false);
  }
  if (!emit_.is_reachable()) return;
  if (locks_.size() != (method_.flags.is_synchronized() ? 1 : 0)) {
    return throw_in_interpreter(exception);
  }
  if (!locks_.empty()) unlock(locks_.front());
  if (caller_ != nullptr) return caller_->dispatch_exception(exception);
  emit_.end(Opcode::kThrow, {exception});
}

// The call has no exception edge, so the frame is deoptimised and the search starts again there.
void Parser::throw_in_interpreter(Node* exception) {
  Node* call = graph_.new_node(Opcode::kCallRuntime, Type::kVoid, {exception});
  call->helper = BROMO_HELPER(runtime::throw_object);
  call->state = new_state(bci_, FrameState::Resume::kReexecute, 0);
  emit_.add(call);
  emit_.end(Opcode::kUnreachable);
}

}  // namespace bromo::ir
