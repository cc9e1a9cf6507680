#include "gc/memory/pages.h"

#include <sys/mman.h>

#include <algorithm>
#include <vector>

#include "base/launch/flags.h"
#include "base/os.h"
#include "gc/memory/card_table.h"
#include "gc/memory/mark_map.h"
#include "gc/memory/slot_map.h"

namespace bromo::gc {
namespace {

// Below this much old space, a huge page of a side table would be mostly empty.
constexpr size_t kSmallOldSpace = 128 * kMB;

// The starts of the spaces, which are not in huge pages yet.
constinit std::vector<Range> small_paged;

void advise(Range range, int advice) {
  range = {align_up(range.start, kPageSize), align_down(range.end, kPageSize)};
  if (range.start < range.end) madvise(pointer_at<void>(range.start), range.size(), advice);
}

}  // namespace

void choose_page_sizes(Range space, bool will_be_old) {
  if (!options().use_transparent_huge_pages) return;
  bool is_asked_for = is_flag_given("UseTransparentHugePages", options());
  Address boundary =
      is_asked_for ? space.start : std::min(space.start + kSmallPagedPart, space.end);
  small_paged.push_back({space.start, boundary});
  advise({boundary, space.end}, MADV_HUGEPAGE);
  if (!will_be_old || space.size() <= kSmallOldSpace) return;
  space.start += kSmallOldSpace;
  advise(slot_map.memory_of(space), MADV_HUGEPAGE);
  advise(mark_map.memory_of(space), MADV_HUGEPAGE);
  advise(card_table.memory_of(space), MADV_HUGEPAGE);
}

void use_huge_pages_throughout(FunctionRef<void()> before_each_page) {
  for (Range range : small_paged) {
    advise(range, MADV_HUGEPAGE);
    for (Address page = range.start; page < range.end; page += kHugePageSize) {
      before_each_page();
      collapse_pages(page, page + kHugePageSize);
    }
  }
}

void pretouch(Range range) {
  if (options().always_pre_touch) touch_pages(range.start, range.end);
}

void expect_marking(Range range) {
  Range marks = mark_map.memory_of(range);
  if (marks.size() >= kHugePageSize) prefault_in_background(marks.start, marks.end);
}

void release_pages(Range range) {
  os::discard(range.start, range.size());
  slot_map.discard(range);
  card_table.discard(range);
}

}  // namespace bromo::gc
