pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# fluence_test(NAME SOURCES file... LIBRARIES library...): one cmocka program, run by CTest.
function(fluence_test name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${TEST_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA m)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

foreach(folder base kernel scene import gltf prepare bvh film render cli)
  add_subdirectory(${folder})
endforeach()
