// Such an instruction is: prefixes, an opcode from one of four maps, ModRM with perhaps SIB and a
// displacement, and perhaps an immediate (Intel's manual, volume 2, chapter 2).
#include "x64/memory_instruction.h"

#include <string_view>

namespace bromo {
namespace {

using namespace std::string_view_literals;

enum class OpcodeMap : uint8_t { kOneByte, k0F, k0F38, k0F3A };

bool is_among(uint8_t byte, std::string_view bytes) {
  return bytes.find(static_cast<char>(byte)) != std::string_view::npos;
}

// Moves `next` past REX, VEX or escape bytes, to the opcode.
OpcodeMap read_map(const uint8_t*& next) {
  if ((*next & 0xf0) == 0x40) next++;
  if (*next == 0xc5) {
    next += 2;
    return OpcodeMap::k0F;
  }
  if (*next == 0xc4) {
    next += 3;
    return static_cast<OpcodeMap>(next[-2] & 3);
  }
  if (*next != 0x0f) return OpcodeMap::kOneByte;
  next++;
  if (*next != 0x38 && *next != 0x3a) return OpcodeMap::k0F;
  return *next++ == 0x38 ? OpcodeMap::k0F38 : OpcodeMap::k0F3A;
}

// Of ModRM, SIB and the displacement.
size_t operand_length(const uint8_t* modrm) {
  const int mode = *modrm >> 6;
  const bool has_sib = (*modrm & 7) == 4;
  const bool has_no_base = mode == 0 && (modrm[has_sib ? 1 : 0] & 7) == 5;
  const size_t displacement = mode == 2 || has_no_base ? 4 : mode;
  return (has_sib ? 2 : 1) + displacement;
}

size_t immediate_length(OpcodeMap map, uint8_t opcode, uint8_t modrm, bool is_16_bit) {
  if (map == OpcodeMap::k0F3A) return 1;
  if (map == OpcodeMap::k0F38) return 0;
  if (map == OpcodeMap::k0F) return is_among(opcode, "\x70\xba\xc2\xc4\xc6"sv) ? 1 : 0;
  const bool is_test = (modrm >> 3 & 7) == 0;  // The only member of its group with an immediate.
  if (is_among(opcode, "\x6b\x80\x83\xc0\xc1\xc6"sv) || (opcode == 0xf6 && is_test)) return 1;
  if (is_among(opcode, "\x69\x81\xc7"sv) || (opcode == 0xf7 && is_test)) return is_16_bit ? 2 : 4;
  return 0;
}

}  // namespace

size_t memory_instruction_length(const uint8_t* start) {
  const uint8_t* next = start;
  bool is_16_bit = false;
  for (; is_among(*next, "\x66\x67\xf0\xf2\xf3"sv); next++) is_16_bit |= *next == 0x66;
  const OpcodeMap map = read_map(next);
  const uint8_t opcode = *next++;
  return (next - start) + operand_length(next) + immediate_length(map, opcode, *next, is_16_bit);
}

}  // namespace bromo
