// Java's arithmetic in LLVM's text form. No instruction has `nsw` or a fast-math flag, shifts are
// masked, and conversions saturate.
#pragma once

#include <fmt/core.h>

#include <set>
#include <span>
#include <string>
#include <string_view>

#include "compiler/ir/node.h"

namespace bromo::ir {

std::string_view llvm_name_of(Type type);

// The body of one function. Values are their names, or the text of constants.
class LlvmOperations {
 public:
  using Value = std::string;

  static Value constant(const Node& node);

  template <typename... Args>
  void line(fmt::format_string<Args...> format, Args&&... args) {
    body_ += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }
  // Adds an instruction, and returns its result.
  template <typename... Args>
  Value add(fmt::format_string<Args...> format, Args&&... args) {
    Value result = fmt::format("%t{}", ++value_count_);
    line("{} = {}", result, fmt::format(format, std::forward<Args>(args)...));
    return result;
  }

  // `inputs` stand for those of the pure `node`.
  Value compute(const Node& node, std::span<const Value> inputs);
  Value test(Condition condition, Type type, const Value& left, const Value& right);

  const std::string& body() const { return body_; }
  const std::set<std::string>& declarations() const { return declarations_; }

 private:
  Value call(std::string_view intrinsic, Type type, std::span<const Value> arguments,
             std::string_view flag = "");
  Value shift(const Node& node, const Value& value, Value count);
  Value saturate(Type from, Type to, const Value& value);
  Value convert(Type from, Type to, const Value& value);
  Value compare(const Node& node, const Value& left, const Value& right);

  std::string body_;
  std::set<std::string> declarations_;
  int value_count_ = 0;
};

}  // namespace bromo::ir
