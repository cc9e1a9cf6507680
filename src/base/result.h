// Java exceptions in C++ signatures. The throwable itself stays rooted in the thread.
#pragma once

#include <type_traits>
#include <utility>

#include "base/check.h"

namespace bromo {

// Says that the current thread has a pending exception. Converts to any Result.
struct [[nodiscard]] Thrown {};

template <typename T>
class [[nodiscard]] Result {
 public:
  template <typename U = T>
    requires std::is_convertible_v<U&&, T>
  Result(U&& value) : value_(std::forward<U>(value)), ok_(true) {}
  Result(Thrown /*unused*/) : value_(), ok_(false) {}

  bool ok() const { return ok_; }
  T value() && {
    BROMO_ASSERT(ok_);
    return std::move(value_);
  }
  const T& value() const& {
    BROMO_ASSERT(ok_);
    return value_;
  }
  T value_or(T fallback) && { return ok_ ? std::move(value_) : std::move(fallback); }

 private:
  T value_;
  bool ok_;
};

template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Thrown /*unused*/) : ok_(false) {}

  bool ok() const { return ok_; }
  void value() const { BROMO_ASSERT(ok_); }

 private:
  bool ok_ = true;
};

}  // namespace bromo

// Yields the value of a Result, or returns from the enclosing function if it holds none.
#define BROMO_TRY(...)                   \
  ({                                     \
    auto bromo_result = (__VA_ARGS__);   \
    if (!bromo_result.ok()) [[unlikely]] \
      return ::bromo::Thrown{};          \
    std::move(bromo_result).value();     \
  })
