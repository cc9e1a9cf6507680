// The IR has no edges that say which tests make a load or a division safe. So a test that stays in
// a loop pins its operands, and whatever the simplifier may have concluded from those: what
// arithmetic makes of a number, the result of comparing the operands, the class of an object, and
// what is read from that class.
//
//   for (...) if (x >= 0 && x < 10) s += 1000 / (3 * x + 1);
//
// The sum may leave the loop. The division has lost its own check, and uses a pinned value, so it
// may not.
//
// A test also pins what its operands are made of, because algebra may since have cut an operand out
// of a value: the index `(x - 1) + 128` is now `x + 127`, yet it relies on a test of `x - 1`.
#pragma once

#include <vector>

#include "compiler/ir/graph.h"

namespace bromo::ir {

class Pins {
 public:
  // Forgets the pins of the loop before.
  void start_loop(const Graph& graph);
  // Does nothing unless the node is a guard, a branch or a switch.
  void pin_operands(const Node& node);

  bool is_pinned(const Node* value) { return is_made_of(value, &Marks::pinned); }
  bool is_length_pinned(const Node* array);
  // Whether it is an operand of such a test, or still made of one.
  bool is_tested(const Node* value) { return is_made_of(value, &Marks::tested); }

 private:
  // Each is the number of the last loop, or search, in which it was so.
  struct Marks {
    uint32_t tested = 0;
    uint32_t pinned = 0;
    uint32_t length_pinned = 0;
    uint32_t searched = 0;
  };

  void pin_with_sources(const Node* operand);
  bool is_made_of(const Node* value, uint32_t Marks::* mark);

  std::vector<Marks> marks_;  // By Node::id.
  uint32_t loop_ = 0;
  uint32_t search_ = 0;
};

}  // namespace bromo::ir
