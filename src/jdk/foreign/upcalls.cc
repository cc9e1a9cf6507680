// Calls from C to Java. The target is a method handle that takes and returns only primitives, and
// that ends the process rather than throw.
#include <pthread.h>

#include <algorithm>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "code/code_heap.h"
#include "jdk/foreign/call_description.h"
#include "jdk/jni/functions.h"
#include "jdk/jni/vm_entry.h"
#include "jdk/natives/builtins.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "runtime/linker_methods.h"
#include "x64/stubs/foreign_stubs.h"

namespace bromo {
namespace {

constexpr std::string_view kCallRegisters = "jdk/internal/foreign/abi/UpcallLinker$CallRegs";
constinit JavaField<Array*> argument_places{kCallRegisters, "argRegs"};
constinit JavaField<Array*> result_places{kCallRegisters, "retRegs"};
constinit JavaField<> handle_type{"java/lang/invoke/MethodHandle", "type"};

struct Upcall {
  Object** target;  // A global root.
  ForeignCall call;
};

// By the addresses of their stubs.
struct UpcallTable {
  std::mutex mutex;
  std::unordered_map<Address, std::unique_ptr<Upcall>> upcalls;
};

// Never destroyed, since threads may make upcalls while the process exits.
UpcallTable& upcall_table() {
  static auto* table = new UpcallTable;
  return *table;
}

// As a daemon, until the OS thread ends.
[[gnu::noinline]] Thread& attach_current_thread() {
  static const pthread_key_t kDetachAtExit = [] {
    pthread_key_t key{};
    BROMO_CHECK(pthread_key_create(&key, [](void*) { java_vm()->DetachCurrentThread(); }) == 0);
    return key;
  }();
  void* env = nullptr;
  if (java_vm()->AttachCurrentThreadAsDaemon(&env, nullptr) != JNI_OK) {
    fatal("cannot attach a thread for an upcall");
  }
  pthread_setspecific(kDetachAtExit, env);
  return *Thread::current();
}

// A copy of the places of an upcall's results, since its target may free it.
class Results {
 public:
  explicit Results(const ForeignCall& call) : count_(call.results.size()) {
    for (size_t i = 0; i < count_; i++) places_[i] = call.results[i];
  }

  Address buffer() { return address_of(buffer_); }

  void hand_over(uint64_t returned, ForeignRegisters& registers) {
    if (count_ == 1) buffer_[0] = returned;
    size_t offset = 0;
    for (ForeignPlace place : std::span(places_, count_)) {
      registers.at(place) = buffer_[offset / sizeof(uint64_t)];
      offset += place.buffer_size();
    }
  }

 private:
  size_t count_;
  ForeignPlace places_[ForeignCall::kMaxResults];
  uint64_t buffer_[2 * ForeignCall::kMaxResults];
};

uint64_t invoke_target(Thread& thread, const Upcall& upcall, ForeignRegisters& registers,
                       Address return_buffer) {
  uint64_t slots[JavaArguments::kMaxSlots];
  slots[0] = address_of(*upcall.target);
  for (const ForeignArgument& argument : upcall.call.arguments) {
    bool is_buffer = argument.place.kind == ForeignPlace::Kind::kReturnBuffer;
    slots[1 + argument.slot] = is_buffer ? return_buffer : registers.at(argument.place);
  }
  Result<uint64_t> result = call_java(thread, *entry_of_method_handle(*upcall.target),
                                      std::span(slots, 1 + upcall.call.argument_slots));
  if (!result.ok()) {
    fatal("an upcall cannot throw to its C caller: {}",
          describe_throwable(thread.pending_exception));
  }
  return result.value();
}

void run_upcall(const void* context, ForeignRegisters& registers) {
  const auto& upcall = *static_cast<const Upcall*>(context);
  Thread* current = Thread::current();
  Thread& thread = current != nullptr ? *current : attach_current_thread();
  if (thread.state.load(std::memory_order_relaxed) != ThreadState::kSafe) {
    fatal("a function that was linked as critical made an upcall");
  }
  VmEntry vm(env_of(thread));
  Results results(upcall.call);
  results.hand_over(invoke_target(thread, upcall, registers, results.buffer()), registers);
}

int64_t make_stub(Thread& thread, Handle<> target, Handle<> abi, Handle<> places,
                  bool needs_return_buffer, int64_t return_buffer_size) {
  auto upcall = std::make_unique<Upcall>();
  upcall->call = read_foreign_call(handle_type.get(target), argument_places.get(places),
                                   result_places.get(places));
  Address stub = generate_upcall_stub(run_upcall, upcall.get());
  if (stub == 0) return 0;
  upcall->target = global_roots().add(target.get());
  UpcallTable& table = upcall_table();
  std::lock_guard lock(table.mutex);
  table.upcalls.emplace(stub, std::move(upcall));
  return static_cast<int64_t>(stub);
}

bool free_stub(Thread& thread, int64_t stub) {
  UpcallTable& table = upcall_table();
  std::lock_guard lock(table.mutex);
  auto entry = table.upcalls.extract(stub);
  if (entry.empty()) return false;
  global_roots().remove(entry.mapped()->target);
  code_heap::free(stub);
  return true;
}

constexpr Builtin kBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<make_stub>("makeUpcallStub",
                       "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;"
                       "Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J"),
    builtin<free_stub>("freeUpcallStub0", "(J)Z"),
};

}  // namespace

Builtins upcall_builtins() { return kBuiltins; }

}  // namespace bromo
