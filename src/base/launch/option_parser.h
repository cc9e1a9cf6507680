// The state of one reading of the options. They apply in order, so the last of two wins. Each
// `parse_*` handles one family, and says whether the option belonged to it.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "base/launch/command_line.h"
#include "base/launch/flags.h"

namespace bromo {

class OptionParser {
 public:
  explicit OptionParser(bool ignore_unrecognized) : ignore_unrecognized_(ignore_unrecognized) {}

  ParsedOptions parse(std::span<const std::string> all) &&;

 private:
  // In option_parser.cc.
  void parse_one(std::string_view option);
  bool parse_refused(std::string_view option);
  bool parse_flag(std::string_view option);
  void choose_collector();
  void finish();
  static void warn(std::string_view text);
  void fail(std::string_view error);
  void fail_to_start(std::string_view cause);
  void note_unrecognized(std::string_view error);
  void note_unrecognized_flag(std::string_view name, std::string_view option);

  // In program_options.cc.
  bool parse_property(std::string_view option);
  bool parse_module_option(std::string_view option);
  bool parse_choice(std::string_view option);
  bool parse_loading(std::string_view option);
  bool parse_assertions(std::string_view option);
  bool parse_agent(std::string_view option);
  void check_path_lengths(std::string_view property, std::string_view paths);
  void add_patch(std::string_view patch);
  void set_property(const std::string& key, std::string_view value);

  // In machine_options.cc.
  bool parse_sizes(std::string_view option);
  bool parse_execution(std::string_view option);
  bool parse_compile_command_file(std::string_view option);
  bool parse_logging(std::string_view option);
  void check_sizes();
  void start_log(std::string_view request);

  const bool ignore_unrecognized_;
  Options options_;
  std::string error_;
  std::string unrecognized_;
  std::string gc_log_file_;
  std::map<const Flag*, bool> collector_flags_;  // In the table's order.
  std::map<std::string_view, int> module_option_counts_;
  std::unordered_map<std::string, size_t> property_positions_;
};

}  // namespace bromo
