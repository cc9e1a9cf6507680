#include "compiler/regalloc/parallel_move.h"

#include <algorithm>

namespace bromo::lir {

Location Location::of(const Function& function, Place place) {
  if (place.reg != kAtHome) return in_register(place.reg);
  const ValueInfo& info = function[place.value];
  if (info.is_constant) return {Kind::kConstant, to_number(place.value)};
  return {Kind::kSlot, info.slot};
}

void sequence_moves(std::vector<LocatedMove>& moves, Location scratch,
                    FunctionRef<void(Location to, Location from)> emit) {
  std::erase_if(moves, [](const LocatedMove& move) { return move.to == move.from; });
  auto constants = std::partition(moves.begin(), moves.end(), [](const LocatedMove& move) {
    return move.from.kind != Location::Kind::kConstant;
  });
  std::span<LocatedMove> pending(moves.begin(), constants);
  while (!pending.empty()) {
    size_t count_before = pending.size();
    for (size_t i = pending.size(); i-- > 0;) {
      if (std::ranges::find(pending, pending[i].to, &LocatedMove::from) != pending.end()) continue;
      emit(pending[i].to, pending[i].from);
      pending[i] = pending.back();
      pending = pending.first(pending.size() - 1);
    }
    if (pending.size() < count_before) continue;
    // Only cycles are left, and each of their locations is read exactly once.
    emit(scratch, pending[0].from);
    pending[0].from = scratch;
  }
  for (; constants != moves.end(); ++constants) emit(constants->to, constants->from);
  moves.clear();
}

}  // namespace bromo::lir
