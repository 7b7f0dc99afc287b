cmake_minimum_required(VERSION 3.22)
project(Fluence VERSION 0.1.0 DESCRIPTION "A path tracer for glTF, on CUDA and the CPU" LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
option(FLUENCE_WERROR "Treat compiler warnings as errors" OFF)
option(FLUENCE_TESTS "Build the tests" ON)
set(FLUENCE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")
option(FLUENCE_FUZZ "Build the fuzzer, which needs Clang" OFF)
option(FLUENCE_LINK_SHARED "Link the programs to libfluence.so, in place of a copy of it in each" OFF)

include(cmake/Compilers.cmake)
include(cmake/Cuda.cmake)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# One static library a folder. Each links only those before it, so data flows one way.
foreach(folder base kernel scene import prepare bvh device film render)
  add_subdirectory(src/${folder})
endforeach()

include(cmake/Library.cmake)

if(SKBUILD)
  install(TARGETS fluence_shared LIBRARY DESTINATION fluence)
  return()
endif()

add_subdirectory(apps/cli)
add_subdirectory(apps/viewer)
add_subdirectory(apps/mpi)
add_subdirectory(apps/manual)
add_subdirectory(examples)
include(cmake/Install.cmake)

if(FLUENCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
