# Each tests/fuzz/NAME.cc becomes the libFuzzer program NAME, and `fuzzers` builds them all.

target_compile_options(bromo_vm PUBLIC -fsanitize=fuzzer-no-link,address,undefined
  -fno-sanitize-recover=all)

add_custom_target(fuzzers)
file(GLOB fuzz_sources CONFIGURE_DEPENDS tests/fuzz/*.cc)
foreach(source IN LISTS fuzz_sources)
  cmake_path(GET source STEM name)
  add_executable(${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(${name} PRIVATE bromo_archive)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer,address,undefined LINKER:--gc-sections)
  add_dependencies(fuzzers ${name})
endforeach()
