#include "x64/routines/crypto/hash_functions.h"

#include <immintrin.h>
#include <sys/platform/x86.h>

#include <array>
#include <utility>

#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

// The integer parts of 2^32 * |sin(n)|, from n = 1.
constexpr uint32_t kMd5Constants[] = {
    0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613, 0xfd469501,
    0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193, 0xa679438e, 0x49b40821,
    0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d, 0x02441453, 0xd8a1e681, 0xe7d3fbc8,
    0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed, 0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a,
    0xfffa3942, 0x8771f681, 0x6d9d6122, 0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70,
    0x289b7ec6, 0xeaa127fa, 0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665,
    0xf4292244, 0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
    0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb, 0xeb86d391};
constexpr int kMd5Rotations[4][4] = {
    {7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}};

// The first 64 bits of the fractional part.
constexpr uint64_t cube_root_fraction(int number) {
  using Wide = unsigned _BitInt(256);
  Wide root = 0;
  for (Wide bit = Wide{1} << 67; bit != 0; bit >>= 1) {
    Wide guess = root | bit;
    if (guess * guess * guess <= static_cast<Wide>(number) << 3 * 64) root = guess;
  }
  return static_cast<uint64_t>(root);
}

// The round constants of SHA-2 are the fractions of the first primes' cube roots.
template <typename Word, size_t kRounds>
constexpr auto kSha2Constants = [] {
  std::array<Word, kRounds> constants{};
  for (size_t found = 0, number = 2; found < kRounds; number++) {
    size_t divisor = 2;
    while (number % divisor != 0) divisor++;
    if (divisor != number) continue;
    constants[found++] = cube_root_fraction(number) >> (64 - 8 * sizeof(Word));
  }
  return constants;
}();

using Words = std::array<uint32_t, 4>;

[[gnu::target("sha")]] Vector sha1_rounds(Vector abcd, Vector input, int stage) {
  if (stage == 0) return _mm_sha1rnds4_epu32(abcd, input, 0);
  if (stage == 1) return _mm_sha1rnds4_epu32(abcd, input, 1);
  if (stage == 2) return _mm_sha1rnds4_epu32(abcd, input, 2);
  return _mm_sha1rnds4_epu32(abcd, input, 3);
}

// Keeps the compiler from regrouping a sum, so that terms known early stay off the critical path.
uint32_t settled(uint32_t value) {
  asm("" : "+r"(value));
  return value;
}

using Pair [[gnu::vector_size(16)]] = uint64_t;

Pair rotr(Pair words, int distance) { return words >> distance | words << (64 - distance); }

// The schedule is made two words at a time, in vectors, so that it does not hold up the rounds.
[[gnu::always_inline]] inline void sha512(uint64_t* sums, const uint8_t* bytes, int64_t blocks) {
  for (; blocks > 0; blocks--, bytes += 128) {
    auto working = load_unaligned<std::array<uint64_t, 8>>(sums);
    Pair w[8];
    for (int i = 0; i < 16; i++) {
      w[i / 2][i % 2] = __builtin_bswap64(load_unaligned<uint64_t>(bytes + 8 * i));
    }
#pragma nounroll
    for (int round = 0; round < 80; round += 16) {
      uint64_t inputs[16];
#pragma unroll
      for (int i = 0; i < 8; i++) {
        store_unaligned(inputs + 2 * i,
                        w[i] + load_unaligned<Pair>(&kSha2Constants<uint64_t, 80>[round + 2 * i]));
        auto straddling = [&](int from) { return Pair{w[from % 8][1], w[(from + 1) % 8][0]}; };
        Pair x = straddling(i), y = w[(i + 7) % 8];
        w[i] += (rotr(x, 1) ^ rotr(x, 8) ^ x >> 7) + (rotr(y, 19) ^ rotr(y, 61) ^ y >> 6) +
                straddling(i + 4);
      }
      asm("" : "+m"(inputs));  // Loads are cheaper than taking the words out of their vectors.
#pragma unroll
      for (uint64_t input : inputs) {
        auto [a, b, c, d, e, f, g, h] = working;
        uint64_t first = h + input + (g ^ (e & (f ^ g))) +
                         (std::rotr(e, 14) ^ std::rotr(e, 18) ^ std::rotr(e, 41));
        uint64_t second =
            (std::rotr(a, 28) ^ std::rotr(a, 34) ^ std::rotr(a, 39)) + (b ^ ((a ^ b) & (b ^ c)));
        working = {first + second, a, b, c, d + first, e, f, g};
      }
    }
    for (size_t i = 0; i < working.size(); i++) sums[i] += working[i];
  }
}

[[gnu::target("avx512f,avx512vl,bmi2")]] void sha512_with_rotations(uint64_t* sums,
                                                                    const uint8_t* bytes,
                                                                    int64_t blocks) {
  sha512(sums, bytes, blocks);
}

}  // namespace

