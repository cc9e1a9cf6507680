#include "compiler/simplify/memory.h"

#include "compiler/simplify/types.h"
#include "model/class.h"
#include "model/field.h"

namespace bromo::ir {
namespace {

using Kind = Access::Kind;

constexpr uint32_t kMaxEntries = 40;

// The low bits of Writes stand for the elements of arrays, by BasicType, the next for memory
// outside the heap, and the rest for fields.
constexpr int kElementBits = to_number(BasicType::kVoid);
constexpr int kOutsideBit = kElementBits, kFirstFieldBit = kOutsideBit + 1;
constexpr int kFieldBits = 64 - kFirstFieldBit;
constexpr uint64_t kAllElements = (uint64_t{1} << kElementBits) - 1;

uint64_t bits_of_raw_store(const Node& base) {
  if (base.type == Type::kLong) return uint64_t{1} << kOutsideBit;
  // With a null base, the offset would be an address outside the heap.
  bool is_array = base.info.cls != nullptr && base.info.cls->kind == ObjectKind::kPrimitiveArray;
  return is_array ? kAllElements | uint64_t{1} << kOutsideBit : ~uint64_t{0};
}

uint64_t bit_of(const Node& access) {
  switch (access.access.kind) {
    case Kind::kField:
      return uint64_t{1} << (kFirstFieldBit + access.field.bits() / sizeof(Field) % kFieldBits);
    case Kind::kElement:
      return uint64_t{1} << to_number(access.access.type);
    default:
      return access.is(Opcode::kStore) ? bits_of_raw_store(*access.base()) : ~uint64_t{0};
  }
}

}  // namespace

// On different paths, one object may have different classes, with different fields at one offset.
bool is_same_place(const Node& a, const Node& b) {
  if (a.access.kind == Kind::kField && a.field != b.field) return false;
  return a.base() == b.base() && a.access.offset == b.access.offset && a.index() == b.index() &&
         a.access.type == b.access.type && a.access.kind == b.access.kind &&
         a.access.scale == b.access.scale;
}

bool may_overlap(const Node& store, const Node& other) {
  if (store.access.kind != other.access.kind) {
    return other.access.kind == Kind::kRaw && !other.access.has(Access::kImmutable);
  }
  if (are_different_objects(store.base(), other.base())) return false;
  if (store.access.kind == Kind::kField) return store.field == other.field;
  if (store.access.type != other.access.type) return false;
  return store.index() != other.index() || store.access.offset == other.access.offset;
}

bool can_be_reused(const Access& access) {
  if (access.has(Access::kOrdered) || access.has(Access::kReferent)) return false;
  return access.kind != Kind::kRaw || access.has(Access::kImmutable);
}

Node* new_load_like(Graph& graph, const Node& access) {
  Node* load = graph.clone(access);
  if (access.is(Opcode::kStore)) load->inputs.erase_at(0);
  load->opcode = Opcode::kLoad;
  load->type = type_of(access.access.type);
  load->info = {};
  return load;
}

Writes Writes::of(const Node& node) {
  if (has_address(node.opcode) && node.access.has(Access::kOrdered)) return everything();
  if (node.is(Opcode::kStore)) return Writes(bit_of(node));
  if (is_leaf_call(node.opcode)) return Writes(kAllElements);
  // A load may move up past a release, though not past an acquire.
  return node.has(kFences) && !node.is(Opcode::kUnlock) ? everything() : Writes();
}

Writes Writes::of(const Loop& loop) {
  uint64_t bits = 0;
  for (const Block* block : loop.blocks) {
    for (const Node* node : block->nodes) bits |= of(*node).bits_;
  }
  return Writes(bits);
}

bool Writes::may_change(const Node& load) const {
  return !load.access.has(Access::kImmutable) && (bits_ & bit_of(load)) != 0;
}

Node* KnownMemory::find(const Node& load) const {
  for (const Entry& entry : entries_) {
    if (is_same_place(*entry.access, load)) return entry.value;
  }
  return nullptr;
}

void KnownMemory::remember(Arena& arena, Node* access, Node* value) {
  if (entries_.size() == kMaxEntries) entries_.erase_at(0);
  entries_.push_back(arena, {access, value});
}

void KnownMemory::forget(Writes writes) {
  entries_.erase_if([&](const Entry& entry) { return writes.may_change(*entry.access); });
}

void KnownMemory::forget_for(const Node& node) {
  bool is_plain_store = node.is(Opcode::kStore) && node.access.kind != Kind::kRaw &&
                        !node.access.has(Access::kOrdered);
  if (!is_plain_store) return forget(Writes::of(node));
  entries_.erase_if([&](const Entry& entry) { return may_overlap(node, *entry.access); });
}

void KnownMemory::copy_from(Arena& arena, const KnownMemory& other) {
  entries_.assign(arena, other.entries_.span());
}

void KnownMemory::keep_only(const KnownMemory& other) {
  entries_.erase_if([&](const Entry& mine) {
    return std::ranges::none_of(other.entries_, [&](const Entry& theirs) {
      return mine.value == theirs.value && is_same_place(*mine.access, *theirs.access);
    });
  });
}

}  // namespace bromo::ir
