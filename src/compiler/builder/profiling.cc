#include "compiler/builder/profiling.h"

#include <atomic>

#include "model/class.h"

namespace bromo::ir {
namespace {

uint32_t read(uint32_t& cell) { return std::atomic_ref(cell).load(std::memory_order_relaxed); }

}  // namespace

Profiling::Profiling(const Compilation& compilation, Emitter& emit, Method& method,
                     bool has_choices)
    : facts_(compilation.facts), emit_(emit) {
  if (!has_choices) return;
  if (compilation.is_profiling()) written_ = Profile::of(method);
  if (compilation.is_optimizing()) read_ = compilation.facts.profile_of(method);
}

void Profiling::increment(uint32_t* cell) {
  emit_.add(emit_.graph().new_node(Opcode::kCount, Type::kVoid))->cell = cell;
}

void Profiling::count_invocation() {
  if (written_ != nullptr) increment(&written_->invocations);
}

void Profiling::count(Bci bci, uint32_t cell) {
  if (written_ != nullptr) increment(written_->cells(bci) + cell);
}

void Profiling::record_class(Bci bci, Node* object) {
  if (written_ == nullptr) return;
  Node* node = emit_.graph().new_node(Opcode::kProfileClass, Type::kVoid, {object});
  emit_.add(node)->cell = written_->cells(bci);
}

float Profiling::invocations() const {
  return read_ == nullptr ? 1 : static_cast<float>(std::max(read(read_->invocations), 1U));
}

uint32_t Profiling::count_at(Bci bci, uint32_t cell) const {
  return read_ == nullptr ? 0 : read(read_->cells(bci)[cell]);
}

SeenClasses Profiling::classes_at(Bci bci) const {
  if (read_ == nullptr) return {};
  uint32_t second = count_at(bci, Profile::kSecondClass);
  return {.first = facts_.profiled_class(read_->cells(bci)[Profile::kFirstClass]),
          .second = facts_.profiled_class(read_->cells(bci)[Profile::kSecondClass]),
          .saw_more = (second & Profile::kSawMoreClasses) != 0,
          .saw_null = (second & Profile::kSawNull) != 0,
          .misses = count_at(bci, Profile::kMisses)};
}

}  // namespace bromo::ir
