pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(DRACO REQUIRED IMPORTED_TARGET draco)
find_package(meshoptimizer REQUIRED)

add_library(fluence_json_read STATIC ../json_line.c ../json_read.c)
target_link_libraries(fluence_json_read PUBLIC fluence_json)

add_library(
  fluence_gltf STATIC
  accessor.c
  animation.c
  base64.c
  buffer.c
  container.c
  demand/accessors.c
  demand/animations.c
  demand/demand.c
  demand/images.c
  demand/meshes.c
  demand/nodes.c
  demand/outline.c
  demand/places.c
  document.c
  draco.cpp
  extensions.c
  fixtures.c
  geometry.c
  gltf.c
  hints.c
  material.c
  nodes.c
  primitive.c
  skin.c
  texture.c
  uri.c
  vertices.c)
target_link_libraries(fluence_gltf PUBLIC fluence_scene PRIVATE fluence_image fluence_json fluence_json_read
                                                                PkgConfig::DRACO meshoptimizer::meshoptimizer)
