find_package(embree REQUIRED)

add_library(fluence_device STATIC device.c tracer_choice.c cpu/cpu.c cpu/embree.c cpu/embree_query.c
                                  cpu/film.c cpu/generate.c cpu/lights.c cpu/shade.c cpu/tracer.c cpu/wave.c)
target_compile_definitions(fluence_device PRIVATE FLUENCE_EMBREE_VERSION=${embree_VERSION_MAJOR})
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  # Records that GCC leaves in memory, it copies in wide loads, which wait for the narrow stores before them.
  set_source_files_properties(cpu/lights.c cpu/shade.c PROPERTIES COMPILE_OPTIONS
                              "-fopenmp-simd;--param=sra-max-scalarization-size-Ospeed=1024")
endif()
target_link_libraries(fluence_device PUBLIC fluence_prepare fluence_bvh PRIVATE embree)

if(NOT FLUENCE_HAS_CUDA)
  target_sources(fluence_device PRIVATE cuda/absent.c optix/denoiser_absent.c)
  return()
endif()

target_sources(fluence_device PRIVATE cuda/cuda.c cuda/frame.c cuda/memory.c cuda/rounds.c cuda/textures.c cuda/upload.c
                                      cuda/brute_trace.cu cuda/film.cu cuda/generate.cu cuda/shade.cu cuda/sort.cu
                                      cuda/images.c cuda/probe_rays.cu cuda/wide_trace.cu cuda/develop.cu cuda/opengl.c
                                      cuda/probes.c cuda/sky.cu)
get_target_property(fast_kernels fluence_device SOURCES)
list(FILTER fast_kernels INCLUDE REGEX "\\.cu$")
list(REMOVE_ITEM fast_kernels cuda/develop.cu)
set_source_files_properties(${fast_kernels} PROPERTIES COMPILE_OPTIONS --use_fast_math)
set_source_files_properties(cuda/develop.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
if(FLUENCE_WERROR)
  target_compile_options(fluence_device PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:--Werror=all-warnings>")
endif()
target_link_libraries(fluence_device PRIVATE CUDA::cudart_static)
add_subdirectory(optix)
