#include "base/per_thread.h"

#include <gtest/gtest.h>

#include <atomic>
#include <thread>

namespace bromo {
namespace {

std::atomic<int> made = 0, freed = 0;

struct Counted {
  Counted() { made++; }
  ~Counted() { freed++; }
};

TEST(PerThread, IsMadeOnceAndFreedWhenItsThreadEnds) {
  made = freed = 0;
  std::thread([] {
    EXPECT_EQ(PerThread<Counted>::existing(), nullptr);
    const Counted* first = &PerThread<Counted>::get();
    EXPECT_EQ(&PerThread<Counted>::get(), first);
  }).join();
  EXPECT_EQ(made, 1);
  EXPECT_EQ(freed, 1);
}

TEST(PerThread, IsFreedEvenIfTheDestructorOfAnotherKeyUsesIt) {
  made = freed = 0;
  pthread_key_t key{};
  std::thread([&] {
    PerThread<Counted>::get();
    ASSERT_EQ(pthread_key_create(&key, [](void*) { PerThread<Counted>::get(); }), 0);
    pthread_setspecific(key, &key);
  }).join();
  pthread_key_delete(key);
  EXPECT_EQ(freed, made);
}

}  // namespace
}  // namespace bromo
