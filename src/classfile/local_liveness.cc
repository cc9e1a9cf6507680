#include "classfile/local_liveness.h"

#include "base/options.h"
#include "classfile/descriptor.h"

namespace bromo {
namespace {

// These have a value of one type throughout, even where the class file names no variables.
SlotSet unassigned_arguments(const MethodShape& method) {
  SlotSet slots(method.max_locals);
  uint32_t slot = 0;
  if (!method.flags.is_static()) slots.add(slot++);
  for (Parameters parameters(method.descriptor.view()); parameters.has_next();) {
    slots.add(slot);
    slot += slot_count(basic_type_of(parameters.next()[0]));
  }
  for (Instruction each : Instructions(method.code.span())) {
    for (int i = 0; each.is_store() && i < each.info().stack.input_slots(); i++)
      slots.assign(each.local() + i, false);
  }
  return slots;
}

}  // namespace

LocalLiveness::LocalLiveness(const ClassShape& shape, const MethodShape& method,
                             const BytecodeBlocks& blocks)
    : blocks_(blocks) {
  SlotSet none(method.max_locals);
  SlotSet always = options().debuggable ? unassigned_arguments(method) : none;
  std::vector<LocalVariable> variables;
  if (options().debuggable) variables = local_variables(shape, method);
  if (shape.super_class == CpIndex{0} && method.name.view() == "<init>") always.add(0);

  facts_.reserve(blocks.size());
  for (const BytecodeBlock& block : blocks) {
    auto first = static_cast<uint32_t>(accesses_.size());
    for (Instruction instruction : blocks.instructions(block)) {
      record_debugger_reads(instruction.bci(), variables, method);
      record_accesses(instruction);
    }
    facts_.push_back({first, static_cast<uint32_t>(accesses_.size()), none, none, always});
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

void LocalLiveness::record_debugger_reads(Bci bci, std::span<const LocalVariable> variables,
                                          const MethodShape& method) {
  for (const LocalVariable& variable : variables) {
    bool is_in_scope = method.original_offset(bci) - variable.original_offset < variable.length;
    if (is_in_scope && variable.slot < method.max_locals)
      accesses_.push_back({bci, variable.slot, true});
  }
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
