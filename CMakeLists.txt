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
add_subdirectory(apps/cli)

if(FLUENCE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
