# Part of Fluence's own build, and by itself a project that uses the installed library.
cmake_minimum_required(VERSION 3.22)
project(Turntable LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(Fluence 0.1 REQUIRED)
endif()

add_executable(turntable turntable.c)
target_link_libraries(turntable PRIVATE Fluence::fluence m)
