// Operations on objects that bytecode and intrinsics share. They check nothing.
#pragma once

#include <initializer_list>

#include "compiler/simplify/emitter.h"
#include "model/class.h"

namespace bromo::ir {

// What an access touches, and the inputs of its address.
struct Place {
  static Place of_field(Node* object, Field& field);
  static Place of_element(Node* array, BasicType type, Node* index);

  Access access;
  Node* base;
  Node* index = nullptr;
  Field* field = nullptr;
};

// A load, store or atomic operation that is not added yet. `operands` precede the address.
Node* new_access(Graph& graph, Opcode opcode, Type type, const Place& place,
                 std::initializer_list<Node*> operands = {});
Node* load(Emitter& emit, const Place& place, ReferenceInfo info = {});
void store(Emitter& emit, const Place& place, Node* value);
// For kFence and kOrder.
void fence(Emitter& emit, Opcode opcode);

Node* array_length(Emitter& emit, Node* array);
Node* new_instance(Emitter& emit, Class& cls, FrameState* state);
Node* new_array(Emitter& emit, Node* cls, BasicType element, Node* length, FrameState* state);

Node* call_leaf(Emitter& emit, Helper helper, Type type, std::initializer_list<Node*> arguments);

}  // namespace bromo::ir
