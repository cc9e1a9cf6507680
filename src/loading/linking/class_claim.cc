#include "loading/linking/class_claim.h"

#include "arch/frame_layout.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

// Claims are brief to make and rarely contended, so all classes share these.
std::mutex mutex;
std::condition_variable released;

}  // namespace

bool claim_class(Thread& thread, Class& cls, ClassState from, ClassState during) {
  std::unique_lock lock = lock_safely(thread, mutex);
  while (cls.state == during && cls.initializing_thread != nullptr) {
    if (cls.initializing_thread == &thread) return false;
    wait_safely(thread, released, lock);
  }
  if (cls.state != from) return false;
  cls.initializing_thread = &thread;
  cls.state = during;
  return true;
}

void release_class(Thread& thread, Class& cls, ClassState state) {
  std::unique_lock lock = lock_safely(thread, mutex);
  cls.state = state;
  cls.initializing_thread = nullptr;
  released.notify_all();
}

}  // namespace bromo
