// A message says what failed, and where the null came from:
//
//   Cannot read field "next" because "this.nodes[i]" is null
//
// The first half follows from the instruction. For the second, a forward pass finds the instruction
// that pushed each stack slot, and the expression is rebuilt from those.
#include "classfile/null_pointer_message.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <vector>

#include "classfile/attributes.h"
#include "classfile/basic_blocks.h"
#include "classfile/descriptor.h"

namespace bromo {
namespace {

constexpr Bci kUnknownSource{UINT32_MAX};
constexpr int kMaxDepth = 5;  // Of the expression that is shown.

// What is known just before an instruction runs.
class Origins {
 public:
  // `depth` slots lie above the one in question.
  Bci source_of(size_t depth) const {
    return depth < sources_.size() ? sources_[sources_.size() - 1 - depth] : kUnknownSource;
  }
  bool may_be_overwritten(uint32_t local) const {
    return local >= kTrackedLocals || (overwritten_ >> local & 1) != 0;
  }

  void push(Bci source) { sources_.push_back(source); }

  void merge(const Origins& other) {
    for (size_t i = 0; i < std::min(sources_.size(), other.sources_.size()); i++) {
      if (sources_[i] != other.sources_[i]) sources_[i] = kUnknownSource;
    }
    overwritten_ |= other.overwritten_;
  }

  void execute(const ClassShape& shape, Instruction instruction) {
    if (instruction.op() == Op::kCheckcast) return;
    const Stack& stack = instruction.info().stack;
    StackEffect effect = instruction.stack_effect(shape);
    std::vector<Bci> pushed(effect.pushed, instruction.bci());
    for (int i = 0; stack.is_shuffle() && i < effect.pushed; i++) {
      pushed[i] = source_of(effect.popped - 1 - (stack.outputs()[i] - '0'));
    }
    sources_.resize(sources_.size() - std::min<size_t>(effect.popped, sources_.size()));
    sources_.insert(sources_.end(), pushed.begin(), pushed.end());
    for (int i = 0; instruction.is_store() && i < effect.popped; i++) {
      uint32_t local = instruction.local() + i;
      if (local < kTrackedLocals) overwritten_ |= uint64_t{1} << local;
    }
  }

 private:
  static constexpr uint32_t kTrackedLocals = 64;

  std::vector<Bci> sources_;  // By stack slot.
  uint64_t overwritten_ = 0;  // A bit for each local that has been stored to.
};

// Runs each block once, earliest first, as far as the block of the instruction that failed.
class OriginAnalysis {
 public:
  OriginAnalysis(const ClassShape& shape, const MethodShape& method, Bci failed)
      : shape_(shape), blocks_(method), on_entry_(blocks_.size()) {
    flow_into(0, {});
    Origins in_handler;
    in_handler.push(kUnknownSource);
    for (uint32_t i = 0; i < method.handlers.size(); i++) {
      flow_into(blocks_.index_of_handler(i), in_handler);
    }
    while (!pending_.empty()) {
      auto next = pending_.extract(pending_.begin());
      const BytecodeBlock& block = blocks_[next.key()];
      on_entry_[next.key()] = std::move(next.mapped());
      if (next.key() == blocks_.index_at(failed)) break;
      Origins after = run(next.key(), block.end);
      for (uint32_t successor : block.successors) flow_into(successor, after);
    }
  }

  Origins before(Bci bci) const { return run(blocks_.index_at(bci), bci); }

 private:
  void flow_into(uint32_t block, const Origins& incoming) {
    if (on_entry_[block]) return;
    pending_.try_emplace(block, incoming).first->second.merge(incoming);
  }

  Origins run(uint32_t block, Bci end) const {
    Origins origins = on_entry_[block].value_or(Origins{});
    for (Instruction instruction : blocks_.instructions(blocks_[block])) {
      if (instruction.bci() == end) break;
      origins.execute(shape_, instruction);
    }
    return origins;
  }

  const ClassShape& shape_;
  BytecodeBlocks blocks_;
  std::vector<std::optional<Origins>> on_entry_;  // Of the blocks that have run.
  std::map<uint32_t, Origins> pending_;
};

std::string without_java_lang(const std::string& name) {
  return name.substr(std::string_view("java.lang.").size());
}

std::string owner_name(const ClassShape& shape, const MemberReference& member) {
  std::string name = to_dotted(shape.class_name_at(member.class_index));
  return name == "java.lang.Object" || name == "java.lang.String" ? without_java_lang(name) : name;
}

// "String.valueOf(Object)". Among parameters, names that merely start like those two are cut too.
std::string method_name(const ClassShape& shape, CpIndex index) {
  MemberReference method = shape.member_at(index);
  std::string parameters;
  for_each_parameter(method.descriptor, [&](std::string_view descriptor) {
    std::string name = source_type_name(descriptor);
    bool is_cut = name.starts_with("java.lang.Object") || name.starts_with("java.lang.String");
    parameters += (parameters.empty() ? "" : ", ") + (is_cut ? without_java_lang(name) : name);
  });
  return fmt::format("{}.{}({})", owner_name(shape, method), method.name, parameters);
}

bool is_method_call(Op op) { return is_between(op, Op::kInvokevirtual, Op::kInvokeinterface); }

// Rebuilds the source code of an operand. The text is empty where that is not possible.
class ExpressionWriter {
 public:
  ExpressionWriter(const ClassShape& shape, const MethodShape& method, Bci failed)
      : shape_(shape), method_(method), analysis_(shape, method, failed) {}

