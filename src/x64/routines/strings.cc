// The loops of StringLatin1, StringUTF16 and StringCoding. Each is written once, for text of either
// width: Latin-1 is held in Bytes, and UTF-16 in Utf16 or Chars.
#include <immintrin.h>
#include <sys/platform/x86.h>

#include <span>

#include "x64/routines/arguments.h"
#include "x64/routines/polynomial_hash.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

constexpr uint16_t kMaxAscii = 0x7f, kMaxLatin1 = 0xff;
constexpr int32_t kCharLanes = kVectorSize / sizeof(uint16_t);

Outcome equals(Bytes left, Bytes right) {
  if (!left || !right) return kDeclined;
  return left.length() == right.length() && are_equal(left.at(0), right.at(0), left.length());
}

template <typename Left, typename Right>
Outcome compare(Left left, Right right) {
  if (!left || !right) return kDeclined;
  int32_t common = std::min(left.length(), right.length());
  int32_t index = mismatch(left.at(0), right.at(0), common);
  return index == common ? left.length() - right.length() : *left.at(index) - *right.at(index);
}

template <typename Text>
Outcome hash_code(Text text) {
  if (!text) return kDeclined;
  return polynomial_hash(0, text.at(0), text.length());
}

[[gnu::noinline]] Outcome index_of_byte(Array* bytes, int32_t wanted, int32_t from, int32_t end) {
  const auto* start = bytes->data<uint8_t>();
  const void* found = std::memchr(start + from, wanted, end - from);
  return found == nullptr ? -1 : static_cast<int32_t>(static_cast<const uint8_t*>(found) - start);
}

template <typename Text>
Outcome index_of_char(Text text, int32_t wanted, int32_t from, int32_t end) {
  using Lane = Text::Element;
  if (!text.holds(from, int64_t{end} - from)) return kDeclined;
  if (sizeof(Lane) > 1 && wanted != static_cast<Lane>(wanted)) return -1;
  if (sizeof(Lane) == 1 && end - from >= kLongRun)
    return index_of_byte(text.array, wanted, from, end);
  Vector pattern = broadcast<Lane>(wanted);
  int32_t index = from + find_first<Lane>(end - from, [&](int64_t i) {
                    return equal_mask<Lane>(load_vector(text.at(from + i)), pattern);
                  });
  return index == end ? -1 : index;
}

Outcome last_index_of_byte(Bytes text, int32_t wanted, int32_t from) {
  if (!text) return kDeclined;
  if (from < 0 || wanted != static_cast<uint8_t>(wanted)) return -1;
  const void* found = memrchr(text.at(0), wanted, std::min(from, text.length() - 1) + 1);
  return found == nullptr ? -1
                          : static_cast<int32_t>(static_cast<const uint8_t*>(found) - text.at(0));
}

// The first place from `from` on that has the pattern's first and last character, or else `end`.
template <typename Lane, typename Part>
[[gnu::always_inline]] inline int32_t find_candidate(const Lane* text,
                                                     std::span<const Part> pattern, int32_t from,
                                                     int32_t end) {
  Vector first = broadcast<Lane>(pattern.front());
  Vector last = broadcast<Lane>(pattern.back());
  return from + find_first<Lane>(end - from, [=](int64_t i) {
           return equal_mask<Lane>(load_vector(text + from + i), first) &
                  equal_mask<Lane>(load_vector(text + from + i + pattern.size() - 1), last);
         });
}

// Kept apart, since most searches of short texts find no candidate and need few registers.
template <typename Lane, typename Part>
[[gnu::noinline]] Outcome find_match(const Lane* text, std::span<const Part> pattern,
                                     int32_t candidate, int32_t end) {
  auto length = static_cast<int32_t>(pattern.size());
  for (; candidate < end; candidate = find_candidate(text, pattern, candidate + 1, end)) {
    if (mismatch(text + candidate, pattern.data(), length) == length) return candidate;
  }
  return -1;
}

