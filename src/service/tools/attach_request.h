// What an attached tool sends: five strings that each end in NUL.
#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace bromo {

using AttachArguments = std::array<std::string_view, 3>;

struct AttachRequest {
  std::string_view version;  // Of the protocol.
  std::string_view operation;
  AttachArguments arguments;
};

// Views of `received`, or nothing if the request is not complete yet.
std::optional<AttachRequest> parse_attach_request(std::string_view received);

}  // namespace bromo
