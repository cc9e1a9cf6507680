// Makes nodes use other values. Nodes share frame states, so a state that must change is copied.
#pragma once

#include <unordered_map>

#include "base/function_ref.h"
#include "compiler/ir/graph.h"

namespace bromo::ir {

class Renamer {
 public:
  // `new_name` gives the value itself if that is to stay. It must outlive the renamer.
  Renamer(Graph& graph, FunctionRef<Node*(Node*)> new_name)
      : arena_(graph.arena()), new_name_(new_name) {}

  void rename_uses(Node& user);
  // The state itself, if none of its values changes.
  FrameState* renamed(FrameState* state);

 private:
  bool changes(const FrameState& state) const;

  Arena& arena_;
  FunctionRef<Node*(Node*)> new_name_;
  std::unordered_map<const FrameState*, FrameState*> copies_;
};

}  // namespace bromo::ir
