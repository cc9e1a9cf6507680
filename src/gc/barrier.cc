#include "gc/barrier.h"

#include "gc/heap.h"
#include "gc/memory/card_table.h"
#include "gc/memory/object_slots.h"
#include "gc/memory/role_map.h"
#include "gc/snapshot.h"

namespace bromo {
namespace {

Object* keep_alive(Object* object) {
  if (gc::snapshot::marking != nullptr) [[unlikely]]
    gc::snapshot::log(object);
  return object;
}

// Moves of whole, aligned references are never torn, as the byte
// moves of memmove may be. `volatile` keeps the compiler from calling that instead.
void move_whole_references(const CompressedRef* from, CompressedRef* to, size_t count) {
  using Four [[gnu::vector_size(16), gnu::aligned(4)]] = uint32_t;
  constexpr size_t kAtOnce = sizeof(Four) / sizeof(CompressedRef);
  auto move_one = [&](size_t i) {
    *static_cast<volatile CompressedRef*>(to + i) =
        *static_cast<const volatile CompressedRef*>(from + i);
  };
  auto move_four = [&](size_t i) {
    *reinterpret_cast<volatile Four*>(to + i) = *reinterpret_cast<const volatile Four*>(from + i);
  };
  if (to < from || to >= from + count) {
    size_t i = 0;
    for (; i + kAtOnce <= count; i += kAtOnce) move_four(i);
    for (; i < count; i++) move_one(i);
  } else {
    while (count >= kAtOnce) move_four(count -= kAtOnce);
    while (count > 0) move_one(--count);
  }
}

void dirty_cards(gc::Range range) {
  if (gc::role_map[range.start] != gc::Role::kYoung) gc::card_table.dirty(range);
}

}  // namespace

void store_reference(CompressedRef* slot, Object* value) {
  if (gc::snapshot::marking != nullptr) keep_alive(load_reference(slot));
  std::atomic_ref(*slot).store(compress(value), std::memory_order_release);
  gc::card_table.dirty(address_of(slot));
}

Object* exchange_reference(CompressedRef* slot, Object* value) {
  Object* previous = decompress(std::atomic_ref(*slot).exchange(compress(value)));
  gc::card_table.dirty(address_of(slot));
  return keep_alive(previous);
}

Object* compare_and_exchange_reference(CompressedRef* slot, Object* expected, Object* value) {
  CompressedRef seen = compress(expected);
  if (!std::atomic_ref(*slot).compare_exchange_strong(seen, compress(value)))
    return decompress(seen);
  gc::card_table.dirty(address_of(slot));
  return keep_alive(expected);
}

void copy_references(const CompressedRef* from, CompressedRef* to, size_t count) {
  if (gc::snapshot::marking != nullptr && gc::role_map[address_of(to)] != gc::Role::kYoung) {
    for (size_t i = 0; i < count; i++) keep_alive(load_reference(to + i));
  }
  move_whole_references(from, to, count);
  dirty_cards({address_of(to), address_of(to + count)});
}

void copy_object_contents(Object* from, Object* to) {
  size_t size = size_of(from) - Object::kHeaderSize;
  auto* contents = &to->field<CompressedRef>(Object::kHeaderSize);
  move_whole_references(&from->field<CompressedRef>(Object::kHeaderSize), contents,
                        size / sizeof(CompressedRef));
  if (from->cls()->kind == ObjectKind::kPrimitiveArray) return;
  dirty_cards({address_of(contents), address_of(contents) + size});
}

Object* load_referent(Object* reference) {
  return keep_alive(load_reference(gc::referent_slot(reference)));
}

Object* load_weak_root(Object** slot) { return keep_alive(*slot); }

}  // namespace bromo
