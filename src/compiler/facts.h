// The one way in which the compiler learns about the running VM. Each answer that the code may rely
// on is recorded as a Fact.
#pragma once

#include <span>
#include <vector>

#include "code/fact.h"

namespace bromo {

class Thread;

class Facts {
 public:
  // `thread` is the caller. It is safe, and runs only within these functions.
  explicit Facts(Thread& thread) : thread_(thread) {}
  ~Facts();
  Facts(const Facts&) = delete;
  Facts& operator=(const Facts&) = delete;

  std::span<const Fact> recorded() const { return recorded_; }
  // The slots of global_roots() that were made for object constants. The caller must remove them
  // when the code is freed.
  std::vector<Object**> take_roots();

 private:
  Thread& thread_;
  std::vector<Fact> recorded_;
};

}  // namespace bromo
