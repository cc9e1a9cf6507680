// Keeps the first thing found wrong with a class file. Each way of reporting returns false, so a
// check reads `return is_sound || errors.fail(...)`.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "classfile/parser.h"

namespace bromo {

class ParseErrors {
 public:
  explicit ParseErrors(const ParseOptions& options)
      : class_name_(options.expected_name.empty() ? "<Unknown>" : options.expected_name),
        is_lenient_(options.is_lenient) {}

  bool is_lenient() const { return is_lenient_; }
  std::string_view class_name() const { return class_name_; }
  // `name` must last until the final report.
  void set_class_name(std::string_view name) { class_name_ = name; }

  template <typename... Args>
  [[gnu::cold]] bool fail_as(ParseResult::Error kind, fmt::format_string<Args...> format,
                             Args&&... args) {
    return record(kind, format, fmt::make_format_args(args...), false);
  }
  // A ClassFormatError.
  template <typename... Args>
  [[gnu::cold]] bool fail(fmt::format_string<Args...> format, Args&&... args) {
    return record(ParseResult::Error::kClassFormat, format, fmt::make_format_args(args...), false);
  }
  // A ClassFormatError whose message goes on to name the class file.
  template <typename... Args>
  [[gnu::cold]] bool fail_in_file(fmt::format_string<Args...> format, Args&&... args) {
    return record(ParseResult::Error::kClassFormat, format, fmt::make_format_args(args...), true);
  }
  bool truncated() { return fail("Truncated class file"); }

  ParseResult take() { return std::move(result_); }

 private:
  [[gnu::noinline]] bool record(ParseResult::Error kind, fmt::string_view format,
                                fmt::format_args args, bool names_file) {
    if (result_.error != ParseResult::Error::kNone) return false;
    result_.error = kind;
    result_.message = fmt::vformat(format, args);
    if (names_file) result_.message.append(" in class file ").append(class_name_);
    return false;
  }

  std::string_view class_name_;
  bool is_lenient_;
  ParseResult result_;
};

}  // namespace bromo
