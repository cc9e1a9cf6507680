#include "x64/random_graph.h"

#include <bit>
#include <cmath>
#include <random>
#include <vector>

#include "compiler/ir/control_flow.h"

namespace bromo::test {
namespace {

using namespace ir;
using enum Opcode;

constexpr int kDeepestNesting = 3;
constexpr uint32_t kScratchWords = 16;  // The start of the memory. The variables go after it.

class Generator {
 public:
  Generator(Graph& graph, uint32_t seed, Method& callee)
      : graph_(graph), random_(seed), callee_(callee), block_(graph.new_block()) {}

  void run() {
    std::vector<Node*> parameters;
    for (int i = 0; i < kParameterCount; i++) {
      parameters.push_back(add(kParameter, Type::kLong, {}));
      parameters.back()->bits = int64_t{2} * i;
    }
    memory_ = parameters[0];
    for (uint32_t count = 4 + below(Memory().size() - kScratchWords - 4); count > 0; count--) {
      Node* parameter = parameters[1 + below(kParameterCount - 1)];
      variables_.push_back(convert(parameter, static_cast<Type>(variables_.size() % 4)));
    }
    statements(0, 12);
    for (uint32_t i = 0; i < variables_.size(); i++) {
      store(without_nan(variables_[i]), nullptr, (kScratchWords + i) * 8, variables_[i]->type);
    }
    add(kReturn, Type::kVoid, {variable(Type::kLong)});
    analyze_control_flow(graph_);
  }

 private:
  uint32_t below(size_t limit) { return random_() % limit; }
  template <typename T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  Type any_type() { return static_cast<Type>(below(4)); }

  Node* add(Opcode opcode, Type type, std::initializer_list<Node*> inputs) {
    return graph_.append(block_, graph_.new_node(opcode, type, inputs));
  }
  Node* convert(Node* value, Type type) {
    return value->type == type ? value : add(kConvert, type, {value});
  }
  Node* variable(Type type) {
    return variables_[below(variables_.size() / 4) * 4 + to_number(type)];
  }

  Node* constant(Type type) {
    if (is_integral(type)) {
      return graph_.constant(type, one_of<int64_t>({0, 1, -1, 2, 3, 9, 33, 255, 65535, INT32_MIN,
                                                    UINT32_MAX, INT64_MIN, 0x123456789}));
    }
    auto value = one_of<double>({0, -0.0, 1.5, -3, 1e10, 1e30, NAN});
    if (type == Type::kDouble) return graph_.constant(type, std::bit_cast<int64_t>(value));
    return graph_.constant(type, std::bit_cast<int32_t>(static_cast<float>(value)));
  }

  // Which NaN an operation gives is not specified.
  Node* without_nan(Node* value) {
    if (!is_floating(value->type)) return value;
    Node* choice =
        add(kSelect, value->type, {value, value, value, graph_.constant(value->type, 0)});
    choice->condition = Condition::kEqual;
    return choice;
  }

  static BasicType basic_type(Type type) {
    return std::array{BasicType::kInt, BasicType::kLong, BasicType::kFloat,
                      BasicType::kDouble}[to_number(type)];
  }
  Node* index() {
    if (below(2) == 0) return graph_.int_constant(static_cast<int32_t>(below(kScratchWords)));
    return add(kAnd, Type::kInt, {variable(Type::kInt), graph_.int_constant(kScratchWords - 1)});
  }
  BasicType access_type(Type type) {
    using enum BasicType;
    return type == Type::kInt ? one_of({kInt, kInt, kByte, kChar, kShort, kBoolean})
                              : basic_type(type);
  }
  Node* load(Type type) {
    Node* node = add(kLoad, type, {memory_, index()});
    node->access = {0, access_type(type), 3, Access::Kind::kRaw, 0};
    return node;
  }
  void store(Node* value, Node* at, uint32_t offset, Type type) {
    Node* node = add(kStore, Type::kVoid, {value, memory_});
    if (at != nullptr) node->inputs.push_back(graph_.arena(), at);
    node->access = {static_cast<int32_t>(offset),
                    at == nullptr ? basic_type(type) : access_type(type), 3, Access::Kind::kRaw, 0};
  }

