// Broken VM invariants. What a Java program can cause is an exception instead: see result.h.
#pragma once

#include <fmt/core.h>

#include <string_view>
#include <utility>

namespace bromo {

// Prints the message and aborts, which also produces the crash report.
[[noreturn, gnu::cold]] void abort_with(std::string_view message);
[[noreturn, gnu::cold]] void fail_check(const char* condition, const char* file, int line);

template <typename... Args>
[[noreturn]] void fatal(fmt::format_string<Args...> format, Args&&... args) {
  abort_with(fmt::format(format, std::forward<Args>(args)...));
}

#ifdef NDEBUG
inline constexpr bool kDebugBuild = false;
#else
inline constexpr bool kDebugBuild = true;
#endif

}  // namespace bromo

// Checked in every build.
#define BROMO_CHECK(condition)                  \
  (__builtin_expect(!!(condition), 1) ? (void)0 \
                                      : ::bromo::fail_check(#condition, __FILE__, __LINE__))

// Checked in debug builds only.
#define BROMO_ASSERT(condition) (::bromo::kDebugBuild ? BROMO_CHECK(condition) : (void)0)

#define BROMO_UNREACHABLE() ::bromo::fail_check("unreachable", __FILE__, __LINE__)
