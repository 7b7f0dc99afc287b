fluence_test(bvh SOURCES test_bvh.c inspect.c LIBRARIES fluence_bvh)
