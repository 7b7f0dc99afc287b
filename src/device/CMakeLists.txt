find_package(embree REQUIRED)

add_library(fluence_device STATIC device.c tracer_choice.c cpu/cpu.c cpu/embree.c cpu/film.c cpu/tracer.c cpu/wave.c)
target_compile_definitions(fluence_device PRIVATE FLUENCE_EMBREE_VERSION=${embree_VERSION_MAJOR})
target_link_libraries(fluence_device PUBLIC fluence_prepare fluence_bvh PRIVATE embree)

if(NOT FLUENCE_HAS_CUDA)
  target_sources(fluence_device PRIVATE cuda/absent.c optix/denoiser_absent.c)
  return()
endif()

target_sources(fluence_device PRIVATE cuda/cuda.c cuda/frame.c cuda/memory.c cuda/rounds.c cuda/textures.c cuda/upload.c
                                      cuda/brute_trace.cu cuda/film.cu cuda/generate.cu cuda/shade.cu cuda/sort.cu
                                      cuda/images.c cuda/labels.cu cuda/wide_trace.cu)
set(cuda_flags --use_fast_math)
if(FLUENCE_WERROR)
  list(APPEND cuda_flags --Werror=all-warnings)
endif()
target_compile_options(fluence_device PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
target_link_libraries(fluence_device PRIVATE CUDA::cudart_static)
add_subdirectory(optix)
