// Everything in src/classfile, run over every class of java.base.
#include <gtest/gtest.h>

#include <cstring>

#include "classfile/attributes.h"
#include "classfile/instruction.h"
#include "classfile/jdk_classes.h"
#include "classfile/jdk_hierarchy.h"
#include "classfile/parser.h"
#include "classfile/reference_map.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

void for_each_class(const ParseOptions& options, FunctionRef<void(const ClassShape&)> visit) {
  int count = 0;
  for (const auto& [name, file] : jdk_classes()) {
    if (file.module != "java.base") continue;
    ParseResult result = parse_class(file.bytes, options);
    ASSERT_NE(result.shape, nullptr) << name << ": " << result.message;
    ASSERT_EQ(result.shape->name(), name);
    visit(*result.shape);
    count++;
  }
  EXPECT_GT(count, 5000);
}

TEST(JavaBase, CheckedAndTrustedParsesGiveTheSameBlock) {
  for_each_class({.keep_vm_annotations = true}, [](const ClassShape& checked) {
    OwnedShape trusted = parse_class(checked.bytes.span(), {.is_trusted = true}).shape;
    ASSERT_EQ(trusted->size, checked.size);
    EXPECT_EQ(std::memcmp(trusted.get(), &checked, checked.size), 0) << checked.name();
  });
}

TEST(JavaBase, EveryCallSiteHasABootstrapMethod) {
  for_each_class({.is_trusted = true}, [](const ClassShape& shape) {
    for (CpIndex site : shape.call_sites) {
      BootstrapMethod method = bootstrap_method(shape, shape.dynamic_at(site).bootstrap_index);
      EXPECT_EQ(shape.tag_at(method.method_handle), CpTag::kMethodHandle);
    }
  });
}

void expect_accepted(const ClassShape& shape) {
  JdkHierarchy hierarchy(shape);
  Result<Verdict> verdict = verify_class(shape, hierarchy);
  ASSERT_TRUE(verdict.ok()) << shape.name();
  EXPECT_EQ(verdict.value().kind, Verdict::Kind::kAccepted) << verdict.value().message;
}

TEST(JavaBase, TypeCheckingAcceptsEveryClass) {
  for_each_class({.is_trusted = true}, &expect_accepted);
}

// Leaves out the classes that use what Java 5 did not have.
TEST(JavaBase, TypeInferenceAcceptsEveryClass) {
  for_each_class({.is_trusted = true}, [](const ClassShape& shape) {
    for (const MethodShape& method : shape.methods) {
      for (Instruction each : Instructions(method.code.span())) {
        if (each.op() == Op::kInvokedynamic) return;
        bool is_direct_call = each.op() == Op::kInvokestatic || each.op() == Op::kInvokespecial;
        if (is_direct_call && shape.tag_at(each.cp_index()) != CpTag::kMethodref) return;
      }
    }
    const_cast<ClassShape&>(shape).major_version = kVersionJava5;
    expect_accepted(shape);
  });
}

bool is_reference(const ReferenceMaps& maps, Bci bci, uint32_t slot) {
  bool found = false;
  maps.for_each_reference(bci, [&](uint32_t each) { found |= each == slot; });
  return found;
}

TEST(JavaBase, ReferenceMapsAgreeWithEveryLoad) {
  for_each_class({.is_trusted = true}, [](const ClassShape& shape) {
    for (const MethodShape& method : shape.methods) {
      ReferenceMaps maps(shape, method);
      for (Instruction each : Instructions(method.code.span())) {
        if (!each.is_load()) continue;
        ASSERT_EQ(is_reference(maps, each.bci(), each.local()), each.op() == Op::kAload)
            << shape.name() << '.' << method.name.view() << " @" << to_number(each.bci());
      }
    }
  });
}

}  // namespace
}  // namespace bromo
