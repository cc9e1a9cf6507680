// Load elimination: the places in memory whose values are at hand, because they were just loaded or
// stored.
//
//   store 7, point.x
//   v1 = load point.x      Users of v1 use 7.
#pragma once

#include "compiler/ir/graph.h"

namespace bromo::ir {

// Whether two such loads with no write between them give the same value.
bool can_be_reused(const Access& access);

bool is_same_place(const Node& a, const Node& b);
// `store` is to a field or an element.
bool may_overlap(const Node& store, const Node& other);

// A load, in no block yet, of the place that `access` loads or stores.
Node* new_load_like(Graph& graph, const Node& access);

// What a piece of code may write to. Fields share bits, so the answer may be a needless yes.
class Writes {
 public:
  static Writes everything() { return Writes(~uint64_t{0}); }
  static Writes of(const Node& node);
  static Writes of(const Loop& loop);

  Writes() = default;

  bool is_everything() const { return bits_ == everything().bits_; }
  bool may_change(const Node& load) const;

 private:
  explicit Writes(uint64_t bits) : bits_(bits) {}

  uint64_t bits_ = 0;
};

class KnownMemory {
 public:
  struct Entry {
    Node* access;
    Node* value;
  };

  std::span<const Entry> entries() const { return entries_.span(); }
  // The value that `load` would give, or null.
  Node* find(const Node& load) const;

  // `access` is a load or store, after which its place holds `value`.
  void remember(Arena& arena, Node* access, Node* value);
  // Forgets what `node` may overwrite.
  void forget_for(const Node& node);
  void forget(Writes writes);

  void copy_from(Arena& arena, const KnownMemory& other);
  void keep_only(const KnownMemory& other);

 private:
  ArenaVector<Entry> entries_;  // Oldest first.
};

}  // namespace bromo::ir
