// Rebuilds frames from their frozen form, on a stack or in a copy of one. The reverse of packing.h.
#pragma once

#include <cstddef>
#include <cstdint>

#include "code/frame_tables.h"
#include "runtime/continuations/stack_chunk.h"
#include "threads/frame.h"
#include "threads/monitor.h"

namespace bromo {

struct Waiter;

// What lies below the innermost frame once it is rebuilt: a link to it, and perhaps its registers.
inline constexpr size_t kRoomBelowFrames = frame_layout::kCallerSp + sizeof(SavedRegisters);

struct FrozenTop {
  size_t stack_size = 0;  // Zero if the continuation is running, or has no frames.
  uint32_t lock_count = 0;
  uint32_t frames_to_thaw = 0;
  Suspension suspension = Suspension::kYield;
  Waiter* waiter = nullptr;
};

// Reads the start of a continuation's tail.
inline FrozenTop read_top(FrozenReader& reader) {
  auto record = reader.read_word<TopRecord>();
  if (record.is_top == 0) return {};
  auto suspension = static_cast<Suspension>(record.suspension);
  return {size_t{record.stack_slots} * frame_layout::kSlotSize, record.lock_count,
          record.frames_to_thaw, suspension,
          suspension == Suspension::kYield ? nullptr : reader.read_word<Waiter*>()};
}

// Goes on from there. The innermost frame will be the caller of `callee_fp`.
inline void unpack_locks_and_registers(FrozenReader& reader, const FrozenTop& top, Thread& thread,
                                       Address callee_fp) {
  for (uint32_t i = 0; i < top.lock_count; i++) {
    monitor::push_lock_entry(thread, reader.read_word() | address_of(reader.read_reference()));
  }
  if (top.suspension != Suspension::kCompiledLock) return;
  SavedRegisters& registers = SavedRegisters::below(callee_fp);
  reader.read_slots(registers.values, std::size(registers.values));
}

inline void link_frame(Address callee_fp, Address fp, Address return_address) {
  *pointer_at<Address>(callee_fp + frame_layout::kCallerFp) = fp;
  *pointer_at<Address>(callee_fp + frame_layout::kReturnAddress) = return_address;
}

// Rebuilds the next frame as the caller of `callee_fp`. The link to its own caller is left unset.
inline Frame unpack_frame(FrozenReader& reader, Address callee_fp, uint32_t carrier_lock_count) {
  auto record = reader.read_word<FrameRecord>();
  reader.read_reference();  // The keeper.
  auto* slots = pointer_at<uint64_t>(callee_fp + frame_layout::kCallerSp);
  reader.read_slots(slots, record.slot_count);
  link_frame(callee_fp, address_of(slots + record.slot_count), record.return_address);
  Frame frame = Frame::caller_of(callee_fp);
  if (frame.kind() != CodeKind::kCompiled) {
    frame.at<uint32_t>(frame_layout::kLockCountAtEntry) += carrier_lock_count;
  }
  return frame;
}

}  // namespace bromo
