#include "compiler/tiering/compilation.h"

#include <cstdio>

#include "base/options.h"
#include "base/uptime.h"
#include "code/compilation_totals.h"
#include "compiler/code_memory.h"
#include "model/class.h"
#include "runtime/compiled/code_registry.h"
#include "runtime/compiled/compilation_log.h"
#include "threads/agent_events.h"

namespace bromo {
namespace {

// Retired code is freed once it is this much of all code, and worth a pause.
constexpr size_t kRetiredShare = 4;
constexpr size_t kLeastWorthFreeing = 256 * kKB;
// A full code heap is tried again after this long, since code may have died.
constexpr int64_t kFullHeapRetryNanos = kNanosPerSecond;
// Native methods need room for their wrappers, and cannot do without.
constexpr size_t kRoomForStubs = 256 * kKB;

std::atomic<uint32_t> last_number = 0;
std::atomic<int64_t> full_until = 0;

bool has_room_for(size_t size) {
  return code_heap::used() + size + kRoomForStubs <= code_heap::capacity();
}

void make_room_for(Thread& thread, size_t size) {
  if (!has_room_for(size)) {
    retire_fallback_code();
  } else if (retired_code_size() <
             std::max(kLeastWorthFreeing, code_heap::used() / kRetiredShare)) {
    return;
  }
  if (retired_code_size() > 0) free_unused_code(thread);
}

CompileOutcome note_full_code_heap() {
  if (full_until.exchange(uptime_nanos() + kFullHeapRetryNanos) == 0) {
    std::fputs(
        "Bromo warning: CodeCache is full, so hot methods stay slower. "
        "Try a larger -XX:ReservedCodeCacheSize.\n",
        stderr);
  }
  return CompileOutcome::kTryAgain;
}

bool recall_for(Thread& thread, const CompileRequest& request) {
  if (code_memory == nullptr || !code_memory->has_code_for(*request.method)) return false;
  return code_memory->recall(thread, *request.method, [&](const CodeIdentity& code) {
    return code.osr_bci == request.osr_bci && code.tier >= request.tier;
  }) == Recall::kInstalled;
}

void summarize(const CodeIdentity& identity, CompilationSummary& summary) {
  using Kind = CompilationSummary::Kind;
  const Method& method = *identity.method;
  std::lock_guard lock(compilation_totals.mutex);
  summary = {fmt::format("{} {}", method.holder->name, method.name()),
             identity.osr_bci ? Kind::kForLoop : Kind::kForCalls, method.shape->code.size()};
}

void note_installed(const CompiledMethod& code, int64_t nanos) {
  compilation_totals.compiled++;
  summarize(code.identity(), compilation_totals.last_compiled);
  log_installation(code, nanos);
}

class Compilation {
 public:
  Compilation(Thread& thread, const Target& target, const CompileRequest& request)
      : thread_(thread),
        target_(target),
        request_(request),
        identity_{request.method, ++last_number, request.tier, !request.should_profile,
                  request.osr_bci} {}

  CompileOutcome run() {
    SafeScope safe(thread_);
    Facts facts(thread_);
    CompiledCode code;
    std::string_view failure = generate(facts, code);
    if (!failure.empty()) return fail(failure, CompileOutcome::kImpossible);
    RunningScope running(thread_);
    if (code_memory == nullptr) return install(std::move(code), facts);
    if (code_memory->is_recording()) code_memory->remember(thread_, code);
    Facts facts_again(thread_);
    bool is_reloaded = options().stress_reload && code_memory->reload(thread_, code, facts_again);
    return install(std::move(code), is_reloaded ? facts_again : facts);
  }

 private:
  // Returns why it failed, or nothing.
  std::string_view generate(Facts& facts, CompiledCode& code) {
    Arena arena;
    BuiltGraph built = build_graph(request_, facts, arena);
    if (built.graph == nullptr) return built.failure;
    identity_.is_final = built.is_final;
    code.identity = identity_;
    if (!target_.generate_code(*built.graph, code)) return "too large";
    code.facts.assign(facts.recorded().begin(), facts.recorded().end());
    return {};
  }

  CompileOutcome install(CompiledCode code, Facts& facts) {
    size_t size = code.bytes.size();
    make_room_for(thread_, size);
    if (!has_room_for(size)) return fail("the code heap is full", note_full_code_heap());
    Installation installation = install_code(std::move(code), facts.take_roots());
    switch (installation.failure) {
      case Installation::Failure::kCodeHeapIsFull:
        return fail("the code heap is full", note_full_code_heap());
      case Installation::Failure::kFactIsFalse:
        return fail("an assumption no longer holds", CompileOutcome::kTryAgain);
      case Installation::Failure::kNone:
        break;
    }
    note_installed(*installation.code, charge_time());
    if (options().print_assembly) {
      fmt::print("Compiled method {}:\n", qualified_name(*identity_.method));
      target_.print_code(installation.code->entry(), size);
    }
    if (agent_events != nullptr) agent_events->code_installed(thread_, *installation.code);
    return CompileOutcome::kInstalled;
  }

  CompileOutcome fail(std::string_view reason, CompileOutcome outcome) const {
    compilation_totals.failed++;
    summarize(identity_, compilation_totals.last_failed);
    charge_time();
    log_failure(identity_, reason);
    return outcome;
  }

  int64_t charge_time() const {
    int64_t nanos = uptime_nanos() - start_;
    compilation_totals.nanos += nanos;
    return nanos;
  }

  Thread& thread_;
  const Target& target_;
  const CompileRequest& request_;
  CodeIdentity identity_;
  int64_t start_ = uptime_nanos();
};

}  // namespace

CompileOutcome compile(Thread& thread, const Target& target, const CompileRequest& request) {
  // Keeps the method's class from being unloaded.
  HandleScope handles(thread);
  (void)thread.handle(request.method->holder->mirror());
  if (recall_for(thread, request)) return CompileOutcome::kInstalled;
  return Compilation(thread, target, request).run();
}

bool install_recalled(CompiledCode code, Facts& facts) {
  if (!has_room_for(code.bytes.size())) return false;
  code.identity.number = ++last_number;
  code.identity.is_recalled = true;
  CompiledMethod* installed = install_code(std::move(code), facts.take_roots()).code;
  if (installed == nullptr) return false;
  note_installed(*installed, 0);
  if (agent_events != nullptr) agent_events->code_installed(*Thread::current(), *installed);
  return true;
}

bool is_code_heap_full() { return full_until != 0 && uptime_nanos() < full_until; }

}  // namespace bromo
