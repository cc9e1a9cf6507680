// An angle is a whole number of steps `a`, whose sine and cosine are in a table, plus a rest `r`:
//
//   sin(a + r) = sin a + r cos a + (cos r - 1) sin a + (sin r - r) cos a
//
// The last two terms are small, and short polynomials give them. The first two are added up in
// twice a double's precision, so that only the last addition rounds noticeably.
#include "x64/routines/numbers/sine_table.h"

#include <array>
#include <bit>
#include <cstdint>

#pragma clang fp contract(off)

namespace bromo::routines {
namespace {

// A number in twice a double's precision.
struct Sum {
  double head, tail;
};

constexpr size_t kQuarterTurn = 64, kHalfTurn = 2 * kQuarterTurn, kTurn = 2 * kHalfTurn;
// Their sum is pi / kHalfTurn.
constexpr double kStep[] = {0x1.921fb54442d18p-6, 0x1.1a62633145c07p-60, -0x1.f1976b7ed8fbcp-116};

// By Taylor's series, up to a quarter turn.
constexpr Sum sine_of_steps(size_t steps) {
  constexpr int kLastPower = 31;
  __float128 angle = (__float128{kStep[0]} + kStep[1]) * steps;
  __float128 factor = 1;
  for (int n = kLastPower; n > 1; n -= 2) factor = 1 - factor * angle * angle / (n * (n - 1));
  auto head = static_cast<double>(angle * factor);
  return {head, static_cast<double>(angle * factor - head)};
}

constexpr auto kSines = [] {
  std::array<Sum, kTurn> sines{};
  for (size_t i = 1; i <= kQuarterTurn; i++) {
    Sum sine = sine_of_steps(i);
    sines[i] = sines[kHalfTurn - i] = sine;
    sines[kHalfTurn + i] = sines[kTurn - i] = {-sine.head, -sine.tail};
  }
  return sines;
}();

// Cody and Waite's reduction. It keeps its precision even where nearly all of the angle cancels.
[[gnu::target("fma"), gnu::always_inline]] inline Sum rest_after(double steps, double angle) {
  double rough = std::fma(-steps, kStep[0], angle);  // Exact.
  double excess = steps * kStep[1];
  double head = rough - excess;
  double tail = (rough - head - excess) - std::fma(steps, kStep[1], -excess);
  return {head, std::fma(-steps, kStep[2], tail)};
}

[[gnu::target("fma"), gnu::always_inline]] inline double sine_ahead(double angle, size_t lead) {
  constexpr double kRounder = 0x1.8p52;  // Adding it leaves the nearest integer in the lowest bits.
  double rounded = std::fma(angle, 1 / kStep[0], kRounder);
  size_t index = std::bit_cast<uint64_t>(rounded) + lead;
  Sum sine = kSines[index % kTurn];
  Sum cosine = kSines[(index + kQuarterTurn) % kTurn];
  Sum rest = rest_after(rounded - kRounder, angle);

  double square = rest.head * rest.head;
  double cosine_part = std::fma(std::fma(-1.0 / 720, square, 1.0 / 24), square, -1.0 / 2);
  double sine_part = std::fma(std::fma(-1.0 / 5040, square, 1.0 / 120), square, -1.0 / 6);
  double curve = std::fma(cosine.head * rest.head, sine_part, sine.head * cosine_part);

  double head = std::fma(cosine.head, rest.head, sine.head);
  double tail = std::fma(cosine.head, rest.head, sine.head - head);
  tail += std::fma(cosine.head, rest.tail, std::fma(cosine.tail, rest.head, sine.tail));
  return head + std::fma(curve, square, tail);
}

}  // namespace

[[gnu::target("fma")]] double sine_from_table(double angle) { return sine_ahead(angle, 0); }

[[gnu::target("fma")]] double cosine_from_table(double angle) {
  return sine_ahead(angle, kQuarterTurn);
}

}  // namespace bromo::routines
