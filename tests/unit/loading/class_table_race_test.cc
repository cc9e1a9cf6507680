#include <gtest/gtest.h>

#include <string>
#include <thread>
#include <vector>

#include "at_once.h"
#include "loading/loaders/class_table.h"

namespace bromo {
namespace {

// Only the table orders the readers after the writer, so TSan checks how it publishes a class.
TEST(ClassTable, ReadersSeeWholeClassesAndLoseNoneAsItGrows) {
  constexpr size_t kCount = 1000;
  std::vector<std::string> names;
  while (names.size() < kCount) names.push_back("a/B" + std::to_string(names.size()));
  auto* classes = pointer_at<Class>(allocate_low_pages(kCount * sizeof(Class)));
  ClassTable table;
  const auto write = [&] {
    for (size_t i = 0; i < kCount; i++) {
      Class& cls = *new (classes + i) Class;
      cls.name = names[i];
      cls.hash = class_name_hash(cls.name);
      table.insert(cls);
    }
  };
  const auto read = [&] {
    for (size_t i = 0; i < kCount; i++) {
      while (table.find(names[i]) == nullptr) std::this_thread::yield();
      ASSERT_EQ(table.find(names[i]), classes + i);
      ASSERT_EQ(table.find(names[i / 2]), classes + i / 2);
      ASSERT_EQ(table.find("a/Missing"), nullptr);
    }
  };
  at_once(kRacers, [&](int racer) { racer == 0 ? write() : read(); });
}

}  // namespace
}  // namespace bromo
