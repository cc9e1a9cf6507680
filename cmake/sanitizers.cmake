# The programs that run under sanitizers: the libFuzzer targets (`fuzzers`), asan_tests and
# tsan_tests. Instrumented code is slow to compile, so each takes only the folders that it needs.

# sanitize(TARGET SANITIZERS): compiles it as the VM is compiled, but for the sanitizers.
function(sanitize target sanitizers)
  foreach(property COMPILE_OPTIONS INCLUDE_DIRECTORIES)
    set_property(TARGET ${target} APPEND
      PROPERTY ${property} $<TARGET_PROPERTY:bromo_vm,INTERFACE_${property}>)
  endforeach()
  target_include_directories(${target} PRIVATE tests tests/unit)
  target_compile_definitions(${target} PRIVATE ${test_definitions} _GLIBCXX_ASSERTIONS)
  target_compile_options(${target} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizers} LINKER:--gc-sections)
endfunction()

# add_sanitized_library(NAME SANITIZERS SOURCE...)
function(add_sanitized_library name sanitizers)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  sanitize(${name} ${sanitizers})
  target_precompile_headers(${name} PRIVATE cmake/precompiled.h)
endfunction()

# add_sanitized_tests(NAME SANITIZERS SOURCE...)
function(add_sanitized_tests name sanitizers)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  sanitize(${name} ${sanitizers})
  target_compile_options(${name} PRIVATE -O0)
  target_precompile_headers(${name} PRIVATE cmake/precompiled.h <gtest/gtest.h>)
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
endfunction()

# The parsers, which also tell libFuzzer what they cover.
file(GLOB_RECURSE parser_sources CONFIGURE_DEPENDS src/base/*.cc src/classfile/*.cc
  src/cache/store/*.cc src/compiler/method_filter.cc src/service/attach_request.cc
  src/service/command_parser.cc)
add_sanitized_library(parsers fuzzer-no-link,address,undefined ${parser_sources})
# Tracing each comparison of the spelling suggestions would take most of the flags fuzzer's time.
set_source_files_properties(src/base/launch/flags.cc PROPERTIES
  COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)

add_sanitized_library(fuzz_driver address,undefined ${fuzz_support_sources}
  tests/fuzz/support/libfuzzer_main.cc)
add_custom_target(fuzzers)
foreach(name IN LISTS fuzz_targets)
  add_executable(${name} EXCLUDE_FROM_ALL tests/fuzz/${name}.cc)
  sanitize(${name} fuzzer,address,undefined)
  target_link_libraries(${name} PRIVATE fuzz_driver parsers)
  target_link_options(${name} PRIVATE ${fuzz_link_options})
  add_dependencies(fuzzers ${name})
endforeach()

# All unit tests. The layers from `jdk` up need a running VM.
set(other_sources ${vm_sources})
list(REMOVE_ITEM other_sources ${parser_sources})
list(FILTER other_sources EXCLUDE REGEX "/src/(jdk|service|vm)/")
add_sanitized_library(asan_vm address,undefined ${other_sources})
target_compile_options(asan_vm PRIVATE -O0)
add_sanitized_tests(asan_tests address,undefined ${unit_sources})
target_link_libraries(asan_tests PRIVATE asan_vm parsers)

# The unit tests that start threads.
file(GLOB_RECURSE concurrent_sources CONFIGURE_DEPENDS src/base/*.cc src/model/*.cc
  src/gc/memory/*.cc src/gc/tracing/work*.cc src/code/code_heap.cc src/threads/parker.cc
  src/threads/wait_queues.cc src/loading/class_table.cc src/classfile/shape.cc)
list(FILTER concurrent_sources EXCLUDE REGEX "/src/base/launch/")
add_sanitized_library(tsan_vm thread ${concurrent_sources})
file(GLOB_RECURSE race_sources CONFIGURE_DEPENDS tests/unit/*_race_test.cc)
add_sanitized_tests(tsan_tests thread ${race_sources})
target_link_libraries(tsan_tests PRIVATE tsan_vm)
