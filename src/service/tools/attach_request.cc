#include "service/tools/attach_request.h"

#include "base/text.h"

namespace bromo {

std::optional<AttachRequest> parse_attach_request(std::string_view received) {
  constexpr size_t kStrings = 5;
  const std::vector<std::string_view> parts = split(received, '\0');
  if (parts.size() <= kStrings) return std::nullopt;  // The last part is what no NUL has ended.
  return AttachRequest{parts[0], parts[1], {parts[2], parts[3], parts[4]}};
}

}  // namespace bromo
