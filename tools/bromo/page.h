// The files of the inspector's page, which are built into the tool.
#pragma once

#include <string_view>

namespace bromo {

struct PageFile {
  std::string_view name;
  const char* type;
  std::string_view content;
};

// The empty name is the page itself. Null if there is no such file.
const PageFile* find_page_file(std::string_view name);

}  // namespace bromo
