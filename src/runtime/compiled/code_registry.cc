#include "runtime/compiled/code_registry.h"

#include <algorithm>
#include <memory>
#include <mutex>

#include "code/compilation_totals.h"
#include "code/stubs.h"
#include "model/class_storage.h"
#include "model/method_data.h"
#include "model/versions.h"
#include "runtime/compiled/compilation_log.h"
#include "runtime/compiled/deoptimization.h"
#include "runtime/compiled/dependency_table.h"
#include "runtime/stepping.h"
#include "threads/agent_events.h"
#include "threads/frame.h"

namespace bromo {
namespace {

using State = CompiledMethod::State;

// Never held across a safepoint, so a pause has all of this to itself.
std::mutex registry_mutex;
std::vector<std::unique_ptr<CompiledMethod>> all_code;
std::atomic<size_t> retired_size = 0;

CompiledMethod*& first_code_of(Method& method) { return method.data().compilation.first_code; }

CompiledMethod* best_code(Method& method, std::optional<Bci> osr_bci) {
  CompiledMethod* best = nullptr;
  for (CompiledMethod* code = first_code_of(method); code != nullptr; code = code->next_of_method) {
    if (code->identity().osr_bci != osr_bci) continue;
    if (best == nullptr || code->identity().tier > best->identity().tier) best = code;
  }
  return best;
}

void update_entry(Method& method) {
  CompiledMethod* best = best_code(method, std::nullopt);
  method.entry = best != nullptr ? best->entry() : stubs.interpret;
}

bool retire_locked(CompiledMethod& code) {
  if (code.state != State::kInUse) return false;
  code.state = State::kRetired;
  CompiledMethod** link = &first_code_of(code.method());
  while (*link != &code) link = &(*link)->next_of_method;
  *link = code.next_of_method;
  if (code.method().entry == code.entry()) update_entry(code.method());
  retired_size += code.size();
  log_retirement(code);
  return true;
}

void publish(CompiledMethod& code) {
  const CodeIdentity& identity = code.identity();
  CompiledMethod*& first = first_code_of(code.method());
  code.next_of_method = std::exchange(first, &code);
  if (!identity.osr_bci) update_entry(code.method());
  for (CompiledMethod* old = code.next_of_method; old != nullptr; old = old->next_of_method) {
    if (old->identity().tier == identity.tier && old->identity().osr_bci == identity.osr_bci) {
      retire_locked(*old);
      break;
    }
  }
}

void for_each_compiled_frame(const WorldStopped& pause, FunctionRef<void(const Frame&)> visit) {
  for (const Thread* thread : pause.threads()) {
    for (Frame frame = Frame::top(*thread); frame.is_valid(); frame = frame.caller()) {
      if (frame.kind() == CodeKind::kCompiled) visit(frame);
    }
  }
}

// Only while the world is stopped.
void free_code_if(FunctionRef<bool(CompiledMethod&)> is_dead) {
  std::erase_if(all_code, [&](const std::unique_ptr<CompiledMethod>& code) {
    if (!is_dead(*code)) return false;
    if (agent_events != nullptr) agent_events->code_freed(*code);
    retire_locked(*code);
    dependency_table::remove(*code);
    retired_size -= code->size();
    return true;
  });
}

bool runs_barred_method(const CompiledMethod& code) {
  return std::ranges::any_of(code.sources(),
                             [](const Method* method) { return is_barred_from_compiler(*method); });
}

}  // namespace

Installation install_code(CompiledCode code, std::span<Object** const> roots) {
  std::unique_ptr<CompiledMethod> compiled = CompiledMethod::create(std::move(code), roots);
  if (compiled == nullptr) return {.failure = Installation::Failure::kCodeHeapIsFull};
  // Whoever falsifies a fact after this must wait for our next safepoint to invalidate the code.
  if (runs_barred_method(*compiled) || !dependency_table::add_if_facts_hold(*compiled)) {
    return {.failure = Installation::Failure::kFactIsFalse};
  }
  std::lock_guard lock(registry_mutex);
  publish(*compiled);
  return {all_code.emplace_back(std::move(compiled)).get()};
}

CompiledMethod* find_code(Method& method, std::optional<Bci> osr_bci) {
  std::lock_guard lock(registry_mutex);
  return best_code(method, osr_bci);
}

bool has_osr_code(Method& method, Tier least_tier) {
  std::lock_guard lock(registry_mutex);
  for (CompiledMethod* code = first_code_of(method); code != nullptr; code = code->next_of_method) {
    if (code->identity().osr_bci && code->identity().tier >= least_tier) return true;
  }
  return false;
}

bool retire_code(CompiledMethod& code) {
  std::lock_guard lock(registry_mutex);
  return retire_locked(code);
}

void invalidate_code(const WorldStopped& pause, std::span<CompiledMethod* const> victims) {
  for (CompiledMethod* code : victims) {
    if (retire_code(*code)) code->method().data().compilation.discard_count++;
    code->state = State::kInvalid;
    dependency_table::remove(*code);
    compilation_totals.invalidated++;
  }
  for_each_compiled_frame(pause, [](const Frame& frame) {
    if (frame.compiled().state == State::kInvalid) mark_for_deoptimization(frame);
  });
}

bool is_barred_from_compiler(const Method& method) {
  return is_kept_interpreted(method) || is_replaced(method);
}

void invalidate_barred_code(const WorldStopped& pause) {
  std::vector<CompiledMethod*> victims;
  for (const std::unique_ptr<CompiledMethod>& code : all_code) {
    if (code->state != State::kInvalid && runs_barred_method(*code)) victims.push_back(code.get());
  }
  if (!victims.empty()) invalidate_code(pause, victims);
}

void for_each_code(FunctionRef<void(const CompiledMethod&)> visit) {
  std::lock_guard lock(registry_mutex);
  for (const std::unique_ptr<CompiledMethod>& code : all_code) visit(*code);
}

size_t retired_code_size() { return retired_size; }

void free_unused_code(Thread& thread) {
  WorldStopped pause(thread);
  for_each_compiled_frame(pause, [](const Frame& frame) { frame.compiled().is_on_stack = true; });
  free_code_if([](CompiledMethod& code) {
    bool may_be_frozen = code.keeper != nullptr && *code.keeper != nullptr;
    return !std::exchange(code.is_on_stack, false) && !may_be_frozen && code.state != State::kInUse;
  });
}

void free_unloaded_code() {
  free_code_if([](const CompiledMethod& code) {
    return !std::ranges::all_of(code.anchors(), &ClassStorage::is_live);
  });
}

void retire_fallback_code() {
  std::lock_guard lock(registry_mutex);
  for (const std::unique_ptr<CompiledMethod>& code : all_code) {
    if (code->entry() != code->method().entry && code->identity().tier == Tier::kQuick) {
      retire_locked(*code);
    }
  }
}

}  // namespace bromo
