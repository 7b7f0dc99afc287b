cmake_minimum_required(VERSION 3.22)
project(Fluence VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(FLUENCE_WERROR "Treat compiler warnings as errors" OFF)
option(FLUENCE_TESTS "Build the tests" ON)

include(cmake/Compilers.cmake)
include(cmake/Cuda.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# One static library a folder. Each links only those before it, so data flows one way.
foreach(folder base kernel scene import prepare bvh device film render)
  add_subdirectory(src/${folder})
endforeach()

# What a program links: the whole library, and no header but the public one.
add_library(fluence_api INTERFACE)
add_library(Fluence::fluence ALIAS fluence_api)
target_include_directories(fluence_api INTERFACE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(fluence_api INTERFACE $<LINK_ONLY:fluence_render>)

add_subdirectory(apps/cli)
add_subdirectory(apps/viewer)
add_subdirectory(apps/mpi)
add_subdirectory(examples)

if(FLUENCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
