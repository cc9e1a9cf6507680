// Frames do not record their monitors: a thread has one stack of locks. Since locking is nested,
// the bytecode tells how many each frame holds, and they are dealt out from the outermost frame.
#include "service/held_monitors.h"

#include <algorithm>

#include "classfile/basic_blocks.h"
#include "threads/frame.h"
#include "threads/monitor.h"

namespace bromo {
namespace {

// How many `monitorenter` instructions are open when control reaches `bci`.
int nesting_at(const MethodShape& method, Bci bci) {
  // Compilers protect every synchronized block with a handler.
  if (method.handlers.empty()) return 0;
  const BytecodeBlocks blocks(method);
  std::vector<bool> is_reached(blocks.size());
  std::vector<std::pair<uint32_t, int>> pending;
  const auto reach = [&](uint32_t block, int nesting) {
    if (!is_reached[block]) pending.emplace_back(block, nesting);
    is_reached[block] = true;
  };
  reach(0, 0);
  while (!pending.empty()) {
    auto [index, nesting] = pending.back();
    pending.pop_back();
    const BytecodeBlock& block = blocks[index];
    for (const uint32_t handler : block.handlers) reach(blocks.index_of_handler(handler), nesting);
    for (const Instruction instruction : blocks.instructions(block)) {
      if (instruction.bci() == bci) return nesting;
      if (instruction.op() == Op::kMonitorenter) nesting++;
      if (instruction.op() == Op::kMonitorexit) nesting--;
    }
    for (const uint32_t successor : block.successors) reach(successor, nesting);
  }
  return 0;
}

// The depth of the frame behind each entry of the lock stack, outermost first.
std::vector<int32_t> locking_depths(const Thread& owner) {
  std::vector<int32_t> depths;
  int32_t visible_frames = 0;
  for (JavaFrames frames(owner); !frames.done(); frames.next()) {
    const Method& method = frames.method();
    const int32_t depth = is_hidden_frame(method) ? HeldMonitor::kNoFrame : visible_frames++;
    const int nesting = std::max(nesting_at(*method.shape, frames.bci()), 0);
    depths.insert(depths.end(), nesting + (method.flags.is_synchronized() ? 1 : 0), depth);
  }
  std::ranges::reverse(depths);
  return depths;
}

}  // namespace

std::vector<HeldMonitor> held_monitors(Thread& thread, const Thread& owner, size_t max_depth) {
  std::vector<HeldMonitor> monitors;
  const auto add = [&](Address lock_entry, int32_t depth) {
    Object* object = monitor::locked_object(lock_entry);
    const bool is_too_deep = depth >= 0 && static_cast<size_t>(depth) >= max_depth;
    if (object != owner.awaited_monitor && !is_too_deep) {
      monitors.push_back({thread.handle(object), depth});
    }
  };
  if (owner.lock_count > 0) {
    std::vector<int32_t> depths = locking_depths(owner);
    depths.resize(owner.lock_count, HeldMonitor::kNoFrame);
    for (uint32_t i = owner.lock_count; i-- > 0;) add(owner.locks[i], depths[i]);
  }
  for (const Address lock_entry : owner.jni_locks) {
    if ((lock_entry & monitor::kReentered) == 0) add(lock_entry, HeldMonitor::kNoFrame);
  }
  return monitors;
}

}  // namespace bromo
