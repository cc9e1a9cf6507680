#include "gc/barrier.h"

#include "base/move_bytes.h"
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

// Moves of whole, aligned references are never torn, as the byte moves of memmove may be.
// `volatile` keeps the compiler from calling that instead.
void move_whole_references(const CompressedRef* from, CompressedRef* to, size_t count) {
  using Eight [[gnu::vector_size(32), gnu::aligned(4)]] = uint32_t;
  constexpr size_t kAtOnce = sizeof(Eight) / sizeof(CompressedRef);
  if (count <= kAtOnce) {
    return move_bytes(reinterpret_cast<const uint8_t*>(from), reinterpret_cast<uint8_t*>(to),
                      count * sizeof(CompressedRef));
  }
  auto load = [&](size_t i) -> const volatile Eight& {
    return *reinterpret_cast<const Eight*>(from + i);
  };
  auto place = [&](size_t i) -> volatile Eight& { return *reinterpret_cast<Eight*>(to + i); };
  // The end that the loop leaves over is read before the loop can overwrite it.
  bool goes_up = to < from || to >= from + count;
  size_t last = count - kAtOnce;
  Eight left_over = load(goes_up ? last : 0);
  if (goes_up) {
    for (size_t i = 0; i < last; i += kAtOnce) place(i) = load(i);
  } else {
    for (size_t end = count; end > kAtOnce; end -= kAtOnce) {
      place(end - kAtOnce) = load(end - kAtOnce);
    }
  }
  place(goes_up ? last : 0) = left_over;
}

void keep_alive_before_overwriting(const CompressedRef* slots, size_t count) {
  if (gc::snapshot::marking == nullptr || gc::is_young(address_of(slots))) return;
  for (size_t i = 0; i < count; i++) keep_alive(load_reference(slots + i));
}

void dirty_cards(gc::Range range) {
  if (!gc::is_young(range.start)) gc::card_table.dirty(range);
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
  if (!std::atomic_ref(*slot).compare_exchange_strong(seen, compress(value))) {
    return decompress(seen);
  }
  gc::card_table.dirty(address_of(slot));
  return keep_alive(expected);
}

void copy_references(const CompressedRef* from, CompressedRef* to, size_t count) {
  keep_alive_before_overwriting(to, count);
  move_whole_references(from, to, count);
  dirty_cards({address_of(to), address_of(to + count)});
}

void clear_references(CompressedRef* slots, size_t count) {
  keep_alive_before_overwriting(slots, count);
  for (size_t i = 0; i < count; i++) {
    std::atomic_ref(slots[i]).store(CompressedRef::kNull, std::memory_order_relaxed);
  }
}

void copy_object_contents(Object* from, Object* to) {
  size_t size = size_of(from) - Object::kHeaderSize;
  auto* contents = &to->field<CompressedRef>(Object::kHeaderSize);
  move_whole_references(&from->field<CompressedRef>(Object::kHeaderSize), contents,
                        size / sizeof(CompressedRef));
  if (from->cls()->kind == ObjectKind::kPrimitiveArray) return;
  dirty_cards({address_of(contents), address_of(contents) + size});
}

void treat_as_new(Object* object) {
  if (object->cls()->kind == ObjectKind::kPrimitiveArray) return;
  dirty_cards({address_of(object), address_of(object) + size_of(object)});
}

Object* load_referent(Object* reference) {
  return keep_alive(load_reference(gc::referent_slot(reference)));
}

Object* load_weak_root(Object** slot) { return keep_alive(*slot); }

}  // namespace bromo
