pkg_check_modules(FILM_CODECS REQUIRED IMPORTED_TARGET zlib libturbojpeg libwebp libwebpmux OpenEXR)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET GLOBAL libxxhash>=0.8)

add_library(fluence_film STATIC checkpoint.c denoise.c denoise_oidn.c develop.c exr_writer.cpp film.c linear.c lossy.c npy.c png.c sums.c)
target_link_libraries(fluence_film PUBLIC fluence_device PRIVATE PkgConfig::FILM_CODECS PkgConfig::XXHASH ${CMAKE_DL_LIBS})
