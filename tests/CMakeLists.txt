pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

set(skip_exit_code 77)

function(fluence_test_program name)
  cmake_parse_arguments(TEST "" "" "SOURCES;LIBRARIES" ${ARGN})
  add_executable(test_${name} ${TEST_SOURCES})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE ${TEST_LIBRARIES} PkgConfig::CMOCKA m)
endfunction()

# fluence_test(NAME SOURCES file... LIBRARIES library...): one cmocka program, run by CTest.
function(fluence_test name)
  fluence_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# fluence_device_test(NAME [BRUTE] [ONLY PREFIX] SOURCES file...): one program on support/rendering.h, run once for each
# device and tracer as NAME.DEVICE.TRACER, and labelled with the device. BRUTE adds that tracer, for small scenes.
function(fluence_device_test name)
  cmake_parse_arguments(TEST "BRUTE" "ONLY" "SOURCES" ${ARGN})
  fluence_test_program(${name} SOURCES ${TEST_SOURCES} LIBRARIES test_support)
  set(pairs cpu.embree cpu.wide cuda.wide cuda.optix)
  if(TEST_BRUTE)
    list(APPEND pairs cpu.brute cuda.brute)
  endif()
  list(FILTER pairs INCLUDE REGEX "^${TEST_ONLY}")
  foreach(pair ${pairs})
    string(REPLACE "." ";" arguments ${pair})
    list(GET arguments 0 device)
    add_test(NAME ${name}.${pair} COMMAND test_${name} ${arguments})
    set_tests_properties(${name}.${pair} PROPERTIES SKIP_RETURN_CODE ${skip_exit_code} LABELS ${device})
  endforeach()
endfunction()

foreach(folder support base kernel materials scene import gltf prepare lights bvh device film render resume layers cameras cli
               batch library viewer fuzz faults)
  add_subdirectory(${folder})
endforeach()
