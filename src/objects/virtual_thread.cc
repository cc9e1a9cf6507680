#include "objects/virtual_thread.h"

#include <array>
#include <atomic>
#include <ranges>

#include "objects/jdk_members.h"

namespace bromo {

namespace virtual_thread {
namespace {

constexpr std::string_view kVirtualThread = "java/lang/VirtualThread";
constinit BootClass virtual_thread_class{kVirtualThread};
constinit JavaField<> continuation_field{kVirtualThread, "cont"};
constinit JavaField<> carrier_field{kVirtualThread, "carrierThread"};
constinit JavaField<> next_field{kVirtualThread, "next"};
constinit JavaField<int32_t> state_field{kVirtualThread, "state"};
constinit JavaField<int64_t> timeout_field{kVirtualThread, "timeout"};
constinit JavaField<bool> notified_field{kVirtualThread, "notified"};
constinit JavaField<bool> is_listed_field{kVirtualThread, "onWaitingList"};

// By State.
constexpr std::array<std::string_view, 11> kStateNames{
    "NEW",     "RUNNING", "PARKED",        "TIMED_PARKED", "BLOCKING",  "BLOCKED",
    "WAITING", "WAIT",    "TIMED_WAITING", "TIMED_WAIT",   "TERMINATED"};
constexpr int32_t kNoSuchState = -1;
constexpr int32_t kIsBeingWalked = 1 << 8;  // VirtualThread.SUSPENDED.

int32_t number_of(State state, const Object* virtual_thread) {
  static const auto kNumbers = [&] {
    const Class& cls = *virtual_thread->cls();
    std::array<int32_t, kStateNames.size()> numbers{};
    for (size_t i = 0; i < numbers.size(); i++) {
      const Field* field = cls.find_field(kStateNames[i]);
      numbers[i] = field != nullptr ? cls.mirror()->field<int32_t>(field->offset) : kNoSuchState;
    }
    return numbers;
  }();
  return kNumbers[to_number(state)];
}

template <typename T>
std::atomic_ref<T> as_volatile(JavaField<T>& field, Object* object) {
  return std::atomic_ref(object->field<T>(field.offset_in(*object->cls())));
}

}  // namespace

bool is_virtual(const Object* thread_object) {
  return virtual_thread_class.is(*thread_object->cls());
}

Object* continuation(Object* virtual_thread) { return continuation_field.get(virtual_thread); }
Object* carrier(Object* virtual_thread) { return carrier_field.get(virtual_thread); }

bool is_in(Object* virtual_thread, State state) {
  return (as_volatile(state_field, virtual_thread) & ~kIsBeingWalked) ==
         number_of(state, virtual_thread);
}

void set_state(Object* virtual_thread, State state) {
  as_volatile(state_field, virtual_thread) = number_of(state, virtual_thread);
}

ThreadStatus status(Object* virtual_thread) {
  constexpr std::pair<State, ThreadStatus> kStatuses[] = {
      {State::kNew, ThreadStatus::kNew},
      {State::kParked, ThreadStatus::kParked},
      {State::kTimedParked, ThreadStatus::kTimedParked},
      {State::kBlocking, ThreadStatus::kBlocked},
      {State::kBlocked, ThreadStatus::kBlocked},
      {State::kWait, ThreadStatus::kWaiting},
      {State::kTimedWait, ThreadStatus::kTimedWaiting},
      {State::kTerminated, ThreadStatus::kTerminated},
  };
  for (auto [state, thread_status] : kStatuses) {
    if (is_in(virtual_thread, state)) return thread_status;
  }
  return ThreadStatus::kRunnable;
}

void begin_wait(Object* virtual_thread, int64_t millis) {
  as_volatile(notified_field, virtual_thread) = false;
  timeout_field.set(virtual_thread, millis);
}

// In any other state, the library looks at `notified` before it leaves the thread alone.
void note_notified(Object* virtual_thread) {
  as_volatile(notified_field, virtual_thread) = true;
  for (State waiting : {State::kWait, State::kTimedWait}) {
    int32_t expected = number_of(waiting, virtual_thread);
    as_volatile(state_field, virtual_thread)
        .compare_exchange_strong(expected, number_of(State::kBlocked, virtual_thread));
  }
}

Object* link_for_unblocking(std::span<const Handle<>> virtual_threads) {
  Object* first = nullptr;
  for (Handle<> each : std::views::reverse(virtual_threads)) {
    if (as_volatile(is_listed_field, each.get()).exchange(true)) continue;
    next_field.set(each.get(), std::exchange(first, each.get()));
  }
  return first;
}

}  // namespace virtual_thread

namespace continuation {
namespace {

constexpr std::string_view kContinuation = "jdk/internal/vm/Continuation";
constinit JavaField<> scope_field{kContinuation, "scope"};
constinit JavaField<> parent_field{kContinuation, "parent"};
constinit JavaField<> child_field{kContinuation, "child"};

}  // namespace

Object* scope(Object* continuation) { return scope_field.get(continuation); }
Object* parent(Object* continuation) { return parent_field.get(continuation); }

Object* innermost(Object* continuation) {
  while (Object* child = child_field.get(continuation)) continuation = child;
  return continuation;
}

}  // namespace continuation
}  // namespace bromo
