# The tests, which tests/README.md describes. They are not part of the default target.

find_package(GTest)
if(NOT GTest_FOUND)
  message(STATUS "GoogleTest is not installed, so the tests are left out")
  return()
endif()
enable_testing()

# An archive, so that a test program takes only the parts of the VM that it uses.
add_library(bromo_archive STATIC EXCLUDE_FROM_ALL)
target_link_libraries(bromo_archive PUBLIC bromo_vm)

file(GLOB_RECURSE unit_sources CONFIGURE_DEPENDS tests/unit/*.cc)
add_executable(unit_tests EXCLUDE_FROM_ALL ${unit_sources})
target_include_directories(unit_tests PRIVATE tests/unit)
target_compile_definitions(unit_tests PRIVATE
  BROMO_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BROMO_HOST_JDK="${BROMO_HOST_JDK}")
target_link_libraries(unit_tests PRIVATE bromo_archive GTest::gtest_main)
target_link_options(unit_tests PRIVATE LINKER:--gc-sections)
if(BROMO_PRECOMPILE_HEADERS)
  target_precompile_headers(unit_tests PRIVATE cmake/precompiled.h <gtest/gtest.h>)
endif()
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)
