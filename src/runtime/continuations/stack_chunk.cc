#include "runtime/continuations/stack_chunk.h"

#include <algorithm>

#include "base/options.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

// A chunk that replaces another has this part of its size to spare.
constexpr size_t kSpareShare = 4;

constinit BootClass chunk_class{"jdk/internal/vm/StackChunk"};
constinit BootClass object_class{"java/lang/Object"};

bool is_worth_moving(const StackChunk& tail) {
  size_t most = options().stress_continuations ? 0 : StackChunk::kMostWordsToMove;
  return tail && tail.contents().words.size() <= most;
}

int32_t capacity_for(size_t size, bool has_spare) {
  has_spare = has_spare && !options().stress_continuations;
  size_t spare = has_spare ? std::min(size / kSpareShare, StackChunk::kMostSpareWords) : 0;
  return static_cast<int32_t>(std::min<size_t>(size + spare, INT32_MAX));
}

}  // namespace

// The library asks only whether `sp` equals `bottom`, which stays zero.
Result<void> StackChunk::find_layout(Thread& thread, const Class& continuation) {
  const Class& chunk = *BROMO_TRY(chunk_class.load(thread));
  layout = {.tail = continuation.find_field("tail")->offset,
            .parent = chunk.find_field("parent")->offset,
            .words = chunk.find_field("vm_words")->offset,
            .references = chunk.find_field("vm_references")->offset,
            .used_words = chunk.find_field("sp")->offset,
            .used_references = chunk.find_field("size")->offset};
  return {};
}

Result<Handle<>> StackChunk::allocate(Thread& thread, int32_t word_count, int32_t reference_count) {
  Handle<> chunk = BROMO_TRY(chunk_class.allocate(thread));
  Handle<> words = BROMO_TRY(allocate_primitive_array(thread, BasicType::kLong, word_count));
  Handle<> references = BROMO_TRY(object_class.allocate_array(thread, reference_count));
  store_field(chunk.get(), layout.words, words.get());
  store_field(chunk.get(), layout.references, references.get());
  return chunk;
}

bool StackChunk::suits(const FrozenData& more) const {
  if (options().stress_continuations && std::cmp_not_equal(more.words.size(), words_->length())) {
    return false;
  }
  return is_good_fit(more.words.size(), more.references.size());
}

void StackChunk::push(const FrozenData& more) const {
  FrozenWriter room = extend(more.words.size(), more.references.size());
  std::ranges::copy(more.words, room.word);
  copy_references(more.references.data(), room.reference, more.references.size());
}

// A walk of the stack may thaw frames at any safepoint, so the tail is looked at again afterwards.
Result<void> add_chunk(Thread& thread, Handle<> continuation, const FrozenData& more) {
  StackChunk tail = StackChunk::tail_of(continuation.get());
  FrozenData moving = is_worth_moving(tail) ? tail.contents() : FrozenData{};
  bool has_spare = static_cast<bool>(tail);
  Handle<> object = BROMO_TRY(StackChunk::allocate(
      thread, capacity_for(moving.words.size() + more.words.size(), has_spare),
      capacity_for(moving.references.size() + more.references.size(), has_spare)));

  StackChunk chunk(object.get());
  tail = StackChunk::tail_of(continuation.get());
  bool is_moved = tail && tail.contents().words.size() == moving.words.size();
  if (is_moved) chunk.push(tail.contents());
  chunk.set_parent(is_moved ? tail.parent() : tail);
  chunk.become_tail_of(continuation.get());
  return {};
}

}  // namespace bromo
