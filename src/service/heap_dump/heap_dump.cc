#include "service/heap_dump/heap_dump.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstring>

#include "base/logging/log_file.h"
#include "base/text.h"
#include "base/uptime.h"
#include "gc/heap.h"
#include "objects/exceptions.h"
#include "service/flags_in_force.h"
#include "service/heap_dump/heap_records.h"

namespace bromo {
namespace {

std::string path_after_exhaustion(const Options& flags) {
  const std::string& given = flags.heap_dump_path;
  std::string name =
      fmt::format("java_pid{}.hprof{}", getpid(), flags.heap_dump_gzip_level > 0 ? ".gz" : "");
  if (given.empty()) return name;
  struct stat status = {};
  const bool is_folder = stat(given.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
  return is_folder ? given + "/" + name : given;
}

HeapDumpOutcome failure(const HeapDumpRequest& request, int error) {
  return {error, fmt::format("Unable to create {}: {}\n", request.path, std::strerror(error))};
}

}  // namespace

Result<int> parse_gzip_level(Thread& thread, std::string_view text) {
  constexpr uint64_t kHighestLevel = 9;
  if (text.empty()) return 0;
  const std::optional<uint64_t> level = parse_size(text);
  if (!level) return raise(thread, Throwable::kIllegalArgument, "Invalid compress level: {}", text);
  if (*level < 1 || *level > kHighestLevel) {
    return raise(thread, Throwable::kIllegalArgument, "Compression level out of range (1-9): {}",
                 text);
  }
  return static_cast<int>(*level);
}

HeapDumpOutcome dump_heap(Thread& thread, const HeapDumpRequest& request) {
  const int64_t start = uptime_nanos();
  // A new file, since an old one may be readable by others.
  struct stat old = {};
  if (request.overwrite && lstat(request.path.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    unlink(request.path.c_str());
  }
  const int file = open(request.path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file < 0) return failure(request, errno);
  if (request.only_live) heap::collect(thread, GcCause::kInspection);
  DumpFile dump(file, request.gzip_level);
  HprofWriter out(dump);
  write_heap_records(WorldStopped(thread), out);
  out.finish();
  close(file);
  if (dump.error() != 0) return failure(request, dump.error());
  return {.text = fmt::format("Dumping heap to {} ...\n"
                              "Heap dump file created [{} bytes in {:.3f} secs]\n",
                              request.path, dump.size(), to_seconds(uptime_nanos() - start))};
}

void dump_heap_after_exhaustion(Thread& thread) {
  static constinit std::atomic<bool> has_dumped = false;
  const Options flags = options_in_force();
  if (!flags.heap_dump_on_out_of_memory_error || has_dumped.exchange(true)) return;
  const HeapDumpRequest request = {.path = path_after_exhaustion(flags),
                                   .only_live = false,
                                   .gzip_level = static_cast<int>(flags.heap_dump_gzip_level)};
  write_fully(STDOUT_FILENO, dump_heap(thread, request).text);
}

}  // namespace bromo
