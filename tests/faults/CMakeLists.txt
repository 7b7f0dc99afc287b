fluence_device_test(extremes SOURCES test_extremes.c extreme_scene.c)

add_library(fault_inputs STATIC inputs.c)
target_link_libraries(fault_inputs PUBLIC test_support gltf_test_model)

fluence_test(allocations SOURCES test_allocations.c scarcity.c LIBRARIES fault_inputs ${CMAKE_DL_LIBS})
target_link_options(test_allocations PRIVATE LINKER:--wrap=mmap,--wrap=munmap,--wrap=pthread_create)
target_compile_options(test_allocations PRIVATE -Wno-missing-field-initializers)
set_tests_properties(allocations PROPERTIES COST 100) # The longest under sanitizers, so it starts first.

fluence_test(footprint SOURCES test_footprint.c LIBRARIES test_support gltf_test_model)
target_link_options(test_footprint PRIVATE LINKER:--wrap=memory_of_machine)

find_package(embree REQUIRED)
fluence_test(embree_memory SOURCES test_embree_memory.c LIBRARIES test_support embree)
target_compile_definitions(test_embree_memory PRIVATE FLUENCE_EMBREE_VERSION=${embree_VERSION_MAJOR})
target_link_options(test_embree_memory PRIVATE LINKER:--wrap=rtcNewDevice)

fluence_test(embree_release SOURCES test_embree_release.c LIBRARIES test_support)
target_link_options(test_embree_release PRIVATE LINKER:--wrap=rtcNewScene,--wrap=rtcReleaseScene)

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
fluence_test(failed_outputs SOURCES test_outputs.c LIBRARIES fault_inputs)
fluence_test(hostile_names SOURCES test_names.c LIBRARIES fluence_base PkgConfig::JANSSON)
foreach(test test_failed_outputs test_hostile_names)
  target_compile_definitions(${test} PRIVATE PROGRAM="$<TARGET_FILE:fluence>")
  add_dependencies(${test} fluence)
endforeach()
