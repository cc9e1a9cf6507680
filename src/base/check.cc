#include "base/check.h"

#include <cstdio>
#include <cstdlib>

namespace bromo {

void abort_with(std::string_view message) {
  fmt::print(stderr, "Bromo internal error: {}\n", message);
  std::abort();
}

void fail_check(const char* condition, const char* file, int line) {
  fatal("{}:{}: check failed: {}", file, line, condition);
}

}  // namespace bromo
