#include "runtime/continuations/stack_chunk.h"

#include <algorithm>

#include "base/options.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

// A tail with no more than this moves into its successor, so a shallow stack settles in one chunk.
constexpr size_t kMostWordsToMove = 128;
constexpr size_t kMostSpareWords = 1024;
// A chunk that replaces another has this part of its size to spare.
constexpr size_t kSpareShare = 4;

constexpr std::string_view kChunk = "jdk/internal/vm/StackChunk";
constinit BootClass chunk_class{kChunk};
constinit BootClass object_class{"java/lang/Object"};
constinit JavaField<> tail_field{"jdk/internal/vm/Continuation", "tail"};
constinit JavaField<> parent_field{kChunk, "parent"};
constinit JavaField<Array*> words_field{kChunk, "vm_words"};
constinit JavaField<Array*> references_field{kChunk, "vm_references"};
// The library asks only whether `sp` equals `bottom`, which stays zero.
constinit JavaField<int32_t> used_words{kChunk, "sp"};
constinit JavaField<int32_t> used_references{kChunk, "size"};

bool is_worth_moving(const StackChunk& tail) {
  size_t most = options().stress_continuations ? 0 : kMostWordsToMove;
  return tail && tail.contents().words.size() <= most;
}

int32_t capacity_for(size_t size, bool has_spare) {
  has_spare = has_spare && !options().stress_continuations;
  size_t spare = has_spare ? std::min(size / kSpareShare, kMostSpareWords) : 0;
  return static_cast<int32_t>(std::min<size_t>(size + spare, INT32_MAX));
}

Result<Handle<>> allocate_chunk(Thread& thread, int32_t word_count, int32_t reference_count) {
  Handle<> chunk = BROMO_TRY(chunk_class.allocate(thread));
  words_field.set(chunk, BROMO_TRY(allocate_primitive_array(thread, BasicType::kLong, word_count)));
  references_field.set(chunk, BROMO_TRY(object_class.allocate_array(thread, reference_count)));
  return chunk;
}

}  // namespace

StackChunk::StackChunk(Object* object) : object_(object) {
  if (object == nullptr) return;
  words_ = words_field.get(object);
  references_ = references_field.get(object);
}

StackChunk StackChunk::tail_of(Object* continuation) {
  return StackChunk(tail_field.get(continuation));
}

StackChunk StackChunk::parent() const { return StackChunk(parent_field.get(object_)); }

void StackChunk::become_tail_of(Object* continuation) const {
  tail_field.set(continuation, object_);
}

uint64_t* StackChunk::top_word() const { return words_end() - used_words.get(object_); }

CompressedRef* StackChunk::top_reference() const {
  return references_end() - used_references.get(object_);
}

void StackChunk::set_top(const uint64_t* word, const CompressedRef* reference) const {
  used_words.set(object_, static_cast<int32_t>(words_end() - word));
  used_references.set(object_, static_cast<int32_t>(references_end() - reference));
}

FrozenData StackChunk::contents() const {
  return {{top_word(), words_end()}, {top_reference(), references_end()}};
}

bool StackChunk::suits(const FrozenData& more) const {
  size_t words = used_words.get(object_) + more.words.size();
  size_t references = used_references.get(object_) + more.references.size();
  size_t capacity = words_->length();
  if (words > capacity || std::cmp_greater(references, references_->length())) return false;
  if (options().stress_continuations) return more.words.size() == capacity;
  return capacity - words <= kMostSpareWords || !is_worth_moving(*this);
}

void StackChunk::push(const FrozenData& more) const {
  uint64_t* word = top_word() - more.words.size();
  CompressedRef* reference = top_reference() - more.references.size();
  std::ranges::copy(more.words, word);
  copy_references(more.references.data(), reference, more.references.size());
  set_top(word, reference);
}

void StackChunk::pop_to(const FrozenReader& reader) const {
  CompressedRef* reference = top_reference();
  clear_references(reference, reader.reference - reference);
  set_top(reader.word, reader.reference);
}

// A walk of the stack may thaw frames at any safepoint, so the tail is looked at again afterwards.
Result<void> add_chunk(Thread& thread, Handle<> continuation, const FrozenData& more) {
  StackChunk tail = StackChunk::tail_of(continuation.get());
  FrozenData moving = is_worth_moving(tail) ? tail.contents() : FrozenData{};
  bool has_spare = static_cast<bool>(tail);
  Handle<> object = BROMO_TRY(
      allocate_chunk(thread, capacity_for(moving.words.size() + more.words.size(), has_spare),
                     capacity_for(moving.references.size() + more.references.size(), has_spare)));

  StackChunk chunk(object.get());
  Object* parent = tail_field.get(continuation);
  if (tail = StackChunk(parent); tail && tail.contents().words.size() == moving.words.size() &&
                                 tail.contents().references.size() == moving.references.size()) {
    if (!moving.words.empty()) chunk.push(tail.contents());
    parent = parent_field.get(parent);
  }
  parent_field.set(object.get(), parent);
  chunk.become_tail_of(continuation.get());
  return {};
}

}  // namespace bromo
