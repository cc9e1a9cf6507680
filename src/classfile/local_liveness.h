// Which local variables some path still reads, by backward dataflow over a method's blocks.
//
// A long or double is live in its first slot only. Whatever a handler reads is live throughout the
// handler's range. Local 0 of `Object.<init>` is always live, since the VM reads it on return to
// register the object for finalisation. With Options::debuggable, so is every local that holds a
// value, whatever the class file says of variables: a redefinition may yet bring their names.
#pragma once

#include <cstdint>
#include <vector>

#include "classfile/basic_blocks.h"
#include "classfile/shape.h"
#include "classfile/slot_set.h"
#include "classfile/slot_types.h"

namespace bromo {

class LocalLiveness {
 public:
  // `blocks` must outlive this.
  LocalLiveness(const ClassShape& shape, const MethodShape& method, const BytecodeBlocks& blocks);

  const SlotSet& live_in(uint32_t block) const { return facts_[block].live_in; }
  // Just before the instruction at `bci` runs. Costs a step per later access in its block.
  SlotSet live_before(Bci bci) const;

 private:
  struct Access {
    Bci bci;
    uint16_t local;
    bool is_read;
  };
  struct BlockFacts {
    uint32_t first_access, end_access;
    SlotSet live_in, live_out;
    SlotSet live_throughout;
  };

  void record_accesses(Instruction instruction);
  SlotSet record_for_debugger(const ClassShape& shape, const MethodShape& method,
                              const BytecodeBlock& block, SlotTypes locals);
  bool update(uint32_t block);

  const BytecodeBlocks& blocks_;
  std::vector<Access> accesses_;
  std::vector<BlockFacts> facts_;
};

}  // namespace bromo
