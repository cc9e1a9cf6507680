// jdk.internal.vm.StackChunk, which holds frozen frames in two arrays that the VM injects. Each
// array is a stack that grows towards index 0. A continuation's innermost frames are in its `tail`,
// and the others along `parent`.
#pragma once

#include <span>

#include "runtime/continuations/frozen_form.h"
#include "threads/thread.h"

namespace bromo {

struct FrozenData {
  std::span<const uint64_t> words;
  std::span<const CompressedRef> references;
};

// Good until the next safepoint.
class StackChunk {
 public:
  // `object` may be null, and then only the test for that is allowed.
  explicit StackChunk(Object* object);
  static StackChunk tail_of(Object* continuation);

  explicit operator bool() const { return object_ != nullptr; }
  StackChunk parent() const;
  void become_tail_of(Object* continuation) const;

  FrozenData contents() const;
  FrozenReader reader() const { return {top_word(), top_reference()}; }
  bool is_at_end(const FrozenReader& reader) const { return reader.word == words_end(); }

  // False if it lacks the room, or has far too much.
  bool suits(const FrozenData& more) const;
  void push(const FrozenData& more) const;
  // Drops all that `reader` has passed.
  void pop_to(const FrozenReader& reader) const;

 private:
  uint64_t* words_end() const { return words_->data<uint64_t>() + words_->length(); }
  uint64_t* top_word() const;
  CompressedRef* references_end() const {
    return references_->references() + references_->length();
  }
  CompressedRef* top_reference() const;
  void set_top(const uint64_t* word, const CompressedRef* reference) const;

  Object* object_;
  Array* words_ = nullptr;
  Array* references_ = nullptr;
};

// Gives the continuation a new tail that suits data of this size.
Result<void> add_chunk(Thread& thread, Handle<> continuation, const FrozenData& more);

}  // namespace bromo
