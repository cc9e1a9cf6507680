// CRC-32, CRC-32C and Adler-32.
//
// Paper: Gopal and others, "Fast CRC Computation for Generic Polynomials Using PCLMULQDQ
// Instruction" (2009). A carry-less multiplication folds sixteen bytes into later ones, leaving the
// remainder unchanged, until only sixteen are left for a table to finish.
#include <immintrin.h>
#include <sys/platform/x86.h>

#include <array>
#include <utility>

#include "x64/routines/arguments.h"
#include "x64/routines/native_memory.h"
#include "x64/routines/tables.h"
#include "x64/routines/vectors.h"

namespace bromo::routines {
namespace {

using Checksum = uint32_t (*)(uint32_t sum, const uint8_t* bytes, int64_t size);

// The polynomial and all remainders have their bits reversed.
template <uint32_t kPolynomial>
class Crc {
 public:
  static uint32_t update_bytewise(uint32_t crc, const uint8_t* bytes, int64_t size) {
    static constexpr auto kTable = [] {
      std::array<uint32_t, 256> table{};
      for (uint32_t byte = 0; byte < table.size(); byte++) table[byte] = times_x(byte, 8);
      return table;
    }();
    for (int64_t i = 0; i < size; i++) crc = kTable[(crc ^ bytes[i]) & 0xff] ^ crc >> 8;
    return crc;
  }

  [[gnu::target("pclmul")]] static uint32_t update(uint32_t crc, const uint8_t* bytes,
                                                   int64_t size) {
    if (size < 2 * kVectorSize) return update_bytewise(crc, bytes, size);
    const uint8_t* end = bytes + size;
    auto next = [&] { return load_vector(std::exchange(bytes, bytes + kVectorSize)); };
    Vector folded = next() ^ _mm_cvtsi32_si128(crc);
    if (size >= kWideStep && has_wide_multiplier()) {
      folded = fold_widely(folded, bytes - kVectorSize, size / kWideStep);
      bytes = end - size % kWideStep;
    } else if (size >= kStreams * kVectorSize) {
      Vector streams[kStreams] = {folded, next(), next(), next()};
      while (end - bytes >= kStreams * kVectorSize) {
        for (Vector& stream : streams) stream = fold<kStreams>(stream) ^ next();
      }
      folded = fold<3>(streams[0]) ^ fold<2>(streams[1]) ^ fold<1>(streams[2]) ^ streams[3];
    }
    while (end - bytes >= kVectorSize) folded = fold<1>(folded) ^ next();
    crc = update_bytewise(0, reinterpret_cast<const uint8_t*>(&folded), kVectorSize);
    return update_bytewise(crc, bytes, end - bytes);
  }

 private:
  static constexpr int kStreams = 4;  // Independent chains, to hide the multiplier's latency.
  static constexpr int kLanes = sizeof(__m512i) / kVectorSize;
  static constexpr int kWideStep = kStreams * sizeof(__m512i);

  static bool has_wide_multiplier() {
    static const bool kHasIt = CPU_FEATURE_ACTIVE(VPCLMULQDQ) && CPU_FEATURE_ACTIVE(AVX512F);
    return kHasIt;
  }

  static constexpr uint32_t times_x(uint32_t remainder, int power) {
    for (; power > 0; power--) remainder = remainder >> 1 ^ (remainder & 1) * kPolynomial;
    return remainder;
  }

  // What the two halves of a vector are multiplied by to move them `kVectors` further on.
  template <int kVectors>
  static constexpr Vector kFactors = {int64_t{times_x(1U << 31, 128 * kVectors + 32)} << 1,
                                      int64_t{times_x(1U << 31, 128 * kVectors - 32)} << 1};

  template <int kVectors>
  [[gnu::target("pclmul")]] static Vector fold(Vector value) {
    return _mm_clmulepi64_si128(value, kFactors<kVectors>, 0x00) ^
           _mm_clmulepi64_si128(value, kFactors<kVectors>, 0x11);
  }

