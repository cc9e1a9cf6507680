// The link between a Thread and its java.lang.Thread.
#pragma once

#include <cstdint>
#include <string>

#include "threads/thread.h"

namespace bromo::java_thread {

// Null before the thread starts and after it ends. Outside a pause it may end at any moment, and
// then the result is good only for waking it: see Thread::operator new.
Thread* thread_of(Object* thread_object);
void set_thread(Object* thread_object, Thread* thread);

std::string name(Object* thread_object);
int64_t id(Object* thread_object);
bool is_daemon(Object* thread_object);
int32_t priority(Object* thread_object);
Object* group(Object* thread_object);  // Null once the thread has ended.
int64_t stack_size(Object* thread_object);
void set_daemon(Object* thread_object, bool value);
void set_priority(Object* thread_object, int32_t value);

Object* park_blocker(Object* thread_object);

ThreadStatus status(Object* thread_object);
void set_status(Object* thread_object, ThreadStatus status);

bool is_interrupted(Object* thread_object);
void set_interrupted(Object* thread_object);
void clear_interrupted(Object* thread_object);

}  // namespace bromo::java_thread
