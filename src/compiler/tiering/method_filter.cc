#include "compiler/tiering/method_filter.h"

#include <algorithm>
#include <optional>
#include <string>

#include "base/options.h"
#include "classfile/descriptor.h"
#include "model/class.h"

namespace bromo {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool matches_name(std::string_view pattern, std::string_view name) {
  bool has_any_start = pattern.starts_with('*');
  if (has_any_start) pattern.remove_prefix(1);
  bool has_any_end = pattern.ends_with('*');
  if (has_any_end) pattern.remove_suffix(1);
  if (has_any_start) return has_any_end ? name.find(pattern) != kNowhere : name.ends_with(pattern);
  return has_any_end ? name.starts_with(pattern) : name == pattern;
}

bool matches(std::string_view pattern, const Method& method) {
  return matches_method_pattern(pattern, method.holder->name, method.name());
}

std::optional<std::string_view> pattern_of(std::string_view option, std::string_view command) {
  size_t end = option.find_first_of(", ");
  if (end == kNowhere || option.substr(0, end) != command) return std::nullopt;
  return option.substr(end + 1);
}

bool is_in_list(std::string_view patterns, const Method& method) {
  for (size_t start = 0; start < patterns.size();) {
    size_t end = std::min(patterns.find(',', start), patterns.size());
    if (matches(patterns.substr(start, end - start), method)) return true;
    start = end + 1;
  }
  return false;
}

}  // namespace

bool matches_method_pattern(std::string_view pattern, std::string_view class_name,
                            std::string_view method_name) {
  pattern = pattern.substr(0, pattern.find('('));
  size_t separator = pattern.find("::");
  size_t separator_size = separator == kNowhere ? 1 : 2;
  if (separator == kNowhere) separator = pattern.find_last_of(". ,");
  if (!matches_name(to_slashed(pattern.substr(0, separator)), class_name)) return false;
  return separator == kNowhere ||
         matches_name(pattern.substr(separator + separator_size), method_name);
}

bool has_compile_command(const Method& method, std::string_view command) {
  return std::ranges::any_of(options().compile_commands, [&](const std::string& option) {
    std::optional<std::string_view> pattern = pattern_of(option, command);
    return pattern && matches(*pattern, method);
  });
}

bool is_excluded_from_compilation(const Method& method) {
  if (has_compile_command(method, "exclude")) return true;
  bool is_restricted =
      !options().compile_only.empty() ||
      std::ranges::any_of(options().compile_commands, [](const std::string& option) {
        return pattern_of(option, "compileonly").has_value();
      });
  return is_restricted && !is_in_list(options().compile_only, method) &&
         !has_compile_command(method, "compileonly");
}

}  // namespace bromo
