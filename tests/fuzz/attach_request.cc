// Any bytes, as what a tool sends to the attach socket. A `jcmd` request goes on to the parser of
// commands. Nothing is carried out.
#include "service/tools/attach_request.h"

#include <algorithm>

#include "base/check.h"
#include "base/text.h"
#include "fuzz/support/target.h"
#include "service/commands/command_parser.h"

namespace bromo::fuzz {
namespace {

using enum CommandParameter::Kind;

// The real table would bring in the whole VM. This has every kind of parameter that it has.
constexpr CommandParameter kParameters[] = {
    {"-all", "", kSwitch},      {"show-classes", "", kSwitch}, {"-gz", "", kSetting},
    {"jmx.port", "", kSetting}, {"filename", "", kRequired},   {"agent option", "", kOptional}};

// Commands count on this, and test nothing themselves.
void check_arguments(const CommandArguments& arguments) {
  size_t known = 0;
  for (const CommandParameter& parameter : kParameters) {
    const auto found = arguments.find(parameter.name);
    BROMO_CHECK(found != arguments.end() || parameter.kind != kRequired);
    if (found == arguments.end()) continue;
    known++;
    if (parameter.kind == kSwitch) BROMO_CHECK(found->second.empty() || found->second == "true");
    if (parameter.kind == kSetting) parse_size(found->second);
  }
  BROMO_CHECK(known == arguments.size());
}

bool parse_command(std::string_view line) {
  const std::vector<std::string> words = split_command(line);
  BROMO_CHECK(std::ranges::count(words, "") == 0);
  if (words.empty()) return true;
  const ParsedArguments parsed = parse_arguments(kParameters, std::span(words).subspan(1));
  if (parsed.error.empty()) check_arguments(parsed.arguments);
  return parsed.error.empty();
}

std::string encode(const AttachRequest& request) {
  const auto [first, second, third] = request.arguments;
  std::string bytes;
  for (std::string_view text : {request.version, request.operation, first, second, third}) {
    bytes.append(text) += '\0';
  }
  return bytes;
}

}  // namespace

std::vector<std::string> seeds() {
  return {encode({"1", "dumpheap", {"a.hprof", "-all", "3"}}), encode({"1", "jcmd", {""}}),
          encode({"1", "jcmd", {"GC.heap_dump -all -gz=0x9 a.hprof"}}),
          encode({"1", "jcmd", {"Name show-classes=true -all=false jmx.port=1k filename=a"}}),
          encode({"1", "jcmd", {"Name  \"a b\" 'c=\"d\"'"}})};
}

bool run(Input input) {
  const std::optional<AttachRequest> request = parse_attach_request(as_text(input));
  if (!request) return false;
  const std::string whole = encode(*request);
  BROMO_CHECK(as_text(input).starts_with(whole));
  BROMO_CHECK(!parse_attach_request(std::string_view(whole).substr(0, whole.size() - 1)));
  return request->operation != "jcmd" || parse_command(request->arguments[0]);
}

}  // namespace bromo::fuzz
