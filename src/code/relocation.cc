#include "code/relocation.h"

#include <cstring>

namespace bromo {
namespace {

template <typename T>
void patch(Address field, Address value) {
  T bits = static_cast<T>(value);
  std::memcpy(pointer_at<void>(field), &bits, sizeof bits);
}

}  // namespace

void copy_and_relocate(std::span<const uint8_t> bytes, std::span<const Relocation> relocations,
                       Address destination) {
  std::memcpy(pointer_at<void>(destination), bytes.data(), bytes.size());
  for (const Relocation& relocation : relocations) {
    Address field = destination + relocation.offset;
    Address target = relocation.target + relocation.addend;
    if (relocation.kind == Relocation::Kind::kFunction) {
      patch<uint64_t>(field, target);
    } else if (relocation.kind == Relocation::Kind::kStub) {
      patch<uint32_t>(field, target - (field + sizeof(uint32_t)));
    } else {
      patch<uint32_t>(field, target);
    }
  }
}

}  // namespace bromo
