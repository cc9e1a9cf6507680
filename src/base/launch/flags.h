// The -XX flags. One table (flags_table.cc) drives parsing, range checks, -XX:+PrintFlagsFinal,
// the management beans and docs/flags.md. A flag's default is its field's value in Options.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "base/options.h"

namespace bromo {

struct Flag {
  // A size that the flag counts in kilobytes and the field in bytes.
  struct Kilobytes {
    uint64_t Options::* bytes;
  };
  // A fact about Bromo that programs ask for. Setting it is accepted and changes nothing.
  struct Fixed {
    std::string_view value;
  };
  // A Collector makes a boolean flag that selects it, and a vector one that may repeat.
  using Field =
      std::variant<bool Options::*, uint64_t Options::*, double Options::*, std::string Options::*,
                   std::vector<std::string> Options::*, Kilobytes, Collector, Fixed>;
  struct Range {
    uint64_t min = 0;
    uint64_t max = INT64_MAX;
  };

  std::string_view name;
  Field field;
  std::string_view help;
  Range range;
};

enum class FlagType : uint8_t { kBoolean, kInteger, kReal, kText };

std::span<const Flag> all_flags();
const Flag* find_flag(std::string_view name);

// HotSpot's flags that are accepted and have no effect, separated by white space.
std::string_view ignored_flags();

// The known flag whose name is most like `name`, or nothing if none is close.
std::string_view nearest_flag_name(std::string_view name);

FlagType flag_type(const Flag& flag);
std::string flag_value(const Flag& flag, const Options& options);
// "-XX:+Name" or "-XX:Name=value".
std::string flag_as_option(const Flag& flag, const Options& options);
bool is_flag_given(std::string_view name, const Options& options);

// Sets a flag from its value as text, "true" or "false" for a boolean. Returns an error or nothing.
[[nodiscard]] std::string set_flag(const Flag& flag, std::string_view value, Options& options);

// The table that -XX:+PrintFlagsFinal prints.
std::string describe_flags(const Options& options);

}  // namespace bromo
