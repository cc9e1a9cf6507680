#include "classfile/local_liveness.h"

#include <algorithm>

#include "base/options.h"

namespace bromo {

LocalLiveness::LocalLiveness(const ClassShape& shape, const MethodShape& method,
                             const BytecodeBlocks& blocks)
    : blocks_(blocks) {
  SlotSet none(method.max_locals);
  SlotSet always = none;
  if (shape.super_class == CpIndex{0} && method.name.view() == "<init>") always.add(0);

  std::optional<SlotTypeFlow> types;
  if (options().debuggable) types.emplace(shape, method, blocks);

  facts_.reserve(blocks.size());
  for (const BytecodeBlock& block : blocks) {
    auto first = static_cast<uint32_t>(accesses_.size());
    SlotSet live_out = none;
    if (types) {
      live_out = record_for_debugger(shape, method, block, types->before(block.start));
    } else {
      for (Instruction instruction : blocks.instructions(block)) record_accesses(instruction);
    }
    facts_.push_back({first, static_cast<uint32_t>(accesses_.size()), none, live_out, always});
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t block = blocks.size(); block-- > 0;) changed |= update(block);
  }
}

void LocalLiveness::record_accesses(Instruction instruction) {
  if (instruction.is_load() || instruction.op() == Op::kIinc) {
    accesses_.push_back({instruction.bci(), instruction.local(), true});
  } else if (instruction.is_store()) {
    for (int i = 0; i < instruction.info().stack.input_slots(); i++) {
      accesses_.push_back(
          {instruction.bci(), static_cast<uint16_t>(instruction.local() + i), false});
    }
  }
}

// A debugger may read any value until a store destroys it. Returns those that outlast the block.
SlotSet LocalLiveness::record_for_debugger(const ClassShape& shape, const MethodShape& method,
                                           const BytecodeBlock& block, SlotTypes locals) {
  for (Instruction instruction : blocks_.instructions(block)) {
    if (instruction.is_store()) {
      // The neighbours may be, or be overlapped by, a long or double.
      int last = std::min(instruction.local() + 1, method.max_locals - 1);
      for (int local = std::max(instruction.local() - 1, 0); local <= last; local++) {
        if (!locals.holds_value(local)) continue;
        accesses_.push_back({instruction.bci(), static_cast<uint16_t>(local), true});
      }
    }
    record_accesses(instruction);
    locals.execute(shape, instruction);
  }
  SlotSet remaining(method.max_locals);
  for (uint32_t local = 0; local < method.max_locals; local++) {
    remaining.assign(local, locals.holds_value(local));
  }
  return remaining;
}

bool LocalLiveness::update(uint32_t block) {
  BlockFacts& facts = facts_[block];
  for (uint32_t successor : blocks_[block].successors) facts.live_out.add_all(live_in(successor));
  for (uint32_t handler : blocks_[block].handlers) {
    facts.live_throughout.add_all(live_in(blocks_.index_of_handler(handler)));
  }
  return facts.live_in.add_all(live_before(blocks_[block].start));
}

SlotSet LocalLiveness::live_before(Bci bci) const {
  const BlockFacts& facts = facts_[blocks_.index_at(bci)];
  SlotSet live = facts.live_out;
  for (uint32_t i = facts.end_access; i > facts.first_access && accesses_[i - 1].bci >= bci; i--) {
    live.assign(accesses_[i - 1].local, accesses_[i - 1].is_read);
  }
  live.add_all(facts.live_throughout);
  return live;
}

}  // namespace bromo