  std::string cause(Bci user, int slot) const {
    std::string text = operand(user, slot, kMaxDepth);
    if (text.empty()) return text;
    bool is_call = is_method_call(at(analysis_.before(user).source_of(slot)).op());
    return fmt::format(" because {}\"{}\" is null", is_call ? "the return value of " : "", text);
  }

 private:
  Instruction at(Bci bci) const { return {method_.code.span(), bci}; }

  std::string operand(Bci user, int slot, int depth) const {
    Origins origins = analysis_.before(user);
    Bci bci = origins.source_of(slot);
    if (depth == 0 || bci == kUnknownSource) return "";
    Instruction source = at(bci);
    Op op = source.op();
    if (op == Op::kIload || op == Op::kAload) return local_name(source, origins);
    if (op == Op::kAconstNull) return "null";
    if (is_between(op, Op::kIconstM1, Op::kIconst5) || op == Op::kBipush || op == Op::kSipush) {
      return std::to_string(source.int_constant());
    }
    if (op == Op::kIaload || op == Op::kAaload) {
      std::string array = operand(bci, 1, depth - 1), index = operand(bci, 0, depth);
      return fmt::format("{}[{}]", array.empty() ? "<array>" : array,
                         index.empty() ? "..." : index);
    }
    if (op == Op::kGetstatic || op == Op::kGetfield) {
      MemberReference field = shape_.member_at(source.cp_index());
      std::string owner =
          op == Op::kGetstatic ? owner_name(shape_, field) : operand(bci, 0, depth - 1);
      return fmt::format("{}{}{}", owner, owner.empty() ? "" : ".", field.name);
    }
    return is_method_call(op) ? method_name(shape_, source.cp_index()) : "";
  }

  std::string local_name(Instruction load, const Origins& origins) const {
    uint32_t offset = method_.original_offset(load.bci());
    for (const LocalVariable& variable : local_variables(shape_, method_)) {
      bool is_in_scope = offset >= variable.original_offset &&
                         offset - variable.original_offset <= variable.length;
      if (variable.slot == load.local() && is_in_scope) return std::string(variable.name);
    }
    if (load.local() >= method_.argument_slots || origins.may_be_overwritten(load.local())) {
      return fmt::format("<local{}>", load.local());
    }
    int number = 0;
    Parameters parameters(method_.descriptor.view());
    for (int slot = method_.flags.is_static() ? 0 : 1; slot <= load.local(); number++) {
      slot += slot_count(basic_type_of(parameters.next()[0]));
    }
    return number == 0 ? "this" : fmt::format("<parameter{}>", number);
  }

  const ClassShape& shape_;
  const MethodShape& method_;
  OriginAnalysis analysis_;
};

// Empty if the instruction does not dereference its deepest operand.
std::string failed_action(const ClassShape& shape, Instruction instruction) {
  static constexpr char kElements[][13] = {"int",    "long",         "float", "double",
                                           "object", "byte/boolean", "char",  "short"};
  Op op = instruction.op();
  if (is_between(op, Op::kIaload, Op::kSaload)) {
    return fmt::format("load from {} array", kElements[op - Op::kIaload]);
  }
  if (is_between(op, Op::kIastore, Op::kSastore)) {
    return fmt::format("store to {} array", kElements[op - Op::kIastore]);
  }
  switch (op) {
    case Op::kArraylength:
      return "read the array length";
    case Op::kAthrow:
      return "throw exception";
    case Op::kMonitorenter:
      return "enter synchronized block";
    case Op::kMonitorexit:
      return "exit synchronized block";
    case Op::kGetfield:
      return fmt::format("read field \"{}\"", shape.member_at(instruction.cp_index()).name);
    case Op::kPutfield:
      return fmt::format("assign field \"{}\"", shape.member_at(instruction.cp_index()).name);
    case Op::kInvokevirtual:
    case Op::kInvokespecial:
    case Op::kInvokeinterface:
      if (shape.member_at(instruction.cp_index()).name == "<init>") return "";
      return fmt::format("invoke \"{}\"", method_name(shape, instruction.cp_index()));
    default:
      return "";
  }
}

}  // namespace

std::optional<std::string> null_pointer_message(const ClassShape& shape, const MethodShape& method,
                                                Bci bci) {
  if (to_number(bci) >= method.code.size()) return std::nullopt;
  Instruction instruction(method.code.span(), bci);
  std::string action = failed_action(shape, instruction);
  if (action.empty()) return std::nullopt;
  int slot = instruction.stack_effect(shape).popped - 1;
  return "Cannot " + action + ExpressionWriter(shape, method, bci).cause(bci, slot);
}

}  // namespace bromo
