// Decides where calls to a method go: on its first call, and when the interpreter finds it hot.
#pragma once

#include <cstdint>

#include "model/method.h"
#include "runtime/builtin.h"
#include "runtime/library_routine.h"
#include "threads/thread.h"

namespace bromo {

// What Method::budget loses at a call, and at a backward branch.
inline constexpr int32_t kCallCost = 16;
inline constexpr int32_t kLoopCost = 1;

// The policy that moves methods between tiers. Without one, everything is interpreted. Each
// function runs on the Java thread, may reach a safepoint, throws nothing, and leaves `budget`
// positive.
class Tiering {
 public:
  virtual ~Tiering() = default;

  // Method::entry is the interpreter when these are called. If they change it, this very call
  // goes to the new entry.
  virtual void on_first_call(Thread& thread, Method& method) = 0;
  virtual void on_hot_call(Thread& thread, Method& method) = 0;

  // The interpreter is at the target of a backward branch, with an empty operand stack. Returns 0,
  // or code to jump to with rbp still the interpreter frame, which that code takes over.
  virtual Address on_hot_loop(Thread& thread, Method& method, Bci target) = 0;

  // Waits for the compilations that have been asked for.
  virtual void finish_compiling(Thread& thread) = 0;
};

// What the layers above supply. `vm` sets it before any Java code runs.
struct EntryServices {
  Tiering* tiering;
  // Null if the method has none.
  BuiltinFunction (*find_builtin)(const Method& method);
  // The JNI function of a native method. Throws UnsatisfiedLinkError.
  Result<void*> (*find_jni_function)(Thread& thread, Method& method);
  // Code that calls Method::native_function by the JNI convention, or 0 if the code heap is full.
  Address (*jni_wrapper_for)(const Method& method);
  Address (*builtin_stub_for)(const Method& method, BuiltinFunction function);  // Likewise.
  Address (*linker_stub_for)(const Method& linker);
  Address (*continuation_stub_for)(const Method& method);  // Of enterSpecial or doYield.
  LibraryRoutine (*find_library_routine)(const Method& method);
  Address (*routine_stub_for)(const Method& method, const LibraryRoutine& routine,
                              Address fallback);
};
extern EntryServices entry_services;

// What Stubs::prepare_entry calls. Returns where this call goes.
Address prepare_entry(Thread& thread, Method* method);
// The interpreter needs this before it runs a frame of the method. Its class must be linked.
void prepare_to_interpret(Method& method);

// Passes every later call of a redefined method on to `body`. The world must be stopped, and the
// code that has the old body in it must be invalidated before it goes on. See model/versions.h.
void replace_body(Method& body);

// RegisterNatives; null unregisters. A method that has a builtin keeps it.
void bind_jni_function(Method& method, void* function);

}  // namespace bromo
