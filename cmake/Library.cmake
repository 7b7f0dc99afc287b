# libfluence.so, and Fluence::fluence for the programs in this tree.

# Where the scripts install Open Image Denoise. RPATH, not RUNPATH, which a sanitizer's dlopen does not see.
list(APPEND CMAKE_BUILD_RPATH ${PROJECT_SOURCE_DIR}/build-denoiser/lib)
add_link_options(LINKER:--disable-new-dtags)

# The folders that define public functions go in whole, and bring what they need of the others.
add_library(fluence_shared SHARED)
foreach(folder base scene import device film render)
  target_sources(fluence_shared PRIVATE $<TARGET_OBJECTS:fluence_${folder}>)
endforeach()
target_link_libraries(fluence_shared PRIVATE fluence_render)
target_include_directories(fluence_shared INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

# It is never unloaded, since the worker threads of Embree and OpenEXR outlive their work.
set(exports ${CMAKE_CURRENT_LIST_DIR}/exports.map)
target_link_options(fluence_shared PRIVATE LINKER:--version-script=${exports},-Bsymbolic,--no-undefined,-z,nodelete)
set_target_properties(fluence_shared PROPERTIES OUTPUT_NAME fluence EXPORT_NAME fluence LINKER_LANGUAGE CXX
                                                LINK_DEPENDS ${exports})
# Public structs may change with each minor version. A wheel cannot hold the links that a version brings.
if(NOT SKBUILD)
  set_target_properties(fluence_shared PROPERTIES VERSION ${PROJECT_VERSION}
                                                  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

# What a program links: the whole library, and no header but the public ones.
add_library(fluence_api INTERFACE)
add_library(Fluence::fluence ALIAS fluence_api)
target_include_directories(fluence_api INTERFACE ${PROJECT_SOURCE_DIR}/include)
if(FLUENCE_LINK_SHARED)
  target_link_libraries(fluence_api INTERFACE fluence_shared)
else()
  target_link_libraries(fluence_api INTERFACE $<LINK_ONLY:fluence_render>)
endif()
