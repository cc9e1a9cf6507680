#include "compiler/ir_example.h"

#include <gtest/gtest.h>

#include <sstream>

#include "compiler/ir/text.h"
#include "compiler/ir/uses.h"
#include "compiler/ir/verifier.h"
#include "compiler/passes/passes.h"
#include "model/class.h"

namespace bromo::ir {
namespace {

struct World {
  World() {
    Class* chain[] = {&object, &base, &point};
    for (uint8_t depth = 0; depth < 3; depth++) {
      chain[depth]->display_index = depth;
      chain[depth]->super = depth == 0 ? nullptr : chain[depth - 1];
      std::copy_n(chain, depth + 1, chain[depth]->display.begin());
    }
    base.name = "Base";
    point.name = "Point";
    for (Field& field : fields) field.holder = &base;
  }

  Class object, base, point;
  Field fields[3];
};

void parse(std::string_view text, Graph& graph) {
  static World& world = *new (pointer_at<void>(allocate_low_pages(kPageSize))) World;
  auto find_class = [](std::string_view name) {
    return name == "Base" ? &world.base : &world.point;
  };
  auto find_field = [](int32_t offset) {
    return &world.fields[(offset - Object::kHeaderSize) / 4];
  };
  parse_text(text, graph, {find_class, find_field});
}

void renumber(Graph& graph) {
  uint32_t next = 0;
  for_each_node(graph, [&](Node* node) {
    if (node->type != Type::kVoid) node->id = next++;
  });
  for_each_node(graph, [&](const Node* node) {
    if (node->state == nullptr) return;
    uint32_t unused = next;
    for (VirtualObject& object : node->state->objects) object.identity->id = unused++;
  });
}

}  // namespace

bool simplify_alone(Graph& graph) { return simplify(graph, nullptr); }
bool lower_alone(Graph& graph) { return simplify_and_lower(graph, nullptr); }

std::string after(std::initializer_list<Pass> passes, std::string_view text) {
  Arena arena;
  Graph graph(arena);
  parse(text, graph);
  EXPECT_EQ(find_fault(graph), "");
  for (Pass pass : passes) {
    pass(graph);
    EXPECT_EQ(find_fault(graph), "") << to_text(graph);
  }
  remove_dead_code(graph);
  renumber(graph);
  return to_text(graph);
}

std::string ir(std::string_view text) {
  std::string result;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines >> std::ws, line);) {
    bool is_heading = line[0] == 'b' && std::isdigit(line[1]) != 0;
    result += (is_heading ? "" : "  ") + line + "\n";
  }
  return result;
}

std::string fault_in(std::string_view text) {
  Arena arena;
  Graph graph(arena);
  parse(text, graph);
  return find_fault(graph);
}

}  // namespace bromo::ir
