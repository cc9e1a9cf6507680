// What retains the heap and the class metadata. Finding out needs no room in the Java heap.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "threads/safepoint.h"

namespace bromo {

struct ClassShare {
  std::string name;
  uint64_t count = 0, bytes = 0;
};

// One of the few objects that alone keep much of the heap alive.
struct Holder {
  std::string path;
  uint64_t bytes = 0;
  std::vector<ClassShare> contents;  // The classes that matter most.
};

// The reachable class loaders of one class, other than the built-in ones.
struct LoaderGroup {
  std::string name;
  uint64_t loaders = 0, classes = 0;
  std::string path;  // To one of them.
};

struct Retention {
  uint64_t live_bytes = 0;
  std::vector<Holder> holders;             // Largest first.
  std::vector<LoaderGroup> loader_groups;  // Likewise.
};

Retention find_retention(const WorldStopped& pause);

}  // namespace bromo
