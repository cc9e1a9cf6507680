// Any options. An input is a command line, with an option to a line. What follows a NUL is the
// text of every file that the options name.
#include "base/launch/flags.h"

#include <algorithm>

#include "base/check.h"
#include "base/launch/command_line.h"
#include "base/launch/command_line_sources.h"
#include "base/logging/log_file.h"
#include "base/logging/log_request.h"
#include "base/text.h"
#include "compiler/tiering/method_filter.h"
#include "fuzz/support/target.h"

static std::string_view file_text;

// These stand in for the VM's own, so that no input opens a file or prints.
std::optional<std::string> bromo::read_text_file(const std::string& path) {
  return path.empty() ? std::nullopt : std::optional<std::string>(file_text);
}
std::string bromo::configure_log(std::string_view text) {
  LogRequest request;
  return parse_log_request(text, request);
}
void bromo::write_fully(int descriptor, std::string_view text) {}

namespace bromo::fuzz {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kExamples[] = {
    "-Xmx1g\n-Xms64m\n-Xmn0x800000\n-Xss512k\n-Xminf0.2",
    "-Xint\n-Xmixed\n-Xcomp\n-Xbatch\n-Xshare:off\n-Xcheck:jni\n-Xrs\n-Xdebug",
    "-Da=b\n-Djava.ext.dirs=a:b\n-Dsun.boot.library.path=a:b\n-Djava.endorsed.dirs=",
    "-Djdk.module.addmods.0=a\n-Dcom.sun.management.jmxremote\n-XX:AutoBoxCacheMax=200",
    "--add-modules=a\n--add-opens=a/b=c\n--patch-module=java.base=a:b\n--illegal-access=deny",
    "--finalization=disabled\n--sun-misc-unsafe-memory-access=warn\n--enable-preview",
    "-Xbootclasspath/a:a:b\n-Xverify:all\n-Xverify:none\n-Xnoclassgc",
    "-ea\n-da:a.b...\n-ea:a.B\n-esa",
    "-javaagent:a.jar=b\n-agentlib:a=b\n-agentpath:/a=b\n-Xrunjdwp:a=b",
    "-verbose:gc\n-verbose:class\n-verbose:jni\n-Xloggc:a\n-Xlog",
    "-Xlog:gc*=debug,class+load=off:file=\"a:%p\":time,u,tags:filecount=3,filesize=1m",
    "-Xlog:all=warning:stderr:none",
    "-XX:CompileCommand=exclude,a/B.c\n-XX:CompileCommand=inline *.B::c*(I)V",
    "-XX:CompileOnly=java.lang.*::index*,*String.*Of",
    "-XX:+UseParNewGC\n-XX:+UseConcMarkSweepGC",
    "-XX:+UseG2GC\n-Xno\n-XX:+IgnoreUnrecognizedVMOptions",
    "-XX:VMOptionsFile=a\0-Xmx1g '-Da=b c'\n\t-Dd=\"e'f\""sv,
    "-XX:CompileCommandFile=a\0dontinline a.B::c # Why.\n\n exclude\t*.d"sv,
    "-XX:Flags=a\0+UseG1GC # Why.\nMaxHeapSize=1g HeapDumpPath='a b'"sv,
};

// What a flag prints as its value must be one that it takes.
void check_given_flags(const Options& options) {
  Options again;
  for (const std::string& name : options.flags_given) {
    const Flag& flag = *find_flag(name);
    if (std::holds_alternative<Collector>(flag.field)) continue;
    const std::string value = flag_value(flag, options);
    BROMO_CHECK(set_flag(flag, value, again).empty());
    BROMO_CHECK(flag_value(flag, again) == value);
  }
}

void match_patterns(const Options& options) {
  const auto match = [](std::string_view pattern) {
    matches_method_pattern(pattern, "java/lang/String", "indexOf");
  };
  for (std::string_view command : options.compile_commands) {
    match(command.substr(command.find_first_of(", ") + 1));
  }
  std::ranges::for_each(split(options.compile_only, ','), match);
}

}  // namespace

// The examples, and every flag at its default.
std::vector<std::string> seeds() {
  std::vector<std::string> all(std::begin(kExamples), std::end(kExamples));
  for (const Flag& flag : all_flags()) all.push_back(flag_as_option(flag, Options()));
  return all;
}

bool run(Input input) {
  const auto [command_line, file] = split_once(as_text(input), '\0');
  file_text = file;
  std::vector<VmOption> given;
  for (std::string_view option : split(command_line, '\n')) given.push_back({option});
  // That one ends the process.
  if (std::ranges::count(gather_options(given).options, "-Xlog:help") > 0) return false;
  const ParsedOptions parsed = parse_options(given, /*ignore_unrecognized=*/false);
  if (!parsed.error.empty()) return false;
  check_given_flags(parsed.options);
  match_patterns(parsed.options);
  return true;
}

}  // namespace bromo::fuzz