template <typename Text, typename Pattern>
[[gnu::always_inline]] inline Outcome index_of_from(Text text, int32_t text_length, Pattern pattern,
                                                    int32_t pattern_length, int32_t from) {
  if (!text.holds(0, text_length) || !pattern.holds(0, pattern_length)) return kDeclined;
  if (from < 0 || pattern_length == 0) return kDeclined;
  std::span<const typename Pattern::Element> wanted(pattern.at(0), pattern_length);
  int32_t end = text_length - pattern_length + 1;
  if (from >= end) return -1;
  int32_t candidate = find_candidate(text.at(0), wanted, from, end);
  if (candidate == end) return -1;
  return find_match(text.at(0), wanted, candidate, end);
}

template <typename Text, typename Pattern>
Outcome index_of(Text text, Pattern pattern) {
  if (!text || !pattern) return kDeclined;
  if (pattern.length() == 0) return 0;
  return index_of_from(text, text.length(), pattern, pattern.length(), 0);
}

// Widens or narrows so many characters, each of which fits.
template <int kCount, typename From, typename To>
void convert_part(const From* from, To* to) {
  Vector chars{};
  std::memcpy(&chars, from, kCount * sizeof(From));
  chars = sizeof(To) > 1 ? _mm_unpacklo_epi8(chars, Vector{}) : _mm_packus_epi16(chars, chars);
  std::memcpy(to, &chars, kCount * sizeof(To));
}

// The last part may overlap the one before.
template <int kCount = kCharLanes, typename From, typename To>
[[gnu::always_inline]] inline void convert(const From* from, To* to, int64_t count) {
  if (count < kCount) {
    if constexpr (kCount > 1) convert<kCount / 2>(from, to, count);
    return;
  }
  convert_part<kCount>(from, to);
  if constexpr (kCount == kCharLanes) {
    for (int64_t i = kCount; i < count - kCount; i += kCount)
      convert_part<kCount>(from + i, to + i);
  }
  convert_part<kCount>(from + count - kCount, to + count - kCount);
}

template <typename Wide>
Outcome inflate(Bytes from, int32_t from_index, Wide to, int32_t to_index, int32_t count) {
  if (!from.holds(from_index, count) || !to.holds(to_index, count)) return kDeclined;
  convert(from.at(from_index), to.at(to_index), count);
  return {};
}

// Copies characters up to the first that exceeds `kMax`, and returns their number.
template <typename Wide, uint16_t kMax>
Outcome encode(Wide from, int32_t from_index, Bytes to, int32_t to_index, int32_t count) {
  if (!from.holds(from_index, count) || !to.holds(to_index, count)) return kDeclined;
  const uint16_t* chars = from.at(from_index);
  // A few characters were often just stored one by one, and a vector load would wait for those.
  if (count <= kCharLanes) {
    int32_t i = 0;
    for (uint8_t* out = to.at(to_index); i < count && chars[i] <= kMax; i++) out[i] = chars[i];
    return i;
  }
  auto misfits = [](Vector lanes) {
    return equal_mask<uint16_t>(lanes & broadcast<uint16_t>(~kMax & UINT16_MAX), Vector{}) ^
           kFullMask;
  };
  int32_t done = 0;
  for (; count - done > 2 * kCharLanes; done += 2 * kCharLanes) {
    Vector first = load_vector(chars + done), second = load_vector(chars + done + kCharLanes);
    if (misfits(first | second) != 0) break;
    store_vector(to.at(to_index + done), _mm_packus_epi16(first, second));
  }
  int32_t fitting = find_first<uint16_t>(
      count - done, [=](int64_t i) { return misfits(load_vector(chars + done + i)); });
  convert(chars + done, to.at(to_index + done), fitting);
  return done + fitting;
}

Outcome get_chars(Utf16 from, int32_t start, int32_t end, Chars to, int32_t to_index) {
  int64_t count = int64_t{end} - start;
  if (!from.holds(start, count) || !to.holds(to_index, count)) return kDeclined;
  std::memcpy(to.at(to_index), from.at(start), count * sizeof(uint16_t));
  return {};
}

