fluence_test(tracer_choice SOURCES test_tracer_choice.c LIBRARIES fluence_device)
fluence_device_test(hits BRUTE SOURCES test_hits.c rig.c rounding.c)
fluence_device_test(robustness BRUTE SOURCES test_robustness.c rig.c)
