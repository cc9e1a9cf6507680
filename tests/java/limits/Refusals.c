// Preloaded, it refuses every thread after the first REFUSE_THREADS_AFTER, and every anonymous
// mapping after the first REFUSE_MAPPINGS_AFTER. With REFUSE_ONLY_ONE, it allows the rest again.
// A refusal leaves the file `refused`.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static bool is_refused(const char* variable, atomic_int* count) {
  const char* limit = getenv(variable);
  if (limit == NULL) return false;
  int excess = (*count)++ - atoi(limit);
  if (excess < 0 || (excess > 0 && getenv("REFUSE_ONLY_ONE") != NULL)) return false;
  close(creat("refused", 0600));
  return true;
}

int pthread_create(pthread_t* thread, const pthread_attr_t* attributes, void* (*body)(void*),
                   void* argument) {
  static atomic_int count;
  if (is_refused("REFUSE_THREADS_AFTER", &count)) return EAGAIN;
  typeof(pthread_create)* real = dlsym(RTLD_NEXT, "pthread_create");
  return real(thread, attributes, body, argument);
}

void* mmap(void* start, size_t size, int protection, int flags, int file, off_t offset) {
  static atomic_int count;
  if ((flags & MAP_ANONYMOUS) != 0 && is_refused("REFUSE_MAPPINGS_AFTER", &count)) {
    errno = ENOMEM;
    return MAP_FAILED;
  }
  typeof(mmap)* real = dlsym(RTLD_NEXT, "mmap");
  return real(start, size, protection, flags, file, offset);
}
