option(FLUENCE_VIEWER "Build the viewer, if its libraries are found" ON)

pkg_check_modules(VIEWER_STB IMPORTED_TARGET stb)
if(NOT VIEWER_STB_FOUND)
  message(STATUS "Viewer: not built; it needs stb")
  return()
endif()

# All that needs no window, for the tests and the benchmark too.
add_library(fluence_viewer_engine STATIC autosave.c command.c controller.c engine.c false_color.c names.c negative.c
                                         pace.c refiner.c save.c settings.c stage.c)
target_include_directories(fluence_viewer_engine PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(fluence_viewer_engine PUBLIC fluence_options Threads::Threads m PRIVATE PkgConfig::VIEWER_STB)

if(FLUENCE_VIEWER)
  pkg_check_modules(WINDOW IMPORTED_TARGET glfw3>=3.3 imgui>=1.86 gl fontconfig)
endif()
if(NOT FLUENCE_VIEWER OR NOT WINDOW_FOUND)
  message(STATUS "Viewer: not built; it needs FLUENCE_VIEWER, GLFW, Dear ImGui, OpenGL and Fontconfig")
  return()
endif()

add_executable(fluence-view camera_page.c fonts.cpp input.c keys_page.c layout.c main.c news.c panel.c picture_page.c
                            requests.c scene_page.c screen.c speed_page.c ui.cpp viewer.c widgets.cpp)
target_compile_definitions(fluence-view PRIVATE GL_GLEXT_PROTOTYPES GLFW_INCLUDE_GLEXT)
target_link_libraries(fluence-view PRIVATE fluence_viewer_engine fluence_commands PkgConfig::WINDOW ${CMAKE_DL_LIBS})
set_target_properties(fluence-view PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
