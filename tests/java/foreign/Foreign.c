// The C side of the foreign linker's tests.
#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>

typedef struct {
  int64_t first, second;
} Longs;
typedef struct {
  double first, second;
} Doubles;
typedef struct {
  float x, y;
  int32_t tag;
} Mixed;
typedef struct {
  int64_t words[5];
} Large;

int64_t widths(int8_t b, int16_t s, uint16_t c, _Bool z, int32_t i, int64_t l) {
  return b + s + c + z + i + l;
}

int8_t low_byte(int32_t value) { return (int8_t)value; }

float halve(float value) { return value / 2; }

#define MANY_PARAMETERS                                                                           \
  int32_t i1, double d1, int64_t i2, float d2, int32_t i3, double d3, int32_t i4, double d4,      \
      int32_t i5, double d5, int32_t i6, double d6, int64_t i7, double d7, int32_t i8, double d8, \
      float d9, double d10

// Each argument has a weight of its own, so that a swap shows.
double weigh_many(MANY_PARAMETERS) {
  double values[] = {i1, d1, i2, d2, i3, d3, i4, d4, i5, d5, i6, d6, i7, d7, i8, d8, d9, d10};
  double sum = 0;
  for (int i = 0; i < 18; i++) sum += values[i] * (i + 1);
  return sum;
}

Longs swap_longs(Longs pair) { return (Longs){pair.second, pair.first}; }
Doubles swap_doubles(Doubles pair) { return (Doubles){pair.second, pair.first}; }
Mixed swap_mixed(Mixed mixed) { return (Mixed){mixed.y, mixed.x, -mixed.tag}; }

Large reverse_large(Large large) {
  Large reversed;
  for (int i = 0; i < 5; i++) reversed.words[i] = large.words[4 - i];
  return reversed;
}

// Takes `count` pairs of a long and a double.
double sum_of_products(int32_t count, ...) {
  va_list arguments;
  va_start(arguments, count);
  double sum = 0;
  while (count-- > 0) {
    int64_t factor = va_arg(arguments, int64_t);
    sum += factor * va_arg(arguments, double);
  }
  va_end(arguments);
  return sum;
}

Longs fail_with(int32_t error) {
  errno = error;
  return (Longs){-1, error};
}

void add_into(int32_t* sums, const int32_t* addends, int32_t count) {
  for (int i = 0; i < count; i++) sums[i] += addends[i];
  errno = count;
}

int32_t call_int(int32_t (*function)(int32_t), int32_t value) { return function(value); }

double call_many(double (*function)(MANY_PARAMETERS)) {
  return function(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18);
}

Longs call_longs(Longs (*function)(Longs), Longs value) { return function(value); }
Doubles call_doubles(Doubles (*function)(Doubles), Doubles value) { return function(value); }
Mixed call_mixed(Mixed (*function)(Mixed), Mixed value) { return function(value); }
Large call_large(Large (*function)(Large), Large value) { return function(value); }

typedef struct {
  int32_t (*function)(int32_t);
  int32_t value;
} Job;

static void* call_twice(void* argument) {
  Job* job = argument;
  job->value = job->function(job->function(job->value));
  return 0;
}

int32_t call_twice_in_new_thread(int32_t (*function)(int32_t), int32_t value) {
  Job job = {function, value};
  pthread_t thread;
  pthread_create(&thread, 0, call_twice, &job);
  pthread_join(thread, 0);
  return job.value;
}
