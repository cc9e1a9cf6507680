#include "base/launch/command_line.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <map>

#include "base/launch/flags.h"
#include "base/text.h"
#include "temporary_folder.h"

namespace bromo {
namespace {

ParsedOptions parse(std::string_view line) {
  std::vector<VmOption> given;
  for (const std::string_view word : words_of(line)) given.push_back({word, nullptr});
  return parse_options(given, false);
}

Options accept(std::string_view line) {
  ParsedOptions parsed = parse(line);
  EXPECT_EQ(parsed.error, "") << line;
  return std::move(parsed.options);
}

using Properties = std::map<std::string, std::string>;

Properties properties_of(std::string_view line) {
  const Options options = accept(line);
  return {options.properties.begin(), options.properties.end()};
}

TEST(CommandLine, SizesTakeSuffixesAndTheLastOneWins) {
  const Options options = accept("-Xmx1g -Xmx64M -Xms0x200000 -Xmn512k -XX:ThreadStackSize=256");
  EXPECT_EQ(options.max_heap_size, 64 * kMB);
  EXPECT_EQ(options.initial_heap_size, 2 * kMB);
  EXPECT_EQ(options.max_new_size, 512 * kKB);
  EXPECT_EQ(options.thread_stack_size, 256 * kKB);
}

TEST(CommandLine, OptionsThatTheLibraryReadsBecomeProperties) {
  EXPECT_EQ(properties_of("--add-opens=a/b=c --add-opens=d/e=f --module-path=x --module-path=y "
                          "-Dk=1 -Dk=2=3 -Dbare -XX:MaxDirectMemorySize=1k "
                          "-Xbootclasspath/a:p -Xbootclasspath/a:q"),
            (Properties{{"jdk.module.addopens.0", "a/b=c"},
                        {"jdk.module.addopens.1", "d/e=f"},
                        {"jdk.module.path", "y"},
                        {"k", "2=3"},
                        {"bare", ""},
                        {"sun.nio.MaxDirectMemorySize", "1024"},
                        {"jdk.boot.class.path.append", "p:q"}}));
}

TEST(CommandLine, ModulePropertiesCannotBeForged) {
  EXPECT_EQ(properties_of("-Djdk.module.addopens.0=a/b=c -Djdk.module.main=m"),
            (Properties{{"jdk.module.main", "m"}}));
}

TEST(CommandLine, AssertionRulesKeepTheirOrder) {
  const Options options = accept("-ea -da:a.b... -ea:a.b.C -ea:... -esa");
  EXPECT_TRUE(options.enable_assertions && options.enable_system_assertions);
  std::string rules;
  for (const AssertionRule& rule : options.assertion_rules) {
    rules += (rule.enabled ? "+" : "-") + rule.name + (rule.is_package ? "* " : " ");
  }
  EXPECT_EQ(rules, "-a.b* +a.b.C +* ");
}

TEST(CommandLine, CollectorFlagsMayAgreeOrCancel) {
  EXPECT_EQ(accept("-XX:+UseConcMarkSweepGC -XX:+UseParNewGC").collector, Collector::kCms);
  EXPECT_EQ(accept("-XX:+UseParallelGC -XX:+UseParallelOldGC").collector, Collector::kParallel);
  EXPECT_EQ(accept("-XX:+UseG1GC -XX:+UseSerialGC -XX:-UseG1GC").collector, Collector::kSerial);
}

TEST(CommandLine, BadOptionsAreNamed) {
  const std::pair<std::string_view, std::string_view> cases[] = {
      {"-Xfoo", "Unrecognized option: -Xfoo"},
      {"-XX:+Qwerty", "Unrecognized VM option 'Qwerty'"},
      {"-XX:+UseSerialG", "Did you mean '(+/-)UseSerialGC'?"},
      {"-XX:newratio=3", "Did you mean 'NewRatio=<value>'?"},
      {"-XX:UseSerialGC", "Missing +/- setting for VM option 'UseSerialGC'"},
      {"-XX:+NewRatio", "Unexpected +/- setting in VM option 'NewRatio'"},
      {"-XX:NewRatio=-1", "Improperly specified VM option 'NewRatio=-1'"},
      {"-XX:MaxRAMPercentage=nan", "Improperly specified VM option 'MaxRAMPercentage=nan'"},
      {"-XX:SurvivorRatio=0", "SurvivorRatio=0 is outside the allowed range [ 1 ..."},
      {"-Xmx", "Invalid maximum heap size: -Xmx"},
      {"-Xmx99999999999t", "Invalid maximum heap size: -Xmx99999999999t"},
      {"-Xmx1k", "Too small maximum heap"},
      {"-Xms2g -Xmx1g", "Initial heap size set to a larger value than the maximum heap size"},
      {"-Xss1k", "Specify at least"},
      {"-XX:+UseG1GC -XX:+UseSerialGC", "collectors selected: UseSerialGC and UseG1GC"},
      {"-Xlog:gc=loud", "Invalid level 'loud'"},
      {"--patch-module=m", "Missing '='"},
      {"-XX:VMOptionsFile=/no/such/file", "Could not open options file '/no/such/file'"},
  };
  for (const auto& [line, expected] : cases) {
    const std::string error = parse(line).error;
    EXPECT_NE(error.find(expected), std::string::npos) << line << " gave: " << error;
  }
}

TEST(CommandLine, UnknownOptionsCanBeIgnoredButBadValuesCannot) {
  accept("-XX:+Qwerty -Xfoo -XX:+IgnoreUnrecognizedVMOptions");
  EXPECT_NE(parse("-XX:+IgnoreUnrecognizedVMOptions -XX:NewRatio=x").error, "");
}

TEST(CommandLine, TuningFlagsOfOtherVmsAreAccepted) {
  accept("-XX:-TieredCompilation -XX:CompileCommand=quiet -XX:+UseStringDeduplication -Xshare:off");
}

TEST(CommandLine, EnvironmentSurroundsTheLaunchersOptions) {
  setenv("JAVA_TOOL_OPTIONS", "-Da=first -Db=first '-Dc=two words'", 1);
  setenv("_JAVA_OPTIONS", "-Db=last", 1);
  EXPECT_EQ(properties_of("-Da=given -Db=given"),
            (Properties{{"a", "given"}, {"b", "last"}, {"c", "two words"}}));
  setenv("_JAVA_OPTIONS", "-Db='open", 1);
  EXPECT_EQ(parse("").error, "Unmatched quote in _JAVA_OPTIONS");
  unsetenv("JAVA_TOOL_OPTIONS");
  unsetenv("_JAVA_OPTIONS");
}

TEST(CommandLine, OptionsComeFromFiles) {
  const TemporaryFolder folder;
  const std::string flags = folder.write("flags", "# Ratios\nNewRatio=3 SurvivorRatio=4\n");
  const std::string more = folder.write("options", "-Xint\n-XX:NewRatio=5 -XX:Flags=" + flags);
  const Options options = accept("-XX:VMOptionsFile=" + more);
  EXPECT_EQ(options.execution_mode, ExecutionMode::kInterpreted);
  EXPECT_EQ(options.new_ratio, 5);
  EXPECT_EQ(options.survivor_ratio, 4);
}

TEST(CommandLine, CompileCommandsComeFromAFile) {
  const TemporaryFolder folder;
  const std::string file =
      folder.write("commands", "# Hints\n\ndontinline,a/B.c\n  exclude  a/B d # Slow\n");
  EXPECT_EQ(accept("-XX:CompileCommand=quiet -XX:CompileCommandFile=" + file).compile_commands,
            (std::vector<std::string>{"quiet", "dontinline,a/B.c", "exclude a/B d"}));
  EXPECT_TRUE(accept("-XX:CompileCommandFile=/no/such/file").compile_commands.empty());
}

TEST(Flags, EveryDefaultIsInRangeAndReadsBack) {
  for (const Flag& flag : all_flags()) {
    Options options;
    const std::string value = flag_value(flag, options);
    EXPECT_EQ(find_flag(flag.name), &flag) << flag.name << " has two rows";
    EXPECT_EQ(set_flag(flag, value, options), "");
    EXPECT_EQ(flag_value(flag, options), value);
  }
}

}  // namespace
}  // namespace bromo
