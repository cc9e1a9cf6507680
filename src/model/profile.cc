#include "model/profile.h"

#include <new>
#include <utility>

#include "classfile/instruction.h"
#include "model/class.h"
#include "model/class_storage.h"
#include "model/method_data.h"
#include "model/receiver_counts.h"

namespace bromo {
namespace {

bool records_classes(Op op) {
  return is_between(op, Op::kInvokevirtual, Op::kInvokeinterface) || op == Op::kCheckcast ||
         op == Op::kInstanceof;
}

bool holds_dead_class(uint32_t cell) {
  const auto* cls = pointer_at<Class>(cell & header::kClassMask);
  return cls != nullptr && !cls->storage->is_live();
}

void forget_dead_classes_in(Profile& profile, const Method& method) {
  for (Instruction instruction : Instructions(method.shape->code.span())) {
    if (!records_classes(instruction.op())) continue;
    uint32_t* cells = profile.cells(instruction.bci());
    if (ReceiverCounts* counts = ReceiverCounts::find(cells)) {
      counts->forget_dead_classes();
      if (holds_dead_class(cells[Profile::kFirstClass])) cells[Profile::kFirstClass] = 0;
      if (method.holder->storage->is_live()) continue;
      cells[Profile::kSecondClass] = 0;
      counts->release();
    }
    if (holds_dead_class(cells[Profile::kSecondClass])) {
      cells[Profile::kSecondClass] &= ~header::kClassMask;
    }
    if (holds_dead_class(cells[Profile::kFirstClass])) {
      cells[Profile::kFirstClass] = cells[Profile::kSecondClass] & header::kClassMask;
      cells[Profile::kSecondClass] &= ~header::kClassMask;
    }
  }
}

}  // namespace

void Profile::forget_dead_classes() {
  for_each_class([](Class& cls) {
    for (const Method& method : cls.methods) {
      if (Profile* profile = find(method)) forget_dead_classes_in(*profile, method);
    }
  });
}

Profile* Profile::find(const Method& method) {
  MethodData* data = method.lazy_data.load(std::memory_order_acquire);
  return data == nullptr ? nullptr : data->profile.load(std::memory_order_acquire);
}

size_t Profile::size_for(const Method& method) {
  return sizeof(Profile) + method.shape->code.size() * sizeof(uint32_t);
}

Profile* Profile::of(Method& method) {
  if (Profile* existing = find(method)) return existing;
  void* memory = method.holder->storage->allocate(size_for(method));
  if (memory == nullptr) return nullptr;
  auto* fresh = new (memory) Profile;
  Profile* winner = nullptr;
  return method.data().profile.compare_exchange_strong(winner, fresh) ? fresh : winner;
}

std::string_view name_of(TrapReason reason) {
  static constexpr char kNames[][20] = {
      "null_check",      "range_check",         "division_by_zero", "class_cast",
      "array_store",     "negative_array_size", "unlinked",         "uninitialized",
      "unreached",       "unexpected_class",    "unexpected_null",  "hoisted_check",
      "loop_limit",      "intrinsic",           "unbalanced_lock",  "long_loop",
      "many_iterations", "changed_final",       "exception"};
  static_assert(std::size(kNames) == to_number(TrapReason::kException) + 1);
  return kNames[to_number(reason)];
}

TrapHistory::~TrapHistory() {
  for (Entry* entry = first_; entry != nullptr;) delete std::exchange(entry, entry->next);
}

void TrapHistory::record(Bci bci, TrapReason reason) {
  if (contains(bci, reason)) return;
  auto* entry = new Entry{bci, reason, first_.load()};
  while (!first_.compare_exchange_weak(entry->next, entry)) {
  }
}

bool TrapHistory::contains(Bci bci, TrapReason reason) const {
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next) {
    if (entry->bci == bci && entry->reason == reason) return true;
  }
  return false;
}

void TrapHistory::for_each(FunctionRef<void(Bci, TrapReason)> visit) const {
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next)
    visit(entry->bci, entry->reason);
}

uint32_t TrapHistory::count(TrapReason reason) const {
  uint32_t places = 0;
  for (const Entry* entry = first_; entry != nullptr; entry = entry->next) {
    if (entry->reason == reason) places++;
  }
  return places;
}

}  // namespace bromo
