// jdk.internal.perf.Perf: the class library's counters, and other VMs' counters for jps and jstat.
// The library's counters are private memory that no tool can attach to.

#include "jdk/natives/perf.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "base/uptime.h"
#include "jdk/natives/builtins.h"
#include "jdk/natives/direct_buffers.h"
#include "objects/exceptions.h"
#include "objects/strings.h"

namespace bromo {
namespace {

// The values of Perf's `variability`, `units` and `mode` parameters.
constexpr int32_t kConstant = 1, kVariable = 3;
constexpr int32_t kNoUnits = 1, kHertz = 6;
constexpr int32_t kReadOnly = 0;

// A counter lasts as long as the process.
Result<Handle<>> new_counter(Thread& thread, Handle<> name, int32_t variability, int32_t units,
                             std::span<const char> initial, size_t size) {
  if (name.is_null()) return raise(thread, Throwable::kNullPointer);
  if (variability < kConstant || variability > kVariable || units < kNoUnits || units > kHertz) {
    return raise(thread, Throwable::kIllegalArgument);
  }
  void* memory = std::calloc(std::max<size_t>(size, 1), 1);
  if (memory == nullptr) return raise(thread, Throwable::kOutOfMemoryError, "C heap space");
  std::memcpy(memory, initial.data(), std::min(initial.size(), size));
  return new_direct_buffer(thread, memory, static_cast<int64_t>(size));
}

Result<Handle<>> create_long(Thread& thread, Handle<> perf, Handle<> name, int32_t variability,
                             int32_t units, int64_t value) {
  const std::span bytes(reinterpret_cast<const char*>(&value), sizeof(value));
  return new_counter(thread, name, variability, units, bytes, sizeof(value));
}

Result<Handle<>> create_byte_array(Thread& thread, Handle<> perf, Handle<> name,
                                   int32_t variability, int32_t units, Handle<Array> value,
                                   int32_t max_length) {
  if (value.is_null()) return raise(thread, Throwable::kNullPointer);
  const std::span bytes(value->data<const char>(), value->length());
  return new_counter(thread, name, variability, units, bytes, std::max(max_length, 0));
}

// Opens the counters that a process publishes, or returns -1. `user` is a pattern.
int open_counters(const std::string& user, int32_t process) {
  glob_t matches{};
  const std::string pattern = fmt::format("/tmp/hsperfdata_{}/{}", user, process);
  const bool found = glob(pattern.c_str(), 0, nullptr, &matches) == 0;
  const int file =
      found ? open(matches.gl_pathv[0], O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC) : -1;
  globfree(&matches);
  return file;
}

// A VM that has only just started has not published its counters yet.
int await_counters(Thread& thread, const std::string& user, int32_t process) {
  constexpr int kTries = 50;
  constexpr std::chrono::milliseconds kBetweenTries{10};
  const SafeScope safe(thread);
  for (int tries = 1;; tries++) {
    const int file = open_counters(user, process);
    if (file >= 0 || tries == kTries || kill(process, 0) != 0) return file;
    std::this_thread::sleep_for(kBetweenTries);
  }
}

Result<Handle<>> attach(Thread& thread, Handle<> perf, Handle<> user, int32_t process,
                        int32_t mode) {
  if (mode != kReadOnly)
    return raise(thread, Throwable::kIllegalArgument, "Unsupported access mode");
  if (process == 0) process = getpid();
  if (process == getpid()) publish_own_counters(thread);
  const int file = await_counters(thread, user.is_null() ? "*" : string_text(user.get()), process);
  if (file < 0) return raise(thread, Throwable::kIllegalArgument, "Process not found");
  struct stat status{};
  void* memory = fstat(file, &status) == 0
                     ? mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  if (memory == MAP_FAILED) {
    return raise(thread, {"java/io/IOException"}, "Could not map the counters of process {}",
                 process);
  }
  return new_direct_buffer(thread, memory, status.st_size);
}

Result<Handle<>> attach_to_any_user(Thread& thread, Handle<> perf, int32_t process) {
  return attach(thread, perf, nullptr, process, kReadOnly);
}

void detach(Thread& thread, Handle<> perf, Handle<> buffer) {
  const DirectMemory memory = direct_buffer_memory(buffer.get());
  if (memory.address != nullptr) munmap(memory.address, memory.capacity);
}

int64_t ticks(Thread& thread, Handle<> perf) { return uptime_nanos(); }
int64_t ticks_per_second(Thread& thread, Handle<> perf) { return kNanosPerSecond; }

constexpr Builtin kBuiltins[] = {
    builtin<nothing_to_register>("registerNatives", "()V"),
    builtin<create_long>("createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;"),
    builtin<create_byte_array>("createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;"),
    builtin<attach>("attach", "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;"),
    builtin<attach_to_any_user>("attach0", "(I)Ljava/nio/ByteBuffer;"),
    builtin<detach>("detach", "(Ljava/nio/ByteBuffer;)V"),
    builtin<ticks>("highResCounter", "()J"),
    builtin<ticks_per_second>("highResFrequency", "()J"),
};

}  // namespace

Builtins perf_builtins() { return kBuiltins; }

}  // namespace bromo
