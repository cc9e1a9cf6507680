// jdk.internal.vm.StackChunk, which holds frozen frames in two arrays that the VM injects. Each
// array is a stack that grows towards index 0. A continuation's innermost frames are in its `tail`,
// and the others along `parent`.
#pragma once

#include <atomic>
#include <span>

#include "gc/barrier.h"
#include "runtime/continuations/frozen_form.h"
#include "threads/thread.h"

namespace bromo {

struct FrozenData {
  std::span<const uint64_t> words;
  std::span<const CompressedRef> references;
};

// Good until the next safepoint. Every switch uses it, so its fields are read by plain offsets.
class StackChunk {
 public:
  // Before the first use.
  static Result<void> find_layout(Thread& thread, const Class& continuation);

  // `object` may be null, and then only the test for that is allowed.
  explicit StackChunk(Object* object) : object_(object) {
    if (object == nullptr) return;
    words_ = static_cast<Array*>(load_field(object, layout.words));
    references_ = static_cast<Array*>(load_field(object, layout.references));
  }
  static StackChunk tail_of(Object* continuation) {
    return StackChunk(load_field(continuation, layout.tail));
  }
  static Result<Handle<>> allocate(Thread& thread, int32_t word_count, int32_t reference_count);

  explicit operator bool() const { return object_ != nullptr; }
  StackChunk parent() const { return StackChunk(load_field(object_, layout.parent)); }
  void set_parent(const StackChunk& parent) const {
    store_field(object_, layout.parent, parent.object_);
  }
  void become_tail_of(Object* continuation) const {
    store_field(continuation, layout.tail, object_);
  }

  FrozenData contents() const {
    return {{top_word(), words_end()}, {top_reference(), references_end()}};
  }
  FrozenReader reader() const { return {top_word(), top_reference()}; }
  bool is_at_end(const FrozenReader& reader) const { return reader.word == words_end(); }

  // Whether that much more fits, without far too much to spare.
  bool is_good_fit(size_t words, size_t references) const {
    size_t spare_words = top_word() - words_->data<uint64_t>();
    size_t spare_references = top_reference() - references_->references();
    if (words > spare_words || references > spare_references) return false;
    return spare_words - words <= kMostSpareWords || used_words() > kMostWordsToMove;
  }
  // The same, but under stress only a chunk that it fills will do.
  bool suits(const FrozenData& more) const;
  void push(const FrozenData& more) const;
  // Makes room at the top for the caller to fill. The references there are null.
  FrozenWriter extend(size_t words, size_t references) const {
    FrozenWriter room{top_word() - words, top_reference() - references};
    used_words() += static_cast<int32_t>(words);
    used_references() += static_cast<int32_t>(references);
    return room;
  }

  // Drops all that `reader` has passed.
  void pop_to(const FrozenReader& reader) const {
    CompressedRef* reference = top_reference();
    clear_references(reference, reader.reference - reference);
    set_top(reader);
  }
  // The same with no barrier. See gc/plain_access.h.
  [[gnu::always_inline]] void pop_plainly_to(const FrozenReader& reader) const {
    CompressedRef* reference = top_reference();
    set_top(reader);
#pragma GCC unroll 1
    for (; reference != reader.reference; reference++) {
      std::atomic_ref(*reference).store(CompressedRef::kNull, std::memory_order_relaxed);
    }
  }

  // A tail with no more than this moves into its successor, so a shallow stack settles in one
  // chunk.
  static constexpr int32_t kMostWordsToMove = 128;
  static constexpr size_t kMostSpareWords = 1024;

 private:
  struct Layout {
    uint32_t tail, parent, words, references, used_words, used_references;
  };
  static inline constinit Layout layout{};

  void set_top(const FrozenReader& reader) const {
    auto words = static_cast<int32_t>(words_end() - reader.word);
    used_references() = static_cast<int32_t>(references_end() - reader.reference);
    used_words() = words;
  }
  int32_t& used_words() const { return object_->field<int32_t>(layout.used_words); }
  int32_t& used_references() const { return object_->field<int32_t>(layout.used_references); }
  uint64_t* words_end() const { return words_->data<uint64_t>() + words_->length(); }
  uint64_t* top_word() const { return words_end() - used_words(); }
  CompressedRef* references_end() const {
    return references_->references() + references_->length();
  }
  CompressedRef* top_reference() const { return references_end() - used_references(); }

  Object* object_;
  Array* words_ = nullptr;
  Array* references_ = nullptr;
};

// Gives the continuation a new tail that suits data of this size.
Result<void> add_chunk(Thread& thread, Handle<> continuation, const FrozenData& more);

}  // namespace bromo
