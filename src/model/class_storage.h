// The memory and roots of classes that die together: those of one loader, or one hidden class that
// its loader does not keep alive.
//
// A collection that unloads classes marks the storage of each live object's class, of each live
// mirror's class, of each live ClassLoader and of each running method, and treats only the roots of
// live storages as roots, starting with those that are live unmarked. Any other collection treats
// them all as roots.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <vector>

#include "base/bits.h"
#include "base/function_ref.h"
#include "model/root_table.h"

namespace bromo {

struct Class;
class Loader;

class ClassStorage {
 public:
  enum class Lifetime : uint8_t { kPermanent, kUnloadable };

  // The offset in a java.lang.ClassLoader of the injected field that points to its storage.
  static constexpr uint32_t kOffsetInClassLoader = 8;

  ClassStorage(Loader& loader, Lifetime lifetime);
  // Only while the world is stopped.
  ~ClassStorage();
  ClassStorage(const ClassStorage&) = delete;
  ClassStorage& operator=(const ClassStorage&) = delete;

  // Null if the VM has not met that loader yet.
  static ClassStorage* of_class_loader(Object* class_loader);
  Loader& loader() const { return loader_; }

  // Zeroed low memory that lasts as long as the storage, or null if metaspace is full.
  // Thread-safe; never reaches a safepoint.
  void* allocate(size_t size, size_t alignment = 8);

  // Mirrors, and the objects of resolved constants and call sites.
  RootTable& roots() { return roots_; }
  // Keeps the storage of `cls` alive for as long as this one is.
  void keep_alive(const Class& cls);

  // Takes over a class that is complete, and its shape.
  void add_class(Class& cls);
  // Newest first. Classes that are added meanwhile are left out.
  void for_each_class(FunctionRef<void(Class&)> visit) const;

  bool is_permanent() const { return is_permanent_; }
  // A storage is born pinned, which keeps it live until some object can.
  void unpin() { is_pinned_ = is_permanent_; }
  bool is_live() const { return is_pinned_ || is_marked_.load(std::memory_order_relaxed); }
  // True for the one caller that makes the storage live, which must then trace its roots.
  bool try_mark() { return !is_live() && !is_marked_.exchange(true, std::memory_order_relaxed); }
  void clear_mark() { is_marked_.store(false, std::memory_order_relaxed); }

 private:
  struct Range {
    Address take(size_t size, size_t alignment);

    Address start = 0, end = 0;
  };

  bool add_chunk(size_t size);
  void charge(size_t used, size_t committed);

  const bool is_permanent_;
  bool is_pinned_ = true;
  std::atomic<bool> is_marked_ = false;
  Loader& loader_;
  RootTable roots_{RootTable::Strength::kOfClasses};
  std::atomic<Class*> newest_class_ = nullptr;

  std::mutex mutex_;  // Guards the rest.
  std::vector<Range> chunks_;
  Range unused_;  // The end of the newest chunk.
  Range gap_;     // What aligning a class skipped, which small blocks then fill.
  size_t used_ = 0, committed_ = 0;
  std::vector<const ClassStorage*> kept_alive_;
};

// `visit` must not reach a safepoint, or make or delete a storage.
void for_each_class_storage(FunctionRef<void(ClassStorage&)> visit);
void for_each_class(FunctionRef<void(Class&)> visit);  // Versions too: see model/versions.h.

struct MetaspaceUsage {
  size_t used, committed;
  size_t unloadable;  // The part of `committed` that is not permanent.
};
MetaspaceUsage metaspace_usage();

}  // namespace bromo
