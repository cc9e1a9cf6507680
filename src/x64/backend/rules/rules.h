// The rules of instruction selection, by family. See x64/backend/selector.h.
#pragma once

#include "x64/backend/selector.h"
#include "x64/macro_assembler.h"

namespace bromo::rules {

void select(Selector& select, const ir::Node& node);

void select_integer(Selector& select, const ir::Node& node);
void select_floating(Selector& select, const ir::Node& node);
void select_conversion(Selector& select, const ir::Node& node);
void select_test(Selector& select, const ir::Node& node);
void select_type_test(Selector& select, const ir::Node& node);
void select_switch(Selector& select, const ir::Node& node);
void select_access(Selector& select, const ir::Node& node);
void select_vm_operation(Selector& select, const ir::Node& node);
void select_linkage(Selector& select, const ir::Node& node);

// For the block that follows the return of a call with an exception edge.
void select_call_result(Selector& select, const ir::Node& call);
// Computes the node by calling the C function that `emit` passes to `emit_leaf_call`.
void select_leaf_call(Selector& select, const ir::Node& node, EmitFunction emit);
void emit_leaf_call(CodeWriter& out, const ir::Node& node, Address function);

inline void emit_nothing(CodeWriter& /*out*/, const ir::Node& /*node*/) {}

inline bool is_double(const ir::Node& node) { return node.type == ir::Type::kDouble; }
// Copies the node's input to the register of its result, and returns that. A scalar instruction
// keeps the rest of its destination, so elsewhere it would wait for whatever wrote there last.
Xmm in_place(CodeWriter& out, const ir::Node& node);

// Of a kSelect.
bool is_blend(const ir::Node& choice);
void select_blend(Selector& select, const ir::Node& choice);

}  // namespace bromo::rules
