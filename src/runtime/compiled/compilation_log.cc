#include "runtime/compiled/compilation_log.h"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

#include "base/log.h"
#include "base/options.h"
#include "base/uptime.h"
#include "model/class.h"

namespace bromo {
namespace {

bool is_wanted() { return options().print_compilation || is_logged(LogTag::kJitCompilation); }

// As HotSpot numbers them, which is what tools and -XX:TieredStopAtLevel expect.
int level_of(const CodeIdentity& identity) {
  if (identity.tier == Tier::kOptimized) return 4;
  return identity.is_final ? 1 : 3;
}

std::string loop_suffix(const CodeIdentity& identity) {
  return identity.osr_bci ? fmt::format(" @ {}", to_number(*identity.osr_bci)) : "";
}

void write_line(const CodeIdentity& identity, std::string_view remark) {
  const Method& method = *identity.method;
  std::string line =
      fmt::format("{:4} {}{}{}     {}       {}{} ({} bytes)   {}", identity.number,
                  identity.osr_bci ? '%' : ' ', method.flags.is_synchronized() ? 's' : ' ',
                  method.shape->handlers.empty() ? ' ' : '!', level_of(identity),
                  qualified_name(method), loop_suffix(identity), method.shape->code.size(), remark);
  log(LogTag::kJitCompilation, "{}", line);
  if (!options().print_compilation) return;
  std::fputs(fmt::format("{:7} {}\n", uptime_nanos() / kNanosPerMilli, line).c_str(), stdout);
  std::fflush(stdout);
}

void add_to_perf_map(const CompiledMethod& code) {
  static const int kFile =
      open(fmt::format("/tmp/perf-{}.map", getpid()).c_str(),
           O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_NOFOLLOW | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (kFile < 0) return;
  std::string line =
      fmt::format("{:x} {:x} {}{} [{}]\n", code.entry(), code.size(), qualified_name(code.method()),
                  loop_suffix(code.identity()), level_of(code.identity()));
  [[maybe_unused]] ssize_t written = write(kFile, line.data(), line.size());
}

}  // namespace

std::string qualified_name(const Method& method) {
  return fmt::format("{}::{}", method.holder->external_name(), method.name());
}

void log_installation(const CompiledMethod& code, int64_t nanos) {
  if (options().write_perf_map) add_to_perf_map(code);
  if (!is_wanted()) return;
  write_line(code.identity(), fmt::format("{} bytes of code in {} us", code.size(), nanos / 1000));
}

void log_failure(const CodeIdentity& identity, std::string_view reason) {
  if (is_wanted()) write_line(identity, fmt::format("COMPILE SKIPPED: {}", reason));
}

void log_retirement(const CompiledMethod& code) {
  if (is_wanted()) write_line(code.identity(), "made not entrant");
}

}  // namespace bromo
