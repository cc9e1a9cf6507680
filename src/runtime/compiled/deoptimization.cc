#include "runtime/compiled/deoptimization.h"

#include <algorithm>
#include <cstring>

#include "classfile/instruction.h"
#include "code/stubs.h"
#include "gc/barrier.h"
#include "loading/loader.h"
#include "objects/allocation.h"
#include "runtime/compiled/code_registry.h"
#include "runtime/compiled/exception_dispatch.h"
#include "runtime/compiled/site_state.h"
#include "runtime/method_entry.h"
#include "threads/lock_reservation.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

using namespace frame_layout;
using Kind = StoredValue::Kind;
using Activation = SiteState::Activation;

Instruction instruction_of(const Scope& scope) {
  return {scope.method->shape->code.span(), scope.bci};
}

BasicType call_result_type(const Scope& scope) {
  return instruction_of(scope).result_type(*scope.method->holder->shape);
}

Address after_call(const Scope& scope) {
  bool is_long = instruction_of(scope).op() >= Op::kInvokeinterface;
  return is_long ? stubs.resume_after_long_invoke : stubs.resume_after_invoke;
}

uint64_t word_of(uint32_t low_half, uint32_t high_half) {
  return uint64_t{high_half} << 32 | low_half;
}

// What `valueOf` would give, if that is in Integer.IntegerCache or its like. Otherwise null.
Object* find_cached_box(const Class& box, int64_t content) {
  std::string_view simple_name = box.name.substr(box.name.rfind('/') + 1);
  Class* holder = find_loaded_class(*box.loader, fmt::format("{}${}Cache", box.name, simple_name));
  if (holder == nullptr || !holder->is_initialized()) return nullptr;
  auto* cache =
      static_cast<Array*>(load_field(holder->mirror(), holder->find_field("cache")->offset));
  int64_t least = simple_name == "Character" ? 0 : INT8_MIN;
  if (content < least || content >= least + cache->length()) return nullptr;
  return load_element(cache, static_cast<int32_t>(content - least));
}

class Deoptimizer {
 public:
  Deoptimizer(Thread& thread, const SavedRegisters& registers)
      : thread_(thread),
        frame_(Frame::top(thread)),
        site_(frame_.compiled(), frame_.pc()),
        base_lock_count_(thread.lock_count - site_.held_lock_count()) {
    capture_values(registers);
  }

  // Without memory for the removed objects, the frame is lost, and its handlers with it.
  Resumption run() {
    bool is_throwing = thread_.has_pending_exception();
    if (is_throwing && !may_catch(frame_, *thread_.pending_exception->cls())) return pop_frame();
    Handle<> exception = is_throwing ? thread_.take_exception() : nullptr;
    if (!allocate_objects().ok()) return pop_frame();
    fill_objects();
    cancel_reservations();
    restore_locks();
    thread_.pending_exception = exception.get();
    return build_frames();
  }

 private:
  // A number, or a reference that the collector can see.
  struct Value {
    uint64_t bits = 0;
    Handle<> reference;
  };

  const Scope& innermost() const { return site_.activations.back().scope; }

  Value as_reference(uint64_t bits) {
    return {.reference = thread_.handle(pointer_at<Object>(bits))};
  }

  void capture_values(const SavedRegisters& registers) {
    values_.reserve(site_.values.size());
    for (StoredValue stored : site_.values) values_.push_back(capture(stored, registers));
    if (!innermost().is_in_call || thread_.has_pending_exception()) return;
    uint64_t bits = registers.values[to_number(kResultRegister)];
    bool is_reference = call_result_type(innermost()) == BasicType::kReference;
    result_ = is_reference ? as_reference(bits) : Value{bits};
  }

  Value capture(StoredValue stored, const SavedRegisters& registers) {
    auto in_slot = [&] { return *pointer_at<uint64_t>(slot_address(frame_.fp(), stored.payload)); };
    switch (stored.kind) {
      case Kind::kRegister:
        return {registers.values[stored.payload]};
      case Kind::kReferenceRegister:
        return as_reference(registers.values[stored.payload]);
      case Kind::kSlot:
        return {in_slot()};
      case Kind::kReferenceSlot:
        return as_reference(in_slot());
      case Kind::kNumber:
        return {stored.payload};
      case Kind::kRootSlot:
        return {.reference{pointer_at<Object*>(frame_.compiled().address(stored.payload))}};
      case Kind::kNothing:
      case Kind::kRemovedObject:
        return {};
    }
  }

  static uint64_t bits_of(Value value) { return value.bits | address_of(value.reference.get()); }

  Result<Handle<>> allocate(const SiteState::RemovedObject& removed) {
    Class& cls = *removed.cls;
    if (cls.is_array()) return Handle<>(BROMO_TRY(allocate_array(thread_, cls, removed.length)));
    if (bool is_from_value_of = removed.length != 0; is_from_value_of) {
      auto [offset, type, index] = removed.fields.front();
      auto content = static_cast<int64_t>(values_[index].bits);
      if (type != BasicType::kLong) content = static_cast<int32_t>(content);
      if (Object* box = find_cached_box(cls, content)) return thread_.handle(box);
    }
    return allocate_instance(thread_, cls);
  }