  Node* operand(Type type) {
    uint32_t choice = below(12);
    if (choice < 2) return constant(type);
    if (choice < 3) return load(type);
    return choice < 6 ? expression(type) : variable(type);
  }

  Test test() {
    Type type = any_type();
    auto last = is_integral(type) ? Condition::kCommonBits : Condition::kBelowOrEqual;
    return {static_cast<Condition>(below(to_number(last) + 1)), operand(type), operand(type)};
  }

  Node* expression(Type type) {
    switch (below(10)) {
      case 0: {
        Test choice = test();
        Node* node = add(kSelect, type, {choice.left, choice.right, operand(type), operand(type)});
        node->condition = choice.condition;
        return node;
      }
      case 1:
        return convert(operand(any_type()), type);
      case 2:
        return add(kBitCast, type, {without_nan(operand(static_cast<Type>(to_number(type) ^ 2)))});
      case 3:
      case 4:
        return add(one_of({kAdd, kSub, kMul}), type, {operand(type), operand(type)});
      default:
        return is_floating(type) ? floating_expression(type) : integer_expression(type);
    }
  }

  Node* floating_expression(Type type) {
    if (below(5) == 0) return add(kFma, type, {variable(type), operand(type), variable(type)});
    if (below(4) == 0) return add(kDiv, type, {operand(type), operand(type)});
    Node* node = add(one_of({kNeg, kAbs, kSqrt, kRound}), type, {operand(type)});
    node->bits = below(3);
    return node;
  }

  Node* masked(Type type) {
    Node* value = variable(type);
    Node* minus_one = graph_.constant(type, -1);
    Node* mask = below(3) == 0 ? add(kNeg, type, {value})
                               : add(one_of({kAdd, kXor}), type,
                                     {one_of({value, variable(type)}), minus_one});
    return below(2) == 0 ? add(kAnd, type, {value, mask}) : add(kAnd, type, {mask, value});
  }

  Node* integer_expression(Type type) {
    switch (below(8)) {
      case 0: {
        Node* divisor = add(kOr, type, {operand(type), graph_.constant(type, 1)});
        return add(one_of({kDiv, kRem}), type, {operand(type), divisor});
      }
      case 1:
      case 2:
        return add(one_of({kShl, kShl, kShr, kUshr, kRotateLeft}), type,
                   {operand(type), operand(Type::kInt)});
      case 3:
        return add(one_of({kNeg, kReverseBytes}), type, {operand(type)});
      case 4:
        return type == Type::kInt ? int_expression() : long_expression();
      case 5:
        return masked(type);
      default:
        return add(one_of({kAnd, kAnd, kOr, kXor, kMin, kMax}), type,
                   {operand(type), operand(type)});
    }
  }

  Node* int_expression() {
    switch (below(4)) {
      case 0:
        return add(one_of({kBitCount, kLeadingZeros, kTrailingZeros}), Type::kInt,
                   {operand(one_of({Type::kInt, Type::kLong}))});
      case 1:
        return add(one_of({kToByte, kToShort}), Type::kInt, {operand(Type::kInt)});
      case 2: {
        Node* node = graph_.new_test(kTest, Type::kInt, test());
        return graph_.append(block_, node);
      }
      default: {
        Type type = one_of({Type::kLong, Type::kFloat, Type::kDouble});
        Node* node = add(kCompare, Type::kInt, {operand(type), operand(type)});
        node->bits = one_of({-1, 1});
        return node;
      }
    }
  }

  Node* long_expression() {
    if (below(2) == 0) return add(kZeroExtend, Type::kLong, {operand(Type::kInt)});
    return add(kMulHigh, Type::kLong, {operand(Type::kLong), operand(Type::kLong)});
  }

  Node* call(Type type) {
    std::vector<Node*> arguments;
    arguments.reserve(kCallArgumentCount);
    for (int i = 0; i < kCallArgumentCount; i++) {
      arguments.push_back(without_nan(operand(one_of({Type::kLong, Type::kDouble}))));
    }
    Node* node = graph_.append(block_, graph_.new_node(kCall, type, arguments));
    node->method = &callee_;
    node->state = graph_.arena().make<FrameState>(FrameState{.method = &callee_});
    node->state->values = graph_.arena().array<Node*>(1, variable(any_type()));
    return node;
  }