void compress_md5(void* state, const uint8_t* bytes, int64_t blocks) {
  auto sums = load_unaligned<Words>(state);
  for (; blocks > 0; blocks--, bytes += 64) {
    auto [a, b, c, d] = sums;
#pragma unroll
    for (int i = 0; i < 64; i++) {
      int stage = i / 16;
      int words[] = {i, 5 * i + 1, 3 * i + 5, 7 * i};
      uint32_t early =
          a + kMd5Constants[i] + load_unaligned<uint32_t>(bytes + words[stage] % 16 * 4);
      if (stage == 1) early += c & ~d;
      uint32_t mixes[] = {d ^ (b & (c ^ d)), b & d, b ^ settled(c ^ d), c ^ (b | ~d)};
      uint32_t next = b + std::rotl(settled(early) + mixes[stage], kMd5Rotations[stage][i % 4]);
      a = std::exchange(d, std::exchange(c, std::exchange(b, next)));
    }
    sums = {sums[0] + a, sums[1] + b, sums[2] + c, sums[3] + d};
  }
  store_unaligned(state, sums);
}

void compress_sha512(void* state, const uint8_t* bytes, int64_t blocks) {
  bool can_rotate_vectors =
      CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512VL) && CPU_FEATURE_ACTIVE(BMI2);
  (can_rotate_vectors ? sha512_with_rotations : sha512)(static_cast<uint64_t*>(state), bytes,
                                                        blocks);
}

// Both work on four words of the schedule at a time, and keep the latest sixteen in `w`.
[[gnu::target("sha,sse4.1")]] void compress_sha1(void* state, const uint8_t* bytes,
                                                 int64_t blocks) {
  constexpr int kReverseWords = 0x1b;
  const Vector reverse_bytes = _mm_set_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  auto* sums = static_cast<int32_t*>(state);
  Vector abcd = _mm_shuffle_epi32(load_vector(sums), kReverseWords);
  Vector e = _mm_set_epi32(sums[4], 0, 0, 0);
  for (; blocks > 0; blocks--, bytes += 64) {
    Vector w[4], current = abcd, previous{};
#pragma unroll
    for (int i = 0; i < 20; i++) {
      Vector& words = w[i % 4];
      words = i < 4 ? _mm_shuffle_epi8(load_vector(bytes + i * kVectorSize), reverse_bytes)
                    : _mm_sha1msg2_epu32(_mm_sha1msg1_epu32(words, w[(i + 1) % 4]) ^ w[(i + 2) % 4],
                                         w[(i + 3) % 4]);
      Vector input = i == 0 ? _mm_add_epi32(e, words) : _mm_sha1nexte_epu32(previous, words);
      previous = std::exchange(current, sha1_rounds(current, input, i / 5));
    }
    e = _mm_sha1nexte_epu32(previous, e);
    abcd = _mm_add_epi32(abcd, current);
  }
  store_vector(sums, _mm_shuffle_epi32(abcd, kReverseWords));
  sums[4] = _mm_extract_epi32(e, 3);
}

[[gnu::target("sha,sse4.1")]] void compress_sha256(void* state, const uint8_t* bytes,
                                                   int64_t blocks) {
  const Vector big_endian = _mm_setr_epi8(3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, 15, 14, 13, 12);
  auto [a, b, c, d, e, f, g, h] = load_unaligned<std::array<int32_t, 8>>(state);
  Vector abef = _mm_set_epi32(a, b, e, f), cdgh = _mm_set_epi32(c, d, g, h);
  for (; blocks > 0; blocks--, bytes += 64) {
    Vector w[4], abef_before = abef, cdgh_before = cdgh;
#pragma unroll
    for (int i = 0; i < 16; i++) {
      Vector& words = w[i % 4];
      if (i < 4) {
        words = _mm_shuffle_epi8(load_vector(bytes + i * kVectorSize), big_endian);
      } else {
        Vector latest = w[(i + 3) % 4];
        Vector partial = _mm_add_epi32(_mm_sha256msg1_epu32(words, w[(i + 1) % 4]),
                                       _mm_alignr_epi8(latest, w[(i + 2) % 4], 4));
        words = _mm_sha256msg2_epu32(partial, latest);
      }
      Vector input = _mm_add_epi32(words, load_vector(&kSha2Constants<uint32_t, 64>[4 * i]));
      cdgh = _mm_sha256rnds2_epu32(cdgh, abef, input);
      abef = _mm_sha256rnds2_epu32(abef, cdgh, _mm_unpackhi_epi64(input, input));
    }
    abef = _mm_add_epi32(abef, abef_before);
    cdgh = _mm_add_epi32(cdgh, cdgh_before);
  }
  auto first = std::bit_cast<Words>(abef), second = std::bit_cast<Words>(cdgh);
  store_unaligned(state, std::array{first[3], first[2], second[3], second[2], first[1], first[0],
                                    second[1], second[0]});
}

}  // namespace bromo::routines
