#include "classfile/jdk_classes.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>

#include "base/check.h"

namespace bromo {
namespace {

// Two tables of `table_length` words follow, then the locations, the strings and the resources.
struct ImageHeader {
  uint32_t magic, version, flags, resource_count, table_length, locations_size, strings_size;
};

enum Attribute { kEnd, kModule, kParent, kBase, kExtension, kOffset, kCompressedSize, kSize };
using Location = std::array<uint64_t, kSize + 1>;

// Each attribute is a byte that holds its kind and length, and then a big-endian number.
Location read_location(const uint8_t* at) {
  Location location{};
  while (*at >> 3 != kEnd) {
    uint64_t& value = location.at(*at >> 3);
    for (int length = (*at++ & 7) + 1; length > 0; length--) value = value << 8 | *at++;
  }
  return location;
}

const ImageHeader& map_image() {
  int file = open(BROMO_HOST_JDK "/lib/modules", O_RDONLY);
  void* image = mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  BROMO_CHECK(image != MAP_FAILED);
  close(file);
  return *static_cast<const ImageHeader*>(image);
}

std::map<std::string, JdkClass, std::less<>> read_classes() {
  const ImageHeader& header = map_image();
  const uint32_t* offsets = reinterpret_cast<const uint32_t*>(&header + 1) + header.table_length;
  const auto* locations = reinterpret_cast<const uint8_t*>(offsets + header.table_length);
  const uint8_t* strings = locations + header.locations_size;
  const uint8_t* resources = strings + header.strings_size;

  std::map<std::string, JdkClass, std::less<>> classes;
  for (uint32_t offset : std::span(offsets, header.table_length)) {
    Location location = read_location(locations + offset);
    auto text = [&](Attribute attribute) {
      return std::string(reinterpret_cast<const char*>(strings + location[attribute]));
    };
    if (text(kExtension) != "class" || text(kBase) == "module-info") continue;
    BROMO_CHECK(location[kCompressedSize] == 0);
    classes[text(kParent) + '/' + text(kBase)] = {text(kModule),
                                                  {resources + location[kOffset], location[kSize]}};
  }
  return classes;
}

}  // namespace

const std::map<std::string, JdkClass, std::less<>>& jdk_classes() {
  static const auto kClasses = read_classes();
  return kClasses;
}

}  // namespace bromo
