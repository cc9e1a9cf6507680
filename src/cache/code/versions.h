// The compilations of one method that the cache has. A method needs several: its best code relies
// on much that is true only late in a run, and until then an earlier compilation serves.
#pragma once

#include <optional>
#include <vector>

#include "base/digest.h"
#include "base/function_ref.h"
#include "cache/code/code_record.h"
#include "model/compilation_state.h"

namespace bromo::cache {

// Thread-safe. Nothing here reaches a safepoint.
class Versions final : public CacheState {
 public:
  struct Candidate {
    Digest key;
    CodeIdentity identity;
  };

  // Reads the list on first use. `list_key` is that of its record.
  static Versions& of(Method& method, Digest list_key);

  struct Offer {
    std::vector<Candidate> candidates;  // Those that are worth trying now, best first.
    bool is_worth_asking_again = false;
  };

  Offer offer(FunctionRef<bool(const CodeIdentity&)> is_wanted);
  // The version is not offered while the obstacle is still there.
  void note_obstacle(Digest key, const Obstacle& obstacle);
  // False if it was taken before.
  bool take(Digest key);

  // Adds a compilation that is in use, and returns the new list's record.
  RecordWriter add(Digest key, const CodeIdentity& identity);

 private:
  struct Version : Candidate {
    bool is_taken = false;
    Obstacle obstacle;
  };

  Versions(Method& method, Digest list_key);
  void make_room_for(const CodeIdentity& identity);

  std::vector<Version> versions_;  // Newest first.
};

}  // namespace bromo::cache
