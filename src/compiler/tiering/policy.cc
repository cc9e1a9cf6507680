#include "compiler/tiering/policy.h"

#include <algorithm>

#include "base/host.h"
#include "base/log.h"
#include "base/options.h"
#include "base/uptime.h"
#include "compiler/code_memory.h"
#include "compiler/tiering/method_filter.h"
#include "loading/unloading.h"
#include "model/method_data.h"
#include "runtime/compiled/code_registry.h"
#include "runtime/compiled/compilation_log.h"
#include "runtime/compiled/deoptimization.h"
#include "runtime/compiled/deoptimization_stress.h"
#include "runtime/stepping.h"

namespace bromo {
namespace {

// Budgets: how much a method may run before the policy is asked again.
constexpr int32_t kUntilQuick = 64 * kCallCost;
constexpr int32_t kUntilQuickOnOneProcessor = 400 * kCallCost;  // There, compiling is not free.
constexpr int32_t kUntilOptimized = 5000 * kCallCost;
constexpr int32_t kUntilReoptimized = 2000 * kCallCost;
// A request that is waiting is repeated after these, which keeps it in the queue and ranks it.
constexpr int32_t kUntilQuickReminder = 200 * kCallCost;
constexpr int32_t kUntilOptimizedReminder = 1000 * kCallCost;
constexpr int32_t kUntilLoopIsStuck = 2000 * kLoopCost;
constexpr int32_t kUntilNextHeader = 7 * kLoopCost;  // Odd, so as not to stop in step with a loop.

// Code from an earlier run is tried after this much, and then after twice as much each time.
constexpr int32_t kFirstSlice = 3 * kCallCost;
// A program that ends within its first moments would not earn back the cost of installing it.
constexpr int32_t kFirstSliceAtStart = 64 * kCallCost;
constexpr int64_t kStartNanos = 25 * kNanosPerMilli;
constexpr int32_t kLargestSlice = 1000 * kCallCost;

// A method that is hot after this few calls is so because of one long loop.
constexpr uint32_t kFewCalls = 2;
constexpr uint8_t kMostOsrMisses = 100;
constexpr uint32_t kTrapsTolerated = 4;
constexpr int kMostBackoff = 16;

int thread_limit() {
  constexpr int kMostThreads = 6;
  auto chosen = static_cast<int>(options().compiler_thread_count);
  return chosen != 0 ? chosen : std::clamp(available_processors() / 2, 1, kMostThreads);
}

int32_t choose_first_budget() {
  if (!options().tiered_compilation) return kUntilOptimized;
  return available_processors() > 1 ? kUntilQuick : kUntilQuickOnOneProcessor;
}

CompilationState& state_of(Method& method) { return method.data().compilation; }

uint8_t kind_bit(Tier tier, bool is_osr) { return 1 << (2 * to_number(tier) + (is_osr ? 1 : 0)); }

bool is_possible(Method& method, Tier tier, bool is_osr) {
  constexpr uint64_t kOptimizedLevel = 4;
  if (tier == Tier::kOptimized && options().tiered_stop_at_level < kOptimizedLevel) return false;
  if (is_osr && !options().use_on_stack_replacement) return false;
  return (state_of(method).failed_kinds & kind_bit(tier, is_osr)) == 0;
}

bool is_better(const CodeIdentity& code, const CompiledMethod* than) {
  return than == nullptr || code.tier > than->identity().tier ||
         (code.is_final && !than->identity().is_final);
}

bool is_better(const CompiledMethod* code, const CompiledMethod* than) {
  return code != nullptr && is_better(code->identity(), than);
}

bool has_had_few_calls(const Method& method) {
  const Profile* profile = Profile::find(method);
  return profile != nullptr && profile->invocations <= kFewCalls;
}

bool is_waiting_for_earlier_code(const Method& method) {
  const MethodData* data = method.lazy_data.load(std::memory_order_acquire);
  return data != nullptr && data->compilation.next_slice != 0;
}

void hand_out(Method& method, int32_t budget) {
  if (is_waiting_for_earlier_code(method)) {
    CompilationState& state = state_of(method);
    int32_t slice = std::min(budget, state.next_slice.load());
    state.withheld_budget = budget - slice;
    budget = slice;
  }
  // With less than one call's cost, a call would come straight back here.
  method.budget = std::max(budget, 2 * kCallCost);
}

void record_trap(const Scope& scope, TrapReason reason) {
  scope.method->data().traps.record(scope.bci, reason);
}

void log_deoptimization(const CompiledMethod& code, const Scope& scope, std::string_view reason) {
  if (!is_logged(LogTag::kDeoptimization)) return;
  log(LogTag::kDeoptimization, "{} (compilation {}): {} at {} @ {}", qualified_name(code.method()),
      code.identity().number, reason, qualified_name(*scope.method), to_number(scope.bci));
}

CompileQueue* running_queue = nullptr;

}  // namespace

TieringPolicy::TieringPolicy(Target target)
    : target_(target),
      is_blocking_(!options().background_compilation ||
                   options().execution_mode == ExecutionMode::kCompiled),
      first_budget_(choose_first_budget()),
      queue_(thread_limit(),
             [this](Thread& thread, const CompileRequest& request) { serve(thread, request); }) {
  running_queue = &queue_;
  add_unloading_listener([] {
    running_queue->forget_dead_methods();
    free_unloaded_code();
    Profile::forget_dead_classes();
  });
}

void TieringPolicy::set_budget(Method& method, int32_t budget) const {
  double scaled = budget * options().compile_threshold_scaling;
  hand_out(method, static_cast<int32_t>(std::min<double>(scaled, INT32_MAX)));
}

void TieringPolicy::on_first_call(Thread& thread, Method& method) {
  if (options().execution_mode == ExecutionMode::kCompiled) return on_hot_call(thread, method);
  if (code_memory != nullptr && code_memory->has_code_for(method)) {
    state_of(method).next_slice = uptime_nanos() < kStartNanos ? kFirstSliceAtStart : kFirstSlice;
  }
  set_budget(method, first_budget_);
}

void TieringPolicy::on_hot_call(Thread& thread, Method& method) {
  if (try_earlier_code(thread, method, false)) return;
  promote(thread, method, find_code(method), std::nullopt);
}

bool TieringPolicy::try_earlier_code(Thread& thread, Method& method, bool is_in_loop) {
  if (!is_waiting_for_earlier_code(method)) return false;
  CompilationState& state = state_of(method);
  Recall outcome = code_memory->recall(thread, method, [&](const CodeIdentity& code) {
    return (is_in_loop || !code.osr_bci) && is_better(code, find_code(method, code.osr_bci));
  });
  if (outcome == Recall::kInstalled) {
    state.next_slice = kFirstSlice;
    set_budget(method, kUntilOptimized);
    return true;
  }
  state.next_slice = outcome == Recall::kNotYet ? std::min(2 * state.next_slice, kLargestSlice) : 0;
  int32_t withheld = state.withheld_budget.exchange(0);
  if (withheld > 0) hand_out(method, withheld);
  return withheld > 0;
}

Address TieringPolicy::on_hot_loop(Thread& thread, Method& method, Bci target) {
  CompiledMethod* code = find_better_loop(thread, method, nullptr, target);
  return code == nullptr ? 0 : code->entry();
}

void TieringPolicy::on_hot_compiled_loop(Thread& thread, const Frame& frame) {
  const CompiledMethod& code = frame.compiled();
  const Scope& scope = code.scope(code.innermost_scope_at(frame.pc()));
  if (scope.caller != Scope::kNoCaller || scope.operand_count != 0) {
    return on_hot_call(thread, code.method());
  }
  Method& method = code.method();
  if (find_better_loop(thread, method, &code, scope.bci) == nullptr) return;
  mark_for_deoptimization(frame);
  // Later calls should not have to take this way too.
  if (!has_had_few_calls(method)) promote(thread, method, find_code(method), std::nullopt);
}

CompiledMethod* TieringPolicy::find_better_loop(Thread& thread, Method& method,
                                                const CompiledMethod* running, Bci header) {
  CompilationState& state = state_of(method);
  auto find = [&]() -> CompiledMethod* {
    CompiledMethod* code = find_code(method, header);
    if (!is_better(code, running)) return nullptr;
    state.osr_misses = 0;
    set_budget(method, code->identity().is_final ? kUntilLoopIsStuck : kUntilReoptimized);
    return code;
  };
  if (CompiledMethod* code = find()) return code;

  // The loop that has code may well be the next one that this frame comes to.
  Tier wanted = running == nullptr ? Tier::kQuick : Tier::kOptimized;
  if (state.osr_misses < kMostOsrMisses && has_osr_code(method, wanted)) {
    state.osr_misses++;
    method.budget = kUntilNextHeader;
    return nullptr;
  }

  if (try_earlier_code(thread, method, true)) return find();

  // The loop gets code of its own only if better code for calls would not reach this frame soon.
  const CompiledMethod* for_calls = find_code(method);
  bool is_stuck = is_better(for_calls, running) || !next_request(method, for_calls, std::nullopt) ||
                  (running != nullptr && has_had_few_calls(method));
  if (is_stuck) {
    promote(thread, method, running, header);
  } else {
    promote(thread, method, for_calls, std::nullopt);
  }
  return find();
}

std::optional<CompileRequest> TieringPolicy::next_request(Method& method,
                                                          const CompiledMethod* code,
                                                          std::optional<Bci> osr_bci) const {
  if (code != nullptr && code->identity().is_final) return std::nullopt;
  bool can_be_quick = is_possible(method, Tier::kQuick, osr_bci.has_value());
  bool can_be_optimized = is_possible(method, Tier::kOptimized, osr_bci.has_value());
  if (can_be_optimized && (code != nullptr || !options().tiered_compilation)) {
    return CompileRequest{&method, Tier::kOptimized, osr_bci, false};
  }
  if (!can_be_quick) return std::nullopt;
  return CompileRequest{&method, Tier::kQuick, osr_bci, can_be_optimized};
}

void TieringPolicy::promote(Thread& thread, Method& method, const CompiledMethod* code,
                            std::optional<Bci> osr_bci) {
  std::optional<CompileRequest> request = next_request(method, code, osr_bci);
  if (!request || is_code_heap_full() || is_barred_from_compiler(method)) {
    return set_budget(method, kUntilOptimized);
  }
  set_budget(method, request->tier == Tier::kQuick ? kUntilQuickReminder : kUntilOptimizedReminder);
  if (is_blocking_) return queue_.add_and_wait(thread, *request);
  queue_.add(*request);
}

void TieringPolicy::serve(Thread& thread, const CompileRequest& request) {
  Method& method = *request.method;
  CompileOutcome outcome = is_excluded_from_compilation(method) ? CompileOutcome::kImpossible
                                                                : compile(thread, target_, request);
  CompilationState& state = state_of(method);
  if (outcome == CompileOutcome::kImpossible) {
    state.failed_kinds |= kind_bit(request.tier, request.osr_bci.has_value());
  }
  if (outcome != CompileOutcome::kInstalled) return;
  if (request.osr_bci) {
    state.osr_misses = 0;
    set_budget(method, kUntilNextHeader);
  } else {
    set_budget(method, request.should_profile ? kUntilOptimized : kUntilLoopIsStuck);
  }
}

void TieringPolicy::on_deoptimization(Thread& thread, const Frame& frame) {
  CompiledMethod& code = frame.compiled();
  SiteHeader site = code.record_at(frame.pc()).read_header();
  const Scope& innermost = code.scope(site.scope);
  if (site.kind == SiteKind::kStressTrap) return on_stress_trap(thread);
  if (site.is_trap()) {
    log_deoptimization(code, innermost, name_of(site.reason));
    record_trap(innermost, site.reason);
    if (site.kind == SiteKind::kTrap) count_trap(code);
  } else if (site.kind == SiteKind::kCall && site.landing_pad == 0 &&
             thread.has_pending_exception()) {
    log_deoptimization(code, innermost, name_of(TrapReason::kException));
    for (int32_t index = site.scope; index != Scope::kNoCaller; index = code.scope(index).caller) {
      record_trap(code.scope(index), TrapReason::kException);
    }
    count_trap(code);
  } else if (code.state == CompiledMethod::State::kInvalid) {
    log_deoptimization(code, innermost, "invalidated");
  }
}

// Optimised code gives way to quick code, which profiles the paths that it lacked. Quick code
// serves until its successor is ready.
void TieringPolicy::count_trap(CompiledMethod& code) {
  const CodeIdentity& identity = code.identity();
  Method& method = code.method();
  CompilationState& state = state_of(method);
  uint32_t tolerated = kTrapsTolerated << std::min(state.discard_count / 2, kMostBackoff);
  if (++code.trap_count < tolerated || code.state != CompiledMethod::State::kInUse) return;
  if (identity.tier == Tier::kQuick && !identity.osr_bci && !is_code_heap_full()) {
    if (!code.is_being_replaced.exchange(true)) state.discard_count++;
    return queue_.add({&method, Tier::kQuick, {}, is_possible(method, Tier::kOptimized, false)});
  }
  if (!retire_code(code)) return;
  state.discard_count++;
  set_budget(method, find_code(method) != nullptr ? kUntilReoptimized : kUntilNextHeader);
}

}  // namespace bromo
