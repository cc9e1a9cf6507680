// OutOfMemoryError and StackOverflowError, which must be raised when nothing else can be.
// Each is a new object with a stack trace if there is room for one, and otherwise a shared spare.
#include "objects/exhaustion.h"

#include <array>

#include "objects/backtrace.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {

void (*on_exhaustion)(Thread& thread, std::string_view message);

namespace {

// By Exhausted.
constexpr std::array<std::string_view, 4> kMessages = {"Java heap space", "Metaspace",
                                                       "Requested array size exceeds VM limit",
                                                       "GC overhead limit exceeded"};
// Freed when the heap first runs out, so that this error at least can say where.
constexpr int32_t kBallastSize = 32 * kKB;

std::array<Handle<>, kMessages.size()> spare_out_of_memory;
Handle<> spare_stack_overflow;
Handle<> ballast;

thread_local bool is_raising = false;

Result<Handle<>> make_spare(Thread& thread, ThrowableClass type, Handle<> message) {
  Class& cls = *BROMO_TRY(BootClass(type.name).initialize(thread));
  return Handle<>(global_roots().add(BROMO_TRY(allocate_throwable(thread, cls, message)).get()));
}

Thrown raise_like(Thread& thread, Handle<> spare) {
  if (is_raising) return thread.rethrow(spare);
  HandleScope scope(thread);
  is_raising = true;
  thread.pending_exception = nullptr;
  Handle<> message = thread.handle(detail_message(spare.get()));
  Result<Handle<>> error = allocate_throwable(thread, *spare->cls(), message);
  if (error.ok()) fill_in_backtrace(thread, error.value());
  is_raising = false;
  return thread.rethrow(error.ok() ? error.value() : spare);
}

}  // namespace

Result<void> preallocate_errors(Thread& thread) {
  HandleScope scope(thread);
  Handle<> bytes = BROMO_TRY(allocate_primitive_array(thread, BasicType::kByte, kBallastSize));
  ballast = Handle<>(global_roots().add(bytes.get()));
  for (size_t i = 0; i < kMessages.size(); i++) {
    Handle<> message = BROMO_TRY(new_string(thread, kMessages[i]));
    spare_out_of_memory[i] = BROMO_TRY(make_spare(thread, Throwable::kOutOfMemoryError, message));
  }
  spare_stack_overflow = BROMO_TRY(make_spare(thread, Throwable::kStackOverflowError, nullptr));
  return {};
}

bool are_errors_preallocated() { return spare_stack_overflow.slot() != nullptr; }

Thrown raise_out_of_memory(Thread& thread, Exhausted what) {
  if (!are_errors_preallocated()) {
    exit_during_start(fmt::format("java.lang.OutOfMemoryError: {}", kMessages[to_number(what)]));
  }
  if (!is_raising) on_exhaustion(thread, kMessages[to_number(what)]);
  if (what == Exhausted::kHeap) *ballast.slot() = nullptr;
  return raise_like(thread, spare_out_of_memory[to_number(what)]);
}

std::optional<Exhausted> exhaustion_behind(Object* throwable) {
  for (size_t i = 0; i < spare_out_of_memory.size(); i++) {
    Object* spare = spare_out_of_memory[i].get();
    if (throwable->cls() == spare->cls() && detail_message(throwable) == detail_message(spare)) {
      return static_cast<Exhausted>(i);
    }
  }
  return std::nullopt;
}

Thrown raise_stack_overflow(Thread& thread) {
  if (!are_errors_preallocated()) exit_during_start("java.lang.StackOverflowError");
  return raise_like(thread, spare_stack_overflow);
}

}  // namespace bromo