  Result<void> allocate_objects() {
    for (const SiteState::RemovedObject& removed : site_.objects) {
      objects_.push_back(BROMO_TRY(allocate(removed)));
    }
    for (size_t i = 0; i < values_.size(); i++) {
      StoredValue stored = site_.values[i];
      if (stored.kind == Kind::kRemovedObject) values_[i].reference = objects_[stored.payload];
    }
    return {};
  }

  void fill_objects() {
    for (size_t i = 0; i < objects_.size(); i++) {
      Object* object = objects_[i].get();
      for (auto [offset, type, index] : site_.objects[i].fields) {
        uint64_t bits = bits_of(values_[index]);
        if (type == BasicType::kReference) {
          store_field(object, offset, pointer_at<Object>(bits));
        } else {
          std::memcpy(&object->field<uint8_t>(offset), &bits, size_in_bytes(type));
        }
      }
    }
  }

  // The world must not stop while the lock stack is only partly restored. Cancelling one
  // reservation stops it, and another may be made meanwhile.
  void cancel_reservations() {
    while (cancel_a_reservation()) {
    }
  }

  bool cancel_a_reservation() {
    for (const Activation& activation : site_.activations) {
      for (uint32_t i = 0; i < activation.scope.lock_count; i++) {
        Handle<> object = values_[activation.first_lock() + i].reference;
        if (!object || !lock_reservation::excludes(thread_, *object->cls())) continue;
        lock_reservation::cancel(thread_, *object->cls());
        return true;
      }
    }
    return false;
  }

  // No other thread can hold a lock that was removed, so entering it does not block.
  void restore_locks() {
    // The instruction that took this one is about to run again.
    if (site_.header.kind == SiteKind::kLock)
      monitor::exit_down_to(thread_, thread_.lock_count - 1);
    uint32_t position = base_lock_count_;
    for (const Activation& activation : site_.activations) {
      for (uint32_t i = 0; i < activation.scope.lock_count; i++, position++) {
        Handle<> object = values_[activation.first_lock() + i].reference;
        if (!object) continue;
        monitor::enter(thread_, object);
        Address* end = thread_.locks + thread_.lock_count;
        std::rotate(thread_.locks + position, end - 1, end);
      }
    }
  }

  Resumption pop_frame() {
    monitor::exit_down_to(thread_, base_lock_count_);
    return {.sp = frame_.fp() + kReturnAddress,
            .fp = frame_.at<Address>(kCallerFp),
            .pc = stubs.unwind};
  }

  // The outermost frame keeps the compiled frame's link and return address.
  Resumption build_frames() {
    words_.clear();
    Address fp = frame_.fp();
    uint32_t lock_count = base_lock_count_;
    for (const Activation& activation : site_.activations) {
      push_frame(activation, lock_count);
      lock_count += activation.scope.lock_count;
      if (&activation == &site_.activations.back()) break;
      words_.push_back(after_call(activation.scope));
      words_.push_back(fp);
      fp = frame_.fp() - words_.size() * kSlotSize;
    }
    Address pc = resumption_point();
    if (thread_.has_pending_exception()) words_.push_back(std::exchange(pc, stubs.unwind));
    return {frame_.fp(), words_.data(), words_.size(), fp, pc, bits_of(result_)};
  }

  void push_frame(const Activation& activation, uint32_t lock_count_at_entry) {
    static_assert(kMethod == -8 && kLockCountAtEntry == -4 && kBytecodePointer == -16 &&
                  kCallArgumentSlots == -24 && kCallResultSlots == -20 && kFirstLocal == -32);
    const Scope& scope = activation.scope;
    BROMO_ASSERT(scope.local_count == scope.method->max_locals);
    prepare_to_interpret(*scope.method);
    words_.push_back(word_of(scope.method.bits(), lock_count_at_entry));
    words_.push_back(address_of(instruction_of(scope).bytes()));
    words_.push_back(word_of(0, scope.is_in_call ? slot_count(call_result_type(scope)) : 0));
    for (uint32_t i = 0; i < activation.slot_count(); i++) {
      words_.push_back(bits_of(values_[activation.first_value + i]));
    }
  }

  // A loop in quick code reaches its optimised code by way of an interpreter frame.
  Address resumption_point() const {
    const Scope& scope = innermost();
    if (scope.is_in_call) return after_call(scope);
    if (site_.header.kind == SiteKind::kCountDown && scope.operand_count == 0 &&
        !thread_.has_pending_exception()) {
      if (CompiledMethod* loop = find_code(*scope.method, scope.bci)) return loop->entry();
    }
    return stubs.resume_at_bytecode;
  }

  Thread& thread_;
  Frame frame_;
  SiteState site_;
  uint32_t base_lock_count_;   // The height of the lock stack when the frame was entered.
  std::vector<Value> values_;  // By SiteState::values.
  std::vector<Handle<>> objects_;
  Value result_;
  std::vector<uint64_t>& words_ = ResumptionBuffer::of_current_thread().words;
};

}  // namespace

void mark_for_deoptimization(const Frame& frame) {
  frame.at<Address>(kOriginalReturnAddress) = frame.pc();
  frame.return_address_slot() = stubs.deoptimize_on_return;
}

const Resumption& deoptimize(Thread& thread, const SavedRegisters& registers) {
  HandleScope handles(thread);
  Resumption& resumption = ResumptionBuffer::of_current_thread().resumption;
  resumption = Deoptimizer(thread, registers).run();
  return resumption;
}

}  // namespace bromo
