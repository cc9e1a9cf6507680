#include "service/json.h"

#include "objects/strings.h"

namespace bromo {

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char16_t unit : from_modified_utf8(text)) {
    if (unit >= ' ' && unit <= '~' && unit != '"' && unit != '\\') {
      json += static_cast<char>(unit);
    } else {
      json += fmt::format("\\u{:04x}", static_cast<uint16_t>(unit));
    }
  }
  return json + '"';
}

JsonObject& JsonObject::add_member(std::string_view key, std::string_view json) {
  members_ += fmt::format("{}\"{}\":{}", members_.empty() ? "" : ",", key, json);
  return *this;
}

}  // namespace bromo
