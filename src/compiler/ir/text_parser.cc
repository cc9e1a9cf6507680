// Reads back the text that text.cc prints, so that a test can be written as IR.
#include <bit>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "classfile/descriptor.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/text.h"
#include "compiler/ir/uses.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

// The words of a text, without its separators.
class Words {
 public:
  Words(std::string_view text, std::string_view separators)
      : text_(text), separators_(separators) {}

  // Empty at the end.
  std::string_view peek() {
    text_.remove_prefix(std::min(text_.find_first_not_of(separators_), text_.size()));
    return text_.substr(0, text_.find_first_of(separators_));
  }
  std::string_view take() {
    std::string_view word = peek();
    text_.remove_prefix(word.size());
    return word;
  }
  bool accept(std::string_view word) { return peek() == word && !take().empty(); }

 private:
  std::string_view text_;
  std::string_view separators_;
};

int64_t integer_of(std::string_view word) { return std::stoll(std::string(word)); }

template <typename Enum>
Enum named(std::string_view word, Enum last) {
  for (int number = 0; number <= to_number(last); number++) {
    if (name_of(static_cast<Enum>(number)) == word) return static_cast<Enum>(number);
  }
  fatal("unknown word in IR: '{}'", word);
}

class TextParser {
 public:
  TextParser(Graph& graph, TextNames names) : graph_(graph), names_(names) {}

  void parse(std::string_view text) {
    for (Words lines(text, "\n"); !lines.peek().empty();) {
      Words words(lines.take(), " ,");
      if (words.peek().ends_with(':')) {
        parse_heading(words);
      } else if (!words.peek().empty()) {
        parse_node(words);
      }
    }
    apply_replacements(graph_);
    analyze_control_flow(graph_);
  }

 private:
  Block* block_named(std::string_view name) {
    Block*& block = blocks_[name];
    if (block == nullptr) block = graph_.new_block();
    return block;
  }

  // The order of a merge's predecessors is that of its phis' inputs, so its heading gives it.
  void parse_heading(Words& words) {
    std::string_view label = words.take();
    block_ = block_named(label.substr(0, label.size() - 1));
    if (!words.accept("<-")) return;
    block_->predecessors.clear();
    while (!words.peek().empty()) {
      block_->predecessors.push_back(graph_.arena(), block_named(words.take()));
    }
  }

  // A name stands for a placeholder, which its definition replaces.
  Node* value_named(std::string_view word) {
    if (word == "_") return nullptr;
    if (word == "null") return graph_.null();
    if (word.starts_with("class:")) {
      return graph_.class_constant(names_.find_class(word.substr(word.find(':') + 1)));
    }
    if (word.starts_with('v')) {
      Node*& placeholder = values_[word];
      if (placeholder == nullptr) placeholder = graph_.new_node(Opcode::kPhi, Type::kVoid);
      return placeholder;
    }
    double real = std::stod(std::string(word));
    if (word.ends_with('D')) return graph_.constant(Type::kDouble, std::bit_cast<int64_t>(real));
    if (word.ends_with('F')) {
      return graph_.constant(Type::kFloat, std::bit_cast<int32_t>(static_cast<float>(real)));
    }
    return graph_.constant(word.ends_with('L') ? Type::kLong : Type::kInt, integer_of(word));
  }

  ArenaVector<Node*> parse_values(Words& words) {
    ArenaVector<Node*> values;
    for (std::string_view word = words.peek();
         !word.empty() && word != "else" && word != "chance" && word != "->" && word != "]" &&
         !word.starts_with('[');
         word = words.peek()) {
      values.push_back(graph_.arena(), value_named(words.take()));
    }
    return values;
  }

  void parse_access(Node& node, Words parts) {
    Access& access = node.access;
    std::string_view kind = parts.take();
    access.kind = kind == "field"     ? Access::Kind::kField
                  : kind == "element" ? Access::Kind::kElement
                                      : Access::Kind::kRaw;
    access.type = basic_type_of(parts.take().front());
    access.offset = static_cast<int32_t>(integer_of(parts.take()));
    if (access.kind == Access::Kind::kElement) access.scale = size_shift(access.type);
    if (access.kind == Access::Kind::kField) node.field = names_.find_field(access.offset);
    if (parts.accept("ordered")) access.flags |= Access::kOrdered;
    if (parts.accept("immutable")) access.flags |= Access::kImmutable;
    if (parts.accept("no_barrier")) access.flags |= Access::kNoBarrier;
  }

  void parse_state(Node& node, Words& words) {
    std::string_view place = words.take();
    node.state = graph_.arena().make<FrameState>();
    node.state->bci = static_cast<Bci>(integer_of(place.substr(place.find('@') + 1)));
    node.state->values = parse_values(words).span();
    node.state->local_count = static_cast<uint16_t>(node.state->values.size());
    words.accept("]");
  }

  void parse_node(Words& words) {
    Node* node = graph_.new_node(Opcode::kPhi, Type::kVoid);
    if (words.peek().starts_with('v')) {
      value_named(words.take())->replacement = node;
      words.accept("=");
      node->type = named(words.take(), Type::kVoid);
    }
    node->opcode = named(words.take(), Opcode::kVirtualObject);
    if (has_test(node->opcode)) node->condition = named(words.take(), Condition::kNotSubtype);
    if (has_access(node->opcode)) parse_access(*node, Words(words.take(), ":"));
    if (has_number(node->opcode)) node->bits = integer_of(words.take());
    node->inputs = parse_values(words);
    if (node->is(Opcode::kNew)) node->info = {node->input(0)->cls, true, true};
    if (node->is(Opcode::kBranch)) {
      node->probability = words.accept("chance") ? std::stof(std::string(words.take())) : 0.5F;
    }
    if (words.accept("else")) node->trap = {named(words.take(), TrapReason::kException)};
    if (words.peek().starts_with('[')) parse_state(*node, words);

    node->block = block_;
    (node->is(Opcode::kPhi) ? block_->phis : block_->nodes).push_back(graph_.arena(), node);
    if (words.accept("->")) parse_successors(words);
  }

  void parse_successors(Words& words) {
    while (!words.peek().empty()) {
      Block* to = block_named(words.take());
      block_->successors.push_back(graph_.arena(), to);
      if (!to->predecessors.contains(block_)) to->predecessors.push_back(graph_.arena(), block_);
    }
  }

  Graph& graph_;
  TextNames names_;
  std::map<std::string_view, Block*> blocks_;
  std::map<std::string_view, Node*> values_;
  Block* block_ = nullptr;
};

}  // namespace

void parse_text(std::string_view text, Graph& graph, TextNames names) {
  TextParser(graph, names).parse(text);
}

}  // namespace bromo::ir
