#include "base/launch/flags.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <optional>
#include <vector>

#include "base/text.h"

namespace bromo {
namespace {

template <typename... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

// Levenshtein distance, without regard to case.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 0; i < to.size(); ++i) {
      const size_t replaced = diagonal + (std::tolower(letter) == std::tolower(to[i]) ? 0 : 1);
      diagonal = row[i + 1];
      row[i + 1] = std::min({replaced, row[i] + 1, row[i + 1] + 1});
    }
  }
  return row.back();
}

template <typename Number>
std::string store_number(const Flag& flag, std::string_view text, std::optional<Number> number,
                         Number& field, Number unit = 1) {
  std::string error = fmt::format("Improperly specified VM option '{}={}'", flag.name, text);
  if (!number) return error;
  if (*number >= static_cast<Number>(flag.range.min) &&
      *number <= static_cast<Number>(flag.range.max)) {
    field = *number * unit;
    return {};
  }
  return fmt::format("{}={} is outside the allowed range [ {} ... {} ]\n{}", flag.name, text,
                     flag.range.min, flag.range.max, error);
}

std::string_view type_name(FlagType type) {
  switch (type) {
    case FlagType::kBoolean:
      return "bool";
    case FlagType::kInteger:
      return "uint64_t";
    case FlagType::kReal:
      return "double";
    case FlagType::kText:
      return "ccstr";
  }
}

}  // namespace

const Flag* find_flag(std::string_view name) {
  const auto found = std::ranges::find(all_flags(), name, &Flag::name);
  return found == all_flags().end() ? nullptr : &*found;
}

std::string_view nearest_flag_name(std::string_view name) {
  std::vector<std::string_view> candidates;
  for (const Flag& flag : all_flags()) candidates.push_back(flag.name);
  std::ranges::copy(words_of(ignored_flags()), std::back_inserter(candidates));

  std::string_view nearest;
  size_t least = name.size() / 3 + 1;
  for (const std::string_view candidate : candidates) {
    const auto [shorter, longer] = std::minmax({name.size(), candidate.size()});
    if (longer - shorter >= least) continue;
    if (const size_t distance = edit_distance(name, candidate); distance < least) {
      least = distance;
      nearest = candidate;
    }
  }
  return nearest;
}

FlagType flag_type(const Flag& flag) {
  const Overloaded type_of{
      [](bool Options::*) { return FlagType::kBoolean; },
      [](uint64_t Options::*) { return FlagType::kInteger; },
      [](double Options::*) { return FlagType::kReal; },
      [](std::string Options::*) { return FlagType::kText; },
      [](std::vector<std::string> Options::*) { return FlagType::kText; },
      [](Flag::Kilobytes) { return FlagType::kInteger; },
      [](Collector) { return FlagType::kBoolean; },
      [](Flag::Fixed fixed) {
        return parse_size(fixed.value) ? FlagType::kInteger : FlagType::kBoolean;
      },
  };
  return std::visit(type_of, flag.field);
}

std::string flag_value(const Flag& flag, const Options& options) {
  const Overloaded value_of{
      [&]<typename T>(T Options::* field) { return fmt::format("{}", options.*field); },
      [&](std::vector<std::string> Options::* field) { return join(options.*field, '\n'); },
      [&](Flag::Kilobytes size) { return fmt::format("{}", options.*size.bytes / kKB); },
      [&](Collector collector) { return fmt::format("{}", options.collector == collector); },
      [](Flag::Fixed fixed) { return std::string(fixed.value); },
  };
  return std::visit(value_of, flag.field);
}

std::string flag_as_option(const Flag& flag, const Options& options) {
  const std::string value = flag_value(flag, options);
  if (flag_type(flag) != FlagType::kBoolean) return fmt::format("-XX:{}={}", flag.name, value);
  return fmt::format("-XX:{}{}", value == "true" ? '+' : '-', flag.name);
}

bool is_flag_given(std::string_view name, const Options& options) {
  return std::ranges::count(options.flags_given, name) > 0;
}

std::string set_flag(const Flag& flag, std::string_view value, Options& options) {
  if (!is_flag_given(flag.name, options)) options.flags_given.emplace_back(flag.name);
  std::string error;
  const Overloaded store{
      [&](bool Options::* field) { options.*field = value == "true"; },
      [&](uint64_t Options::* field) {
        error = store_number(flag, value, parse_size(value), options.*field);
      },
      [&](double Options::* field) {
        error = store_number(flag, value, parse_real(value), options.*field);
      },
      [&](std::string Options::* field) { options.*field = value; },
      [&](std::vector<std::string> Options::* field) { (options.*field).emplace_back(value); },
      [&](Flag::Kilobytes size) {
        error = store_number(flag, value, parse_size(value), options.*size.bytes, kKB);
      },
      [](Collector) {},  // The command line settles these together, once it has seen them all.
      [](Flag::Fixed) {},
  };
  std::visit(store, flag.field);
  return error;
}

std::string describe_flags(const Options& options) {
  std::vector<Flag> flags(all_flags().begin(), all_flags().end());
  std::ranges::sort(flags, {}, &Flag::name);
  std::string table = "[Global flags]\n";
  for (const Flag& flag : flags) {
    table += fmt::format("{:>9} {:<40} = {:<30} {{product}} {{{}}}\n", type_name(flag_type(flag)),
                         flag.name, flag_value(flag, options),
                         is_flag_given(flag.name, options) ? "command line" : "default");
  }
  return table;
}

}  // namespace bromo
