// Base64 (RFC 4648), twelve bytes to sixteen characters at a step, or four times as many where
// the CPU can permute the bytes of a 512-bit vector.
//
// Paper: Muła and Lemire, "Faster Base64 Encoding and Decoding Using AVX2 Instructions" (2018).
#include <immintrin.h>
#include <sys/platform/x86.h>

#include <array>

#include "x64/routines/arguments.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

constexpr int32_t kBytesPerStep = 12;

// The characters for 62 and 63.
struct Alphabet {
  explicit Alphabet(int32_t is_url) : plus(is_url ? '-' : '+'), slash(is_url ? '_' : '/') {}

  char plus, slash;
};

constexpr int32_t kWideChars = sizeof(__m512i);
constexpr int32_t kWideBytes = kWideChars / 4 * 3;
constexpr __mmask64 kWideBytesMask = (uint64_t{1} << kWideBytes) - 1;

bool can_permute_widely() {
  static const bool kCan = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512_VBMI) &&
                           CPU_FEATURE_ACTIVE(AVX512BW);
  return kCan;
}

template <size_t kSize>
constexpr std::array<uint8_t, kSize> table_of(auto entry) {
  std::array<uint8_t, kSize> table{};
  for (size_t i = 0; i < kSize; i++) table[i] = static_cast<uint8_t>(entry(i));
  return table;
}

