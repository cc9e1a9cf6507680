// Builds JSON text, for the `bromo` tool and its page.
//
//   JsonObject().add("name", "eden").add("sizes", JsonArray().add(1).add(2)).text()
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <type_traits>

namespace bromo {

// Takes modified UTF-8, and gives ASCII.
std::string json_string(std::string_view text);

template <typename T>
std::string to_json(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", value);
  } else if constexpr (std::is_convertible_v<T, std::string_view>) {
    return json_string(value);
  } else {
    return value.text();
  }
}

class JsonArray {
 public:
  template <typename T>
  JsonArray& add(const T& value) {
    items_ += (items_.empty() ? "" : ",") + to_json(value);
    return *this;
  }
  std::string text() const { return "[" + items_ + "]"; }

 private:
  std::string items_;
};

class JsonObject {
 public:
  template <typename T>
  JsonObject& add(std::string_view key, const T& value) {
    return add_member(key, to_json(value));
  }
  std::string text() const { return "{" + members_ + "}"; }

 private:
  JsonObject& add_member(std::string_view key, std::string_view json);

  std::string members_;
};

}  // namespace bromo