  void statements(int depth, uint32_t most) {
    for (uint32_t count = 1 + below(most); count > 0; count--) {
      uint32_t choice = below(depth < kDeepestNesting ? 14 : 11);
      Node*& target = variables_[below(variables_.size())];
      Type type = target->type;
      if (choice < 6) target = expression(type);
      if (choice == 6) target = call(type);
      if (choice == 7 || choice == 8) std::swap(target, variables_[to_number(type)]);
      if (choice == 9) target = constant(type);
      if (choice == 10) store(without_nan(operand(type)), index(), 0, type);
      if (choice == 11) conditional(depth + 1);
      if (choice == 12) multiway(depth + 1);
      if (choice == 13) loop(depth + 1);
    }
  }

  void branch(Test condition, float probability) {
    graph_.append(block_, graph_.new_test(kBranch, Type::kVoid, condition))->probability =
        probability;
  }

  void conditional(int depth) {
    branch(test(), one_of({0.001F, 0.3F, 0.5F, 0.999F}));
    alternatives(depth, 2);
  }

  void multiway(int depth) {
    constexpr uint32_t kSuccessors = 3;
    Node* key = index();
    auto* table = graph_.arena().make<SwitchTable>();
    table->cases = graph_.arena().array<SwitchTable::Case>(1 + below(12));
    table->probabilities = graph_.arena().array<float>(kSuccessors, 0.1F);
    table->probabilities[below(kSuccessors)] = 0.8F;
    int32_t next = -3;
    for (SwitchTable::Case& one : table->cases) {
      one = {next += one_of({1, 1, 1, 2, 2, 50}), below(kSuccessors)};
    }
    add(kSwitch, Type::kVoid, {key})->table = table;
    alternatives(depth, kSuccessors);
  }

  void alternatives(int depth, uint32_t count) {
    Block* fork = block_;
    Block* join = graph_.new_block();
    std::vector<Node*> before = variables_;
    std::vector<std::vector<Node*>> outcomes;
    for (uint32_t i = 0; i < count; i++) {
      graph_.add_edge(fork, block_ = graph_.new_block());
      variables_ = before;
      if (below(3) != 0) statements(depth, 4);
      graph_.jump(block_, join);
      outcomes.push_back(variables_);
    }
    block_ = join;
    for (size_t i = 0; i < variables_.size(); i++) {
      if (std::ranges::all_of(outcomes, [&](auto& one) { return one[i] == before[i]; })) continue;
      variables_[i] = graph_.new_phi(join, before[i]->type);
      for (auto& outcome : outcomes) variables_[i]->inputs.push_back(graph_.arena(), outcome[i]);
    }
  }

  // Variables that get no phi keep their value from before the loop.
  void loop(int depth) {
    Block* header = graph_.new_block();
    graph_.jump(block_, header);
    auto phi_of = [&](Node* initial) {
      Node* phi = graph_.new_phi(header, initial->type);
      phi->inputs.push_back(graph_.arena(), initial);
      return phi;
    };
    Node* counter = phi_of(graph_.int_constant(0));
    for (Node*& value : variables_) {
      if (below(2) == 0) value = phi_of(value);
    }
    std::vector<Node*> at_header = variables_;
    block_ = header;
    branch({Condition::kLess, counter, graph_.int_constant(3)}, 0.9F);
    graph_.add_edge(header, block_ = graph_.new_block());
    statements(depth, 6);
    counter->inputs.push_back(graph_.arena(),
                              add(kAdd, Type::kInt, {counter, graph_.int_constant(1)}));
    for (size_t i = 0; i < variables_.size(); i++) {
      if (at_header[i]->block == header)
        at_header[i]->inputs.push_back(graph_.arena(), variables_[i]);
    }
    graph_.jump(block_, header);
    graph_.add_edge(header, block_ = graph_.new_block());
    variables_ = at_header;
  }

  Graph& graph_;
  std::mt19937 random_;
  Method& callee_;
  Block* block_;
  Node* memory_ = nullptr;
  std::vector<Node*> variables_;  // Of each type in turn.
};

}  // namespace

void build_random_graph(Graph& graph, uint32_t seed, Method& callee) {
  Generator(graph, seed, callee).run();
}

}  // namespace bromo::test
