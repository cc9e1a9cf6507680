// Sorts unsigned numbers with hardly a comparison, and so with few branches to mispredict.
//
// A pass deals a part of the keys into about as many buckets as it has keys, by the leading bits of
// their distance from the least. A crowded bucket gets a pass of its own. That leaves each key a
// few steps from its place, and one insertion sort finishes. No input is quadratic, since each pass
// narrows the spread of its keys by five bits or more.
#pragma once

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace bromo {

template <std::unsigned_integral Key>
class RadixSort {
 public:
  // `spare` is as long as `keys`.
  static void sort(std::span<Key> keys, std::span<Key> spare) {
    RadixSort sorter(spare);
    if (!keys.empty()) sorter.deal(keys);
    while (!sorter.crowded_.empty()) {
      std::span<Key> bucket = sorter.crowded_.back();
      sorter.crowded_.pop_back();
      sorter.deal(bucket);
    }
    sort_by_insertion(keys);
  }

 private:
  static constexpr uint32_t kCrowd = 16;
  static constexpr int kMostBucketBits = 12;  // The counts stay in the first-level cache.

  explicit RadixSort(std::span<Key> spare) : spare_(spare) {}

  void deal(std::span<Key> keys) {
    Key least = keys[0];
    Key greatest = keys[0];
    for (Key key : keys) {
      least = std::min(least, key);
      greatest = std::max(greatest, key);
    }
    if (least == greatest) return;
    int bucket_bits = std::min<int>(std::bit_width(keys.size()), kMostBucketBits);
    int shift = std::max<int>(std::bit_width(greatest - least) - bucket_bits, 0);
    auto bucket_of = [=](Key key) { return (key - least) >> shift; };

    places_.assign(bucket_of(greatest) + 1, 0);
    for (Key key : keys) places_[bucket_of(key)]++;
    uint32_t start = 0;
    for (uint32_t& place : places_) {
      uint32_t count = std::exchange(place, start);
      if (count >= kCrowd && shift > 0) crowded_.push_back(keys.subspan(start, count));
      start += count;
    }
    for (Key key : keys) spare_[places_[bucket_of(key)]++] = key;
    std::ranges::copy(spare_.first(keys.size()), keys.begin());
  }

  // Most keys move by one step or none, so the first step is taken without a branch.
  static void sort_by_insertion(std::span<Key> keys) {
    for (size_t i = 1; i < keys.size(); i++) {
      Key key = keys[i];
      Key lesser = std::min(key, keys[i - 1]);
      keys[i] = std::max(key, keys[i - 1]);
      size_t place = i - 1;
      for (; place > 0 && lesser < keys[place - 1]; place--) keys[place] = keys[place - 1];
      keys[place] = lesser;
    }
  }

  std::span<Key> spare_;
  std::vector<uint32_t> places_;  // For each bucket, its count, and then where its next key goes.
  std::vector<std::span<Key>> crowded_;
};

}  // namespace bromo
