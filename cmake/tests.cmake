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
set(test_definitions BROMO_SOURCE_DIR="${PROJECT_SOURCE_DIR}" BROMO_HOST_JDK="${BROMO_HOST_JDK}")
target_compile_definitions(unit_tests PRIVATE ${test_definitions})
target_link_libraries(unit_tests PRIVATE bromo_archive GTest::gtest_main)
target_link_options(unit_tests PRIVATE LINKER:--gc-sections)
if(BROMO_PRECOMPILE_HEADERS)
  target_precompile_headers(unit_tests PRIVATE cmake/precompiled.h <gtest/gtest.h>)
endif()
add_test(NAME unit COMMAND unit_tests --gtest_brief=1)

# Each tests/fuzz/NAME.cc is a fuzz target. Here it runs its seeds, with no sanitizer or libFuzzer.
file(GLOB fuzz_targets CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/tests/fuzz tests/fuzz/*.cc)
list(TRANSFORM fuzz_targets REPLACE [.]cc$ "")
set(fuzz_support_sources tests/fuzz/support/class_checks.cc tests/unit/classfile/jdk_classes.cc)
# A target may stand in for a function of the VM's, to keep its inputs away from the file system.
set(fuzz_link_options LINKER:--allow-multiple-definition,--gc-sections)
add_library(replay_driver STATIC EXCLUDE_FROM_ALL ${fuzz_support_sources}
  tests/fuzz/support/replay_main.cc)
target_include_directories(replay_driver PUBLIC tests tests/unit)
target_compile_definitions(replay_driver PRIVATE ${test_definitions})
target_link_libraries(replay_driver PUBLIC bromo_archive)
target_link_options(replay_driver PUBLIC ${fuzz_link_options})
add_custom_target(replays)
foreach(name IN LISTS fuzz_targets)
  add_executable(replay_${name} EXCLUDE_FROM_ALL tests/fuzz/${name}.cc)
  target_link_libraries(replay_${name} PRIVATE replay_driver)
  add_dependencies(replays replay_${name})
  add_test(NAME seeds/${name} COMMAND replay_${name})
endforeach()

# One CTest test for each Java program in each of its modes, labelled with the mode.
set(java_runner ${PROJECT_SOURCE_DIR}/tests/java/run)
file(GLOB java_tests CONFIGURE_DEPENDS tests/java/*/*Test.java)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${java_runner} ${java_tests})
execute_process(COMMAND ${java_runner} --list --mode all
  OUTPUT_VARIABLE java_runs COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^\n]+" java_runs "${java_runs}")
foreach(run IN LISTS java_runs)
  string(REGEX MATCH "(.*):(.*)" _ ${run})
  add_test(NAME ${run} COMMAND ${java_runner} --vm ${BROMO_HOME} --host ${BROMO_HOST_JDK}
    --classes ${CMAKE_BINARY_DIR}/java-tests --mode ${CMAKE_MATCH_2} ${CMAKE_MATCH_1})
  set_tests_properties(${run} PROPERTIES LABELS ${CMAKE_MATCH_2} SKIP_RETURN_CODE 77)
endforeach()

add_test(NAME programs COMMAND ${PROJECT_SOURCE_DIR}/tests/fuzz/programs/run
  --vm ${BROMO_HOME} --host ${BROMO_HOST_JDK} --count 3 --modes all)
add_test(NAME mutants COMMAND ${PROJECT_SOURCE_DIR}/tests/fuzz/mutants/run
  --vm ${BROMO_HOME} --host ${BROMO_HOST_JDK} --count 100)
add_test(NAME tangles COMMAND ${PROJECT_SOURCE_DIR}/tests/fuzz/tangles/run
  --vm ${BROMO_HOME} --host ${BROMO_HOST_JDK} --count 200)
