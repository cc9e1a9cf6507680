#include "compiler/builder/profiling.h"

#include <algorithm>
#include <atomic>

#include "model/class.h"
#include "model/receiver_counts.h"

namespace bromo::ir {
namespace {

// A class that is rarer than this is not worth depending on.
constexpr float kLeastShare = 0.02F;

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

void Profiling::record(Opcode opcode, Bci bci, Node* object) {
  if (written_ == nullptr) return;
  emit_.add(emit_.graph().new_node(opcode, Type::kVoid, {object}))->cell = written_->cells(bci);
}

void Profiling::record_class(Bci bci, Node* object) { record(Opcode::kProfileClass, bci, object); }

void Profiling::record_receiver(Bci bci, Node* receiver) {
  record(Opcode::kProfileReceiver, bci, receiver);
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
          .saw_null = (second & Profile::kSawNull) != 0};
}

// Quick code does not count the first class: that has the calls that the others do not.
SeenReceivers Profiling::receivers_at(Bci bci, float frequency) const {
  if (read_ == nullptr) return {};
  uint32_t* cells = read_->cells(bci);
  auto misses = static_cast<float>(read(cells[Profile::kMisses]));
  float calls = std::max({frequency * invocations(), misses / (1 - kLeastShare), 1.0F});
  SeenReceivers seen;
  auto add = [&](uint32_t& cell, float count) {
    if (Class* cls = facts_.profiled_class(cell)) seen.all.push_back({cls, count / calls});
  };
  add(cells[Profile::kFirstClass], calls - misses);

  uint32_t second = read(cells[Profile::kSecondClass]);
  seen.is_polymorphic = (second & Profile::kSawMoreClasses) != 0;
  if (ReceiverCounts* counts = ReceiverCounts::find(cells)) {
    seen.is_complete = read(counts->others) == 0;
    for (ReceiverCounts::Entry& entry : counts->entries) {
      auto count = static_cast<float>(read(entry.count));
      if (count >= calls * kLeastShare) {
        add(entry.cls, count);
      } else if (read(entry.cls) != 0) {
        seen.is_complete = false;
      }
    }
  } else if (seen.is_polymorphic) {
    seen.is_complete = false;
  } else {
    add(cells[Profile::kSecondClass], misses);
  }
  std::ranges::sort(seen.all, std::greater(), &SeenReceiver::share);
  return seen;
}

}  // namespace bromo::ir
