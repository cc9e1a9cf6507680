#include "cache/store/identity.h"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cctype>

#include "base/bits.h"
#include "base/launch/command_line.h"
#include "base/options.h"
#include "base/text.h"

// The linker defines it as this library's ELF header.
extern "C" const Elf64_Ehdr own_header asm("__ehdr_start");

namespace bromo::cache {
namespace {

constexpr size_t kLongestProgramName = 60;

// The notes include the linker's hash of the whole library.
Digest build_id() {
  Address base = address_of(&own_header);
  Digest id;
  for (const Elf64_Phdr& part :
       std::span(pointer_at<const Elf64_Phdr>(base + own_header.e_phoff), own_header.e_phnum)) {
    if (part.p_type != PT_NOTE) continue;
    id = combine(id, digest_of({pointer_at<const uint8_t>(base + part.p_vaddr), part.p_memsz}));
  }
  return id;
}

// Reading all of the runtime image would take longer than a short program does. Its size, the start
// of its index and the version that `release` gives change with any rebuild.
Digest jdk_id() {
  std::array<uint8_t, kPageSize> start{};
  int file = open((options().java_home + "/lib/modules").c_str(), O_RDONLY | O_CLOEXEC);
  ssize_t got = read(file, start.data(), start.size());
  off_t size = lseek(file, 0, SEEK_END);
  close(file);
  return combine(digest_of(start), got, size,
                 digest_of(read_text_file(options().java_home + "/release").value_or("")));
}

// Surefire runs tests from a jar that is named for the time, and other tools use a random number.
std::string_view without_serial_number(std::string_view name) {
  constexpr size_t kLeastDigits = 6;
  size_t digits = 0;
  for (size_t end = 1; end <= name.size(); end++) {
    digits = std::isdigit(static_cast<uint8_t>(name[end - 1])) != 0 ? digits + 1 : 0;
    if (digits == kLeastDigits) return name.substr(0, end - digits);
  }
  return name;
}

}  // namespace

Digest store_id() { return combine(build_id(), jdk_id()); }

std::string shelf_name(Digest store) {
  std::string command = given_property("sun.java.command");
  std::string_view main = split_once(command, ' ').before;
  main.remove_prefix(main.rfind('/') + 1);
  if (main.ends_with(".jar")) main = without_serial_number(main);
  std::string name(main.substr(0, kLongestProgramName));
  for (char& c : name) {
    if (std::isalnum(static_cast<uint8_t>(c)) == 0 && c != '.') c = '_';
  }
  if (name.empty() || name[0] == '.') name.insert(0, "java");
  return fmt::format("{}-{:016x}", name, store.low);
}

}  // namespace bromo::cache