// By whether they are for URLs.
constexpr std::string_view kCharacters[] = {
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/",
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"};
// The sextet of each ASCII character, or all ones.
constexpr std::array<uint8_t, 128> kSextets[] = {
    table_of<128>([](size_t c) { return kCharacters[0].find(static_cast<char>(c)); }),
    table_of<128>([](size_t c) { return kCharacters[1].find(static_cast<char>(c)); })};

// Both return the number of wide steps that they took.
[[gnu::target("avx512vbmi,avx512bw")]] int64_t encode_widely(const uint8_t* in, uint8_t* out,
                                                             int64_t steps, bool is_url) {
  // Each int gets three bytes as a big-endian number, whose sextets start at these bits.
  static constexpr auto kSpread =
      table_of<kWideChars>([](size_t i) { return i / 4 * 3 + 2 - i % 4; });
  const __m512i starts = _mm512_set1_epi64(0x20262c32'00060c12);
  const __m512i spread = _mm512_loadu_si512(kSpread.data());
  const __m512i characters = _mm512_loadu_si512(kCharacters[is_url].data());
  for (int64_t i = 0; i < steps; i++) {
    __m512i bytes = _mm512_maskz_loadu_epi8(kWideBytesMask, in + i * kWideBytes);
    __m512i sextets = _mm512_multishift_epi64_epi8(starts, _mm512_permutexvar_epi8(spread, bytes));
    _mm512_storeu_si512(out + i * kWideChars, _mm512_permutexvar_epi8(sextets, characters));
  }
  return steps;
}

[[gnu::target("avx512vbmi,avx512bw")]] int64_t decode_widely(const uint8_t* in, uint8_t* out,
                                                             int64_t steps, bool is_url) {
  static constexpr auto kPack =
      table_of<kWideChars>([](size_t i) { return i / 3 * 4 + 2 - i % 3; });
  const __m512i pack = _mm512_loadu_si512(kPack.data());
  const __m512i low = _mm512_loadu_si512(&kSextets[is_url][0]);
  const __m512i high = _mm512_loadu_si512(&kSextets[is_url][kWideChars]);
  for (int64_t i = 0; i < steps; i++) {
    __m512i chars = _mm512_loadu_si512(in + i * kWideChars);
    __m512i sextets = _mm512_permutex2var_epi8(low, chars, high);
    if (_mm512_movepi8_mask(sextets | chars) != 0) return i;
    __m512i pairs = _mm512_maddubs_epi16(sextets, _mm512_set1_epi16(0x0140));
    __m512i triples = _mm512_madd_epi16(pairs, _mm512_set1_epi32(0x00011000));
    _mm512_mask_storeu_epi8(out + i * kWideBytes, kWideBytesMask,
                            _mm512_permutexvar_epi8(pack, triples));
  }
  return steps;
}

// Encodes the first twelve bytes.
[[gnu::target("ssse3")]] Vector encode_step(Vector bytes, Alphabet alphabet) {
  // Each int gets three bytes. Multiplications then shift their four sextets into place.
  Vector ints =
      _mm_shuffle_epi8(bytes, _mm_setr_epi8(1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10));
  Vector sextets = _mm_mulhi_epu16(ints & _mm_set1_epi32(0x0fc0fc00), _mm_set1_epi32(0x04000040)) |
                   _mm_mullo_epi16(ints & _mm_set1_epi32(0x003f03f0), _mm_set1_epi32(0x01000010));
  // Range 0 is the capitals, 1 the small letters, and each later sextet has a range of its own.
  Vector ranges = _mm_sub_epi8(_mm_subs_epu8(sextets, _mm_set1_epi8(51)),
                               _mm_cmpgt_epi8(sextets, _mm_set1_epi8(25)));
  constexpr char kDigit = '0' - 52;
  Vector offsets =
      _mm_setr_epi8('A', 'a' - 26, kDigit, kDigit, kDigit, kDigit, kDigit, kDigit, kDigit, kDigit,
                    kDigit, kDigit, alphabet.plus - 62, alphabet.slash - 63, 0, 0);
  return _mm_add_epi8(sextets, _mm_shuffle_epi8(offsets, ranges));
}

[[gnu::target("ssse3")]] Outcome encode(Object* /*unused*/, Bytes from, int32_t start, int32_t end,
                                        Bytes to, int32_t to_index, int32_t is_url) {
  int64_t left = int64_t{end} - start;
  if (left % 3 != 0 || !from.holds(start, left) || !to.holds(to_index, left / 3 * 4)) {
    return kDeclined;
  }
  Alphabet alphabet(is_url);
  const uint8_t* in = from.at(start);
  uint8_t* out = to.at(to_index);
  if (left >= kWideBytes && can_permute_widely()) {
    int64_t done = encode_widely(in, out, left / kWideBytes, is_url != 0);
    left -= done * kWideBytes;
    in += done * kWideBytes;
    out += done * kWideChars;
  }
  for (; left >= kVectorSize; left -= kBytesPerStep, in += kBytesPerStep, out += kVectorSize) {
    store_vector(out, encode_step(load_vector(in), alphabet));
  }
  for (; left > 0; left -= 3, in += 3, out += 4) {
    Vector triple = _mm_cvtsi32_si128(in[0] | in[1] << 8 | in[2] << 16);
    _mm_storeu_si32(out, encode_step(triple, alphabet));
  }
  return {};
}

// Returns false if some character is not in the alphabet.
bool to_sextets(Vector& chars, Alphabet alphabet) {
  Vector known{}, offsets{};
  auto map = [&](char first, char last, int first_sextet) {
    Vector within = _mm_cmpgt_epi8(chars, _mm_set1_epi8(first - 1)) &
                    _mm_cmplt_epi8(chars, _mm_set1_epi8(last + 1));
    known |= within;
    offsets |= within & _mm_set1_epi8(first_sextet - first);
  };
  map('A', 'Z', 0);
  map('a', 'z', 26);
  map('0', '9', 52);
  map(alphabet.plus, alphabet.plus, 62);
  map(alphabet.slash, alphabet.slash, 63);
  chars = _mm_add_epi8(chars, offsets);
  return _mm_movemask_epi8(known) == kFullMask;
}

// Returns the number of bytes written. The caller goes on with padding, line breaks and the tail.
[[gnu::target("ssse3")]] Outcome decode(Object* /*unused*/, Bytes from, int32_t start, int32_t end,
                                        Bytes to, int32_t to_index, int32_t is_url,
                                        int32_t /*is_mime*/) {
  if (!from.holds(start, int64_t{end} - start) || !to.holds(to_index, 0)) return kDeclined;
  int32_t steps = std::min((end - start) / kVectorSize, (to.length() - to_index) / kBytesPerStep);
  Alphabet alphabet(is_url);
  const uint8_t* in = from.at(start);
  uint8_t* out = to.at(to_index);
  if (constexpr int32_t kRatio = kWideChars / kVectorSize;
      steps >= kRatio && can_permute_widely()) {
    int64_t done = decode_widely(in, out, steps / kRatio, is_url != 0);
    steps -= done * kRatio;
    in += done * kWideChars;
    out += done * kWideBytes;
  }
  for (; steps > 0; steps--, in += kVectorSize, out += kBytesPerStep) {
    Vector sextets = load_vector(in);
    if (!to_sextets(sextets, alphabet)) break;
    Vector pairs = _mm_maddubs_epi16(sextets, _mm_set1_epi16(0x0140));
    Vector triples = _mm_madd_epi16(pairs, _mm_set1_epi32(0x00011000));
    Vector bytes = _mm_shuffle_epi8(
        triples, _mm_setr_epi8(2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0));
    std::memcpy(out, &bytes, kBytesPerStep);
  }
  return static_cast<int32_t>(out - to.at(to_index));
}

}  // namespace

LibraryRoutine for_base64(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(SSSE3)) return {};
  return choose(method, {
                            {"encodeBlock", "([BII[BIZ)V", encode},
                            {"decodeBlock", "([BII[BIZZ)I", decode},
                        });
}

}  // namespace bromo::routines
