pkg_check_modules(FILM_READERS REQUIRED IMPORTED_TARGET spng stb libwebp OpenEXR)

fluence_test(view_transform SOURCES test_view_transform.c LIBRARIES fluence_kernel)
fluence_test(film SOURCES test_film.c LIBRARIES fluence_film PkgConfig::FILM_READERS)
