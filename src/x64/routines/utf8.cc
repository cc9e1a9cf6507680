// UTF-8 (RFC 3629) for strings that do not fit Latin-1. Even those are mostly ASCII, so both
// directions convert a whole vector at each run of it, and keep as much as was ASCII.
#include "x64/routines/utf8.h"

#include "x64/routines/arguments.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

// The least code point that takes so many bytes.
constexpr uint32_t kTwoBytes = 0x80, kThreeBytes = 0x800, kFourBytes = 0x10000;
constexpr uint32_t kLastCodePoint = 0x10ffff;
constexpr uint32_t kHighSurrogates = 0xd800, kLowSurrogates = 0xdc00;
constexpr ptrdiff_t kCharLanes = kVectorSize / sizeof(uint16_t);

bool is_surrogate(uint32_t c) { return c >> 11 == kHighSurrogates >> 11; }

bool starts_pair(const uint16_t* at, const uint16_t* end) {
  return at[0] >> 10 == kHighSurrogates >> 10 && at + 1 != end &&
         at[1] >> 10 == kLowSurrogates >> 10;
}

template <int kLength>
void put_sequence(uint32_t code_point, uint8_t*& out) {
  *out++ = static_cast<uint8_t>(0xff00 >> kLength | code_point >> 6 * (kLength - 1));
  for (int i = kLength - 2; i >= 0; i--) *out++ = 0x80 | (code_point >> 6 * i & 0x3f);
}

// Zero if it is cut short or not in its shortest form.
template <int kLength>
uint32_t take_sequence(const uint8_t*& at, const uint8_t* end, uint32_t least) {
  if (end - at < kLength) return 0;
  uint32_t code_point = *at++ & 0x7f >> kLength;
  for (int i = 1; i < kLength; i++) {
    if (*at >> 6 != 0b10) return 0;
    code_point = code_point << 6 | (*at++ & 0x3f);
  }
  return code_point >= least ? code_point : 0;
}

// Of a sequence that is not ASCII. Zero if that is malformed.
uint32_t take_code_point(const uint8_t*& at, const uint8_t* end) {
  if (*at >> 5 == 0b110) return take_sequence<2>(at, end, kTwoBytes);
  if (*at >> 4 == 0b1110) return take_sequence<3>(at, end, kThreeBytes);
  return *at >> 3 == 0b11110 ? take_sequence<4>(at, end, kFourBytes) : 0;
}

// Returns where the characters end. Declines malformed input, and the method then writes over what
// this has. What lies beyond the end is cut off by the caller.
Outcome decode(Bytes from, int32_t start, int32_t end_index, Utf16 to, int32_t to_index,
               int32_t /*replaces*/) {
  int64_t count = int64_t{end_index} - start;
  if (!from.holds(start, count) || !to.holds(to_index, count)) return kDeclined;
  uint16_t* out = to.at(to_index);
  for (const uint8_t *at = from.at(start), *end = at + count; at < end;) {
    if (*at >= kTwoBytes) {
      uint32_t code_point = take_code_point(at, end);
      if (code_point == 0 || code_point > kLastCodePoint || is_surrogate(code_point)) {
        return kDeclined;
      }
      if (code_point >= kFourBytes) *out++ = kHighSurrogates + ((code_point - kFourBytes) >> 10);
      *out++ = code_point >= kFourBytes ? kLowSurrogates + (code_point & 0x3ff) : code_point;
    } else if (end - at >= kVectorSize) {
      Vector bytes = load_vector(at);
      store_vector(out, _mm_unpacklo_epi8(bytes, Vector{}));
      store_vector(out + kCharLanes, _mm_unpackhi_epi8(bytes, Vector{}));
      int ascii = __builtin_ctz(_mm_movemask_epi8(bytes) | (kFullMask + 1));
      at += ascii;
      out += ascii;
    } else {
      *out++ = *at++;
    }
  }
  return static_cast<int32_t>(out - to.at(0));
}

}  // namespace

Utf8Size measure_utf8(std::span<const uint16_t> chars) {
  constexpr size_t kChunk = 4096;  // Its counts fit in lanes as narrow as the characters.
  Utf8Size size;
  uint16_t surrogates = 0;
  for (size_t start = 0; start < chars.size(); start += kChunk) {
    uint16_t bytes = 0;
    for (uint16_t c : chars.subspan(start, std::min(kChunk, chars.size() - start))) {
      bytes += 1 + (c >= kTwoBytes ? 1 : 0) + (c >= kThreeBytes ? 1 : 0);
      surrogates |= is_surrogate(c) ? 1 : 0;
    }
    size.bytes += bytes;
  }
  if (surrogates == 0) return size;
  // So far each counts as three bytes. A pair takes four, and a question mark one.
  for (size_t i = 0; i < chars.size(); i++) {
    if (!is_surrogate(chars[i])) continue;
    size.bytes -= 2;
    if (starts_pair(&chars[i], chars.data() + chars.size())) {
      i++;
    } else {
      size.has_lone_surrogate = true;
    }
  }
  return size;
}

void encode_utf8(std::span<const uint16_t> chars, uint8_t* out) {
  for (const uint16_t *at = chars.data(), *end = at + chars.size(); at < end;) {
    if (*at < kTwoBytes && end - at >= kVectorSize) {
      // As signed numbers, the largest characters would saturate to zero.
      auto at_most_byte = [](Vector lanes) {
        return _mm_sub_epi16(lanes, _mm_subs_epu16(lanes, broadcast<uint16_t>(UINT8_MAX)));
      };
      Vector bytes = _mm_packus_epi16(at_most_byte(load_vector(at)),
                                      at_most_byte(load_vector(at + kCharLanes)));
      store_vector(out, bytes);
      int ascii = __builtin_ctz(_mm_movemask_epi8(bytes) | (kFullMask + 1));
      at += ascii;
      out += ascii;
    } else if (*at < kTwoBytes) {
      *out++ = static_cast<uint8_t>(*at++);
    } else if (*at < kThreeBytes) {
      put_sequence<2>(*at++, out);
    } else if (!is_surrogate(*at)) {
      put_sequence<3>(*at++, out);
    } else if (starts_pair(at, end)) {
      put_sequence<4>(kFourBytes + ((at[0] - kHighSurrogates) << 10) + (at[1] - kLowSurrogates),
                      out);
      at += 2;
    } else {
      *out++ = '?';
      at++;
    }
  }
}

LibraryRoutine for_utf8(const Method& method) {
  return choose(method, {{"decodeUTF8_UTF16", "([BII[BIZ)I", decode}});
}

}  // namespace bromo::routines
