#include "gc/snapshot.h"

#include <array>
#include <cstdlib>

#include "base/native_memory.h"
#include "base/options.h"
#include "gc/barrier.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/role_map.h"
#include "gc/tracing/marking.h"

namespace bromo {
namespace {

constexpr size_t kBufferLength = kSnapshotBufferSize / sizeof(CompressedRef);

void hand_over(Thread& thread, Address buffer) {
  std::array<Object*, kBufferLength> unmarked;
  size_t count = 0;
  for (Address entry = buffer; entry < thread.snapshot_top; entry += sizeof(CompressedRef)) {
    Object* object = decompress(*pointer_at<CompressedRef>(entry));
    if (!gc::is_young(object) && !gc::mark_map.is_marked(object)) unmarked[count++] = object;
  }
  thread.snapshot_top = buffer;
  gc::snapshot::marking->shade({unmarked.data(), count});
}

}  // namespace

bool has_snapshot_barrier() { return options().collector == Collector::kG1; }

void flush_snapshot_buffer(Thread& thread) {
  hand_over(thread, thread.snapshot_top - kSnapshotBufferSize);
}

namespace gc::snapshot {

void begin(const WorldStopped& pause, Marking& new_marking) {
  marking = &new_marking;
  for (Thread* thread : pause.threads()) attach(*thread);
}

void end(const WorldStopped& pause) {
  for (Thread* thread : pause.threads()) detach(*thread);
  marking = nullptr;
}

void log(Object* object) {
  if (object == nullptr) return;
  Thread& thread = *Thread::current();
  *pointer_at<CompressedRef>(thread.snapshot_top) = compress(object);
  thread.snapshot_top += sizeof(CompressedRef);
  if (thread.snapshot_top % kSnapshotBufferSize == 0) flush_snapshot_buffer(thread);
}

void flush(Thread& thread) {
  if (marking != nullptr) hand_over(thread, align_down(thread.snapshot_top, kSnapshotBufferSize));
}

void attach(Thread& thread) {
  if (marking == nullptr) return;
  thread.snapshot_top = address_of(std::aligned_alloc(kSnapshotBufferSize, kSnapshotBufferSize));
  if (thread.snapshot_top == 0) exit_for_native_memory();
}

void detach(Thread& thread) {
  flush(thread);
  std::free(pointer_at<void>(std::exchange(thread.snapshot_top, 0)));
}

}  // namespace gc::snapshot
}  // namespace bromo
