add_library(fluence_render STATIC
  attachments.c camera.c denoising.c fingerprint.c footprint.c frame.c layers.c merge.c output.c progressive.c
  renderer.c resolve.c resume.c sampling.c settings.c share.c views.c)
target_compile_definitions(fluence_render PRIVATE FLUENCE_VERSION="${PROJECT_VERSION}")
target_link_libraries(fluence_render PUBLIC fluence_import fluence_device fluence_film
                                     PRIVATE fluence_json PkgConfig::XXHASH)