  // Folds whole steps into one vector. `first` stands for the first vector of `bytes`.
  [[gnu::target("pclmul,avx512f,vpclmulqdq")]] static Vector fold_widely(Vector first,
                                                                         const uint8_t* bytes,
                                                                         int64_t steps) {
    const __m512i factors = _mm512_broadcast_i32x4(kFactors<kStreams * kLanes>);
    __m512i streams[kStreams];
    std::memcpy(streams, bytes, kWideStep);
    streams[0] = _mm512_inserti32x4(streams[0], first, 0);
    for (bytes += kWideStep; steps > 1; steps--) {
      for (__m512i& stream : streams) {
        stream = _mm512_clmulepi64_epi128(stream, factors, 0x00) ^
                 _mm512_clmulepi64_epi128(stream, factors, 0x11) ^ _mm512_loadu_si512(bytes);
        bytes += sizeof(stream);
      }
    }
    Vector vectors[kStreams * kLanes], folded{};
    std::memcpy(vectors, streams, kWideStep);
    for (Vector each : vectors) folded = fold<1>(folded) ^ each;
    return folded;
  }
};

using Crc32 = Crc<0xedb88320>;
using Crc32c = Crc<0x82f63b78>;

// CRC32 passes its value complemented, and CRC32C does not.
uint32_t crc32(uint32_t crc, const uint8_t* bytes, int64_t size) {
  return ~Crc32::update(~crc, bytes, size);
}

uint32_t crc32_of_byte(uint32_t crc, int32_t value) {
  auto byte = static_cast<uint8_t>(value);
  return ~Crc32::update_bytewise(~crc, &byte, 1);
}

uint32_t sum_of_lanes(Vector ints) {
  auto lanes = std::bit_cast<std::array<uint32_t, 4>>(ints);
  return lanes[0] + lanes[1] + lanes[2] + lanes[3];
}

// RFC 1950: the sum of the bytes, and the sum of those sums.
[[gnu::target("ssse3")]] uint32_t adler32(uint32_t adler, const uint8_t* bytes, int64_t size) {
  constexpr uint32_t kModulus = 65521;
  constexpr int64_t kMaxVectors = 256;  // Before a lane could overflow.
  const Vector weights = _mm_setr_epi8(16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1);
  uint64_t low = adler & 0xffff, high = adler >> 16;
  while (size >= kVectorSize) {
    int64_t run = std::min(size / kVectorSize, kMaxVectors) * kVectorSize;
    Vector sums{}, earlier_sums{}, weighted{};
    for (const uint8_t* end = bytes + run; bytes != end; bytes += kVectorSize) {
      Vector data = load_vector(bytes);
      earlier_sums = _mm_add_epi32(earlier_sums, sums);
      sums = _mm_add_epi32(sums, _mm_sad_epu8(data, Vector{}));
      Vector pairs = _mm_maddubs_epi16(data, weights);
      weighted = _mm_add_epi32(weighted, _mm_madd_epi16(pairs, _mm_set1_epi16(1)));
    }
    high += low * run + uint64_t{sum_of_lanes(earlier_sums)} * kVectorSize + sum_of_lanes(weighted);
    high %= kModulus;
    low = (low + sum_of_lanes(sums)) % kModulus;
    size -= run;
  }
  for (int64_t i = 0; i < size; i++) {
    low += bytes[i];
    high += low;
  }
  return high % kModulus << 16 | low % kModulus;
}

template <Checksum kUpdate>
Outcome of_array(uint32_t sum, Bytes bytes, int32_t start, int32_t count) {
  if (!bytes.holds(start, count)) return kDeclined;
  return static_cast<int32_t>(kUpdate(sum, bytes.at(start), count));
}

template <Checksum kUpdate>
uint32_t of_memory(uint32_t sum, const uint8_t* address, int32_t start, int32_t count) {
  return read_native_memory<kUpdate>(sum, address + start, count);
}

Outcome crc32c_of_array(uint32_t crc, Bytes bytes, int32_t start, int32_t end) {
  return start < 0 || end < start ? kDeclined
                                  : of_array<Crc32c::update>(crc, bytes, start, end - start);
}

uint32_t crc32c_of_memory(uint32_t crc, const uint8_t* address, int32_t start, int32_t end) {
  return of_memory<Crc32c::update>(crc, address, start, end - start);
}

}  // namespace

LibraryRoutine for_crc32(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(PCLMULQDQ)) return {};
  return choose(method, {
                            {"update", "(II)I", crc32_of_byte},
                            {"updateBytes0", "(I[BII)I", of_array<crc32>},
                            {"updateByteBuffer0", "(IJII)I", of_memory<crc32>},
                        });
}

LibraryRoutine for_crc32c(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(PCLMULQDQ)) return {};
  return choose(method, {
                            {"updateBytes", "(I[BII)I", crc32c_of_array},
                            {"updateDirectByteBuffer", "(IJII)I", crc32c_of_memory},
                        });
}

LibraryRoutine for_adler32(const Method& method) {
  if (!CPU_FEATURE_ACTIVE(SSSE3)) return {};
  return choose(method, {
                            {"updateBytes", "(I[BII)I", of_array<adler32>},
                            {"updateByteBuffer", "(IJII)I", of_memory<adler32>},
                        });
}

}  // namespace bromo::routines
