pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET zlib)

add_library(fuzz_targets OBJECT mutate.c mutate_json.c promises.c stand_ins.c targets.c)
target_include_directories(fuzz_targets PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_targets PUBLIC fluence_render PkgConfig::XXHASH PkgConfig::ZLIB)
target_link_options(fuzz_targets INTERFACE LINKER:--wrap=arena_allocate,--wrap=file_map,--wrap=file_unmap,--wrap=background_start
                                           LINKER:--wrap=memory_drop_mapped)

add_library(fuzz_seeds STATIC gltf_seeds.c seeds.c)
target_compile_definitions(fuzz_seeds PRIVATE TYPED_SEEDS="${CMAKE_CURRENT_SOURCE_DIR}/seeds")
target_link_libraries(fuzz_seeds PUBLIC fluence_render gltf_test_model)

fluence_test(checkpoint_contents SOURCES test_checkpoint_contents.c LIBRARIES fluence_render)
fluence_test(mutants SOURCES test_mutants.c LIBRARIES fuzz_targets fuzz_seeds)

find_program(FLUENCE_PYTHON python3 HINTS /usr/bin REQUIRED)
if(FLUENCE_SANITIZE)
  set(unbounded --most-megabytes=inf) # The sanitizers' own memory would count.
endif()
add_test(NAME refusals COMMAND ${FLUENCE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/refusals.py $<TARGET_FILE:fluence> ${unbounded})

add_executable(write_seeds write_seeds.c)
target_link_libraries(write_seeds PRIVATE fuzz_seeds)

# Every build compiles it, so that it is linted and stays whole.
add_library(fuzzer_entry OBJECT fuzzer.c)
target_link_libraries(fuzzer_entry PRIVATE fuzz_targets)
if(NOT FLUENCE_FUZZ)
  return()
endif()

add_executable(fuzzer)
target_link_libraries(fuzzer PRIVATE fuzzer_entry fuzz_targets)
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer -fprofile-instr-generate)

# Counting edges steers the search, and so do comparisons where a format has sizes that must agree.
foreach(folder json json_read gltf image import scene prepare film render)
  target_compile_options(fluence_${folder} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()
foreach(folder import film)
  target_compile_options(fluence_${folder} PRIVATE -fsanitize-coverage=trace-cmp)
endforeach()
# Lines are counted for the report. Most edges lead only to a sanitizer's message.
foreach(folder gltf image import film render)
  target_compile_options(fluence_${folder} PRIVATE -fprofile-instr-generate -fcoverage-mapping)
endforeach()
# The fuzzer traces no rays, and these take minutes to compile with sanitizers.
target_compile_options(fluence_device PRIVATE -fno-sanitize=all)
