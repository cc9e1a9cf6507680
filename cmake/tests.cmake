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
