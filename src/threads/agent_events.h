// What the VM tells agents, and asks of them. service/jvmti is on the other side.
//
// Each function is called on the thread that the event is about, which is running. It may run any
// Java code and reach a safepoint, unless it says otherwise, and it keeps a pending exception.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "threads/thread.h"

namespace bromo {

class CompiledMethod;
class Loader;
struct Method;

// A class file as agents have changed it. Both parts are empty if none did.
struct TransformedFile {
  std::vector<uint8_t> bytes;
  // What a retransformation will start from, if that differs from `bytes`.
  std::vector<uint8_t> base;
};

enum class Allocator : uint8_t {
  kBytecode,  // Only those that miss the thread's buffer need be reported.
  kVm,        // For Java code, as in reflection or Object.clone.
};
enum class Resource : uint8_t { kMemory, kThreads };

class AgentEvents {
 public:
  virtual ~AgentEvents() = default;

  // Whether an agent sees the class files that are loaded before the modules start.
  virtual bool hooks_early_classes() = 0;

  virtual void main_thread_created(Thread& thread) = 0;
  virtual void modules_started(Thread& thread) = 0;
  virtual void vm_ending(Thread& thread) = 0;

  virtual void thread_started(Thread& thread) = 0;
  virtual void thread_ending(Thread& thread) = 0;

  // These are about the virtual thread that the thread carries. It is mounted when it starts.
  virtual void virtual_thread_started(Thread& thread) = 0;
  virtual void virtual_thread_ending(Thread& thread) = 0;
  virtual void mounted(Thread& thread) = 0;
  virtual void unmounting(Thread& thread) = 0;  // Reaches no safepoint.

  virtual TransformedFile transform(Thread& thread, Loader& loader, std::string_view name,
                                    Handle<> protection_domain, std::span<const uint8_t> bytes) = 0;
  virtual void class_loaded(Thread& thread, Class& cls, const TransformedFile* file) = 0;
  virtual void class_prepared(Thread& thread, Class& cls) = 0;

  virtual void monitor_contended(Thread& thread, Handle<> object) = 0;
  virtual void monitor_entered(Thread& thread, Handle<> object) = 0;
  virtual void monitor_waiting(Thread& thread, Handle<> object, int64_t millis) = 0;
  virtual void monitor_waited(Thread& thread, Handle<> object, bool timed_out) = 0;

  // `athrow`, as opposed to an exception that goes on from where it was.
  virtual void throwing(Thread& thread) = 0;
  // The pending exception has reached the thread's top frame.
  virtual void unwinding(Thread& thread) = 0;

  // Only on a traced thread (runtime/stepping.h), with the callee's arguments in the top frame.
  virtual void calling(Thread& thread, Method& method) = 0;
  // Returns the result again, since the object may have moved.
  virtual uint64_t native_returning(Thread& thread, uint64_t result) = 0;

  // Null if no agent's library has it.
  virtual void* find_native(const char* symbol) = 0;
  // What agents put before the names of the native methods that they wrap, innermost first.
  virtual std::vector<std::string> native_prefixes() = 0;
  // Returns the function to bind instead.
  virtual void* binding_native(Thread& thread, Method& method, void* function) = 0;

  virtual void code_installed(Thread& thread, const CompiledMethod& code) = 0;
  virtual void allocated(Thread& thread, Handle<> object, Allocator allocator) = 0;
  virtual void exhausted(Thread& thread, Resource resource, std::string_view message) = 0;

  // These run within a pause, and reach no safepoint.
  virtual void collection_started() = 0;
  virtual void collection_finished() = 0;
  virtual void code_freed(const CompiledMethod& code) = 0;
};

// Null until an agent asks for an environment, so that a VM without one pays only for that test.
inline constinit AgentEvents* agent_events = nullptr;

template <typename T>
Result<Handle<T>> report_allocation(Thread& thread, Allocator allocator, Result<Handle<T>> made) {
  if (agent_events != nullptr && made.ok())
    agent_events->allocated(thread, made.value(), allocator);
  return made;
}

}  // namespace bromo
