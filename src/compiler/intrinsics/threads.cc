// Intrinsics for the current thread, and for what the library does around each switch of virtual
// threads. All of that state is in ThreadLocals.
#include "base/jdk_release.h"
#include "compiler/intrinsics/intrinsics.h"
#include "compiler/simplify/metadata.h"
#include "threads/thread.h"

namespace bromo::ir {
namespace {

Place thread_local_at(IntrinsicCall& call, size_t offset, BasicType type) {
  uint8_t flags = type == BasicType::kReference ? Access::kUncompressed : 0;
  return {{static_cast<int32_t>(offset), type, 0, Access::Kind::kRaw, flags}, call.thread()};
}

// As if it were a field, so that its value is reused until the next call or store.
Place current_thread_object(IntrinsicCall& call) {
  constexpr size_t kOffset = offsetof(ThreadLocals, current_thread_object);
  Place place = thread_local_at(call, kOffset, BasicType::kReference);
  place.access.kind = Access::Kind::kField;
  return place;
}

// A frame may go on on another carrier after any call, so with virtual threads this is read anew.
bool load_thread_object(IntrinsicCall& call, Place place) {
  if (!jdk_release().has_virtual_threads) place.access.flags |= Access::kImmutable;
  return call.give(load(call.emit, place, {call.method.holder, false, true}));
}

bool current_thread(IntrinsicCall& call) {
  return load_thread_object(call, current_thread_object(call));
}

bool current_carrier_thread(IntrinsicCall& call) {
  return load_thread_object(
      call, thread_local_at(call, offsetof(ThreadLocals, thread_object), BasicType::kReference));
}

bool set_current_thread(IntrinsicCall& call) {
  store(call.emit, current_thread_object(call), call.argument(1));
  return true;
}

Place scoped_value_cache(IntrinsicCall& call) {
  return thread_local_at(call, offsetof(ThreadLocals, scoped_value_cache), BasicType::kReference);
}

bool get_scoped_value_cache(IntrinsicCall& call) {
  return call.give(load(call.emit, scoped_value_cache(call)));
}

bool set_scoped_value_cache(IntrinsicCall& call) {
  store(call.emit, scoped_value_cache(call), call.argument(0));
  return true;
}

template <int kChange>
bool change_pin_count(IntrinsicCall& call) {
  Place place = thread_local_at(call, offsetof(ThreadLocals, pin_count), BasicType::kLong);
  Node* count = load(call.emit, place);
  if (kChange < 0) call.require({Condition::kNotEqual, count, call.graph().long_constant(0)});
  store(call.emit, place, call.emit.binary(Opcode::kAdd, count, kChange));
  return true;
}

// Stores to a volatile field of the receiver, in order but without the fence that would follow.
bool release_to_field(IntrinsicCall& call, std::string_view name) {
  Field* field = call.method.holder->find_field(name);
  if (field == nullptr) return false;
  store(call.emit, Place::of_field(call.argument(0), *field), call.argument(1));
  return true;
}

// The field is a lock that is taken by compare-and-set and that no thread waits for.
bool set_mounted(IntrinsicCall& call) { return release_to_field(call, "mounted"); }

// A thread that unmounts clears the field under `interruptLock`, which orders it with interrupts.
// One that mounts has no lock, and needs the fence.
bool set_carrier_thread(IntrinsicCall& call) {
  return call.argument(1) == call.graph().null() && release_to_field(call, "carrierThread");
}

// The loop around it must read memory anew.
bool spin_wait(IntrinsicCall& call) {
  fence(call.emit, Opcode::kOrder);
  return true;
}

// Agents are told by the code that moves the frames.
bool nothing(IntrinsicCall& call) { return true; }

constexpr IntrinsicMethod kThread[] = {
    {"currentThread", "", current_thread},
    {"currentCarrierThread", "", current_carrier_thread},
    {"setCurrentThread", "", set_current_thread},
    {"scopedValueCache", "", get_scoped_value_cache},
    {"setScopedValueCache", "", set_scoped_value_cache},
    {"onSpinWait", "", spin_wait},
};
constexpr IntrinsicMethod kVirtualThread[] = {
    {"setCarrierThread", "(Ljava/lang/Thread;)V", set_carrier_thread},
    {"notifyJvmtiMount", "", nothing},
    {"notifyJvmtiUnmount", "", nothing},
    {"notifyJvmtiHideFrames", "", nothing},
    {"notifyJvmtiDisableSuspend", "", nothing},
};
constexpr IntrinsicMethod kContinuation[] = {
    {"setMounted", "(Z)V", set_mounted},
    {"pin", "", change_pin_count<1>},
    {"unpin", "", change_pin_count<-1>},
};

constexpr IntrinsicClass kClasses[] = {
    {"java/lang/Thread", kThread},
    {"java/lang/VirtualThread", kVirtualThread},
    {"jdk/internal/vm/Continuation", kContinuation},
};

}  // namespace

std::span<const IntrinsicClass> thread_intrinsics() { return kClasses; }

}  // namespace bromo::ir
