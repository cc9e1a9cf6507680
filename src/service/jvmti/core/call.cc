#include "service/jvmti/core/call.h"

#include <cstdlib>

#include "classfile/attributes.h"
#include "jdk/jni/local_references.h"
#include "objects/jdk_members.h"

namespace bromo::jvmti {
namespace {

constinit BootClass thread_class{"java/lang/Thread"};

}  // namespace

void* allocate_bytes(size_t size) {
  void* memory = std::calloc(std::max<size_t>(size, 1), 1);
  if (memory == nullptr) fatal("Out of native memory for an agent");
  return memory;
}

char* copy_text(std::string_view text) {
  char* copy = allocate<char>(text.size() + 1);
  std::ranges::copy(text, copy);
  return copy;
}

void give_generic_signature(char** result, const ClassShape* shape, Attributes table) {
  if (result == nullptr) return;
  const auto signature = shape == nullptr ? std::nullopt : generic_signature(*shape, table);
  *result = signature ? copy_text(*signature) : nullptr;
}

Call::Call(Environment& environment, Thread& caller) : env(environment), thread(caller) {
  thread.become_running();
  wait_while_suspended(thread);
  handle_top_ = thread.handle_top;
  earlier_exception_ = thread.take_exception();
}

// The handles are freed first, so that only the results stay in the agent's frame.
Call::~Call() {
  thread.pending_exception = earlier_exception_.get();
  std::vector<Object*> objects;
  objects.reserve(results_.size());
  for (const Output& output : results_) objects.push_back(output.object.get());
  thread.handle_top = handle_top_;
  for (size_t i = 0; i < objects.size(); i++) {
    *results_[i].place = new_local_reference(thread, objects[i]);
  }
  thread.become_safe();
}

jvmtiError Call::inspect(ThreadArgument target, FunctionRef<jvmtiError(Thread&)> inspect) {
  if (target.get() == subject_of(thread).get()) return inspect(thread);
  return change(target, [&](const WorldStopped&, Thread& stopped) { return inspect(stopped); });
}

jvmtiError Call::change(ThreadArgument target,
                        FunctionRef<jvmtiError(const WorldStopped&, Thread&)> change) {
  const WorldStopped pause(thread);
  return with_subject(pause, target, [&](Thread& stopped) { return change(pause, stopped); });
}

bool is_class_object(Handle<> object) {
  return !object.is_null() && object->cls()->kind == ObjectKind::kMirror;
}

bool is_thread_object(Handle<> object) {
  return !object.is_null() && thread_class.is_superclass_of(*object->cls());
}

jvmtiError check_call(const Environment& env, uint64_t capability, bool needs_thread) {
  if (env.is_disposed) return JVMTI_ERROR_INVALID_ENVIRONMENT;
  if (needs_thread) {
    const jvmtiPhase now = phase_of(env);
    if (now != JVMTI_PHASE_START && now != JVMTI_PHASE_LIVE) return JVMTI_ERROR_WRONG_PHASE;
    if (Thread::current() == nullptr) return JVMTI_ERROR_UNATTACHED_THREAD;
  }
  return env.has(capability) ? kOk : JVMTI_ERROR_MUST_POSSESS_CAPABILITY;
}

}  // namespace bromo::jvmti