// Returns how many bytes are known not to be negative.
[[gnu::target("avx2")]] int32_t skip_wide_positives(const uint8_t* bytes, int32_t count) {
  constexpr int32_t kStride = 4 * sizeof(__m256i);
  int32_t skipped = 0;
  for (; count - skipped > kStride; skipped += kStride) {
    __m256i all{};
    for (int i = 0; i < kStride; i += sizeof(__m256i)) {
      all |= _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + skipped + i));
    }
    if (_mm256_movemask_epi8(all) != 0) break;
  }
  return skipped;
}

int32_t find_negative(const uint8_t* bytes, int32_t count) {
  constexpr int32_t kStride = 4 * kVectorSize;
  bool is_wide = count > 4 * kLongRun && CPU_FEATURE_ACTIVE(AVX2);
  int32_t skipped = is_wide ? skip_wide_positives(bytes, count) : 0;
  for (; count - skipped > kStride; skipped += kStride) {
    Vector all{};
    for (int i = 0; i < kStride; i += kVectorSize) all |= load_vector(bytes + skipped + i);
    if (_mm_movemask_epi8(all) != 0) break;
  }
  return skipped + find_first<uint8_t>(count - skipped, [=](int64_t i) {
           return _mm_movemask_epi8(load_vector(bytes + skipped + i));
         });
}

Outcome has_negatives(Bytes bytes, int32_t start, int32_t count) {
  if (!bytes.holds(start, count)) return kDeclined;
  return find_negative(bytes.at(start), count) != count;
}

Outcome count_positives(Bytes bytes, int32_t start, int32_t count) {
  if (!bytes.holds(start, count)) return kDeclined;
  return find_negative(bytes.at(start), count);
}

}  // namespace

LibraryRoutine for_latin1_strings(const Method& method) {
  return choose(method, {
                            {"equals", "([B[B)Z", equals},
                            {"compareTo", "([B[B)I", compare<Bytes, Bytes>},
                            {"compareToUTF16", "([B[B)I", compare<Bytes, Utf16>},
                            {"hashCode", "([B)I", hash_code<Bytes>},
                            {"indexOfChar", "([BIII)I", index_of_char<Bytes>},
                            {"indexOf", "([B[B)I", index_of<Bytes, Bytes>},
                            {"indexOf", "([BI[BII)I", index_of_from<Bytes, Bytes>},
                            {"lastIndexOf", "([BII)I", last_index_of_byte},
                            {"inflate", "([BI[CII)V", inflate<Chars>},
                            {"inflate", "([BI[BII)V", inflate<Utf16>},
                        });
}

LibraryRoutine for_utf16_strings(const Method& method) {
  return choose(method, {
                            {"equals", "([B[B)Z", equals},
                            {"compareTo", "([B[B)I", compare<Utf16, Utf16>},
                            {"compareToLatin1", "([B[B)I", compare<Utf16, Bytes>},
                            {"hashCode", "([B)I", hash_code<Utf16>},
                            {"indexOfChar", "([BIII)I", index_of_char<Utf16>},
                            {"indexOf", "([B[B)I", index_of<Utf16, Utf16>},
                            {"indexOf", "([BI[BII)I", index_of_from<Utf16, Utf16>},
                            {"indexOfLatin1", "([B[B)I", index_of<Utf16, Bytes>},
                            {"indexOfLatin1", "([BI[BII)I", index_of_from<Utf16, Bytes>},
                            // JDK 17's own return 0 where these stop short, but its callers
                            // only compare the result with the length.
                            {"compress", "([CI[BII)I", encode<Chars, kMaxLatin1>},
                            {"compress", "([BI[BII)I", encode<Utf16, kMaxLatin1>},
                            {"getChars", "([BII[CI)V", get_chars},
                        });
}

LibraryRoutine for_string_coding(const Method& method) {
  return choose(method, {
                            {"hasNegatives", "([BII)Z", has_negatives},
                            {"countPositives", "([BII)I", count_positives},
                            {"implEncodeISOArray", "([BI[BII)I", encode<Utf16, kMaxLatin1>},
                            {"implEncodeISOArray", "([CI[BII)I", encode<Chars, kMaxLatin1>},
                            {"implEncodeAsciiArray", "([CI[BII)I", encode<Chars, kMaxAscii>},
                        });
}

}  // namespace bromo::routines
