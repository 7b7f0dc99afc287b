# NVIDIA's headers are all that the build needs: the driver holds the rest of OptiX.
find_path(OPTIX_INCLUDE_DIR optix.h PATHS ${OPTIX_ROOT} ENV OPTIX_ROOT PATH_SUFFIXES include)
if(NOT OPTIX_INCLUDE_DIR)
  if(OPTIX_ROOT)
    message(FATAL_ERROR "OPTIX_ROOT is ${OPTIX_ROOT}, which holds no include/optix.h")
  endif()
  message(STATUS "OptiX tracer: OFF (set OPTIX_ROOT to NVIDIA's headers)")
  target_sources(fluence_device PRIVATE absent.c denoiser_absent.c)
  return()
endif()
message(STATUS "OptiX tracer: ON")

set(ptx ${CMAKE_CURRENT_BINARY_DIR}/programs.ptx)
add_custom_command(
  OUTPUT ${ptx}
  COMMAND ${CMAKE_CUDA_COMPILER} -ptx -arch=compute_75 -std=c++17 --use_fast_math -I${PROJECT_SOURCE_DIR}/src -isystem
          ${OPTIX_INCLUDE_DIR} -MD -MF ${ptx}.d -o ${ptx} ${CMAKE_CURRENT_SOURCE_DIR}/programs.cu
  DEPENDS programs.cu
  DEPFILE ${ptx}.d)

add_library(fluence_optix OBJECT acceleration.c denoiser.c embedded.c pipeline.c tiling.cpp ${ptx})
set_source_files_properties(embedded.c PROPERTIES COMPILE_DEFINITIONS OPTIX_PROGRAMS_FILE="${ptx}" OBJECT_DEPENDS ${ptx})
target_include_directories(fluence_optix SYSTEM PRIVATE ${OPTIX_INCLUDE_DIR})
target_link_libraries(fluence_optix PRIVATE fluence_prepare CUDA::cudart_static)
target_sources(fluence_device PRIVATE $<TARGET_OBJECTS:fluence_optix>)
