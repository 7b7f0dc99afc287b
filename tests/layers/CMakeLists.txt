fluence_device_test(labels BRUTE SOURCES test_labels.c ../render/session.c)
fluence_device_test(backdrop SOURCES test_backdrop.c ../render/session.c)
fluence_device_test(noise SOURCES test_noise.c ../render/session.c)
fluence_test(names SOURCES test_names.c LIBRARIES Fluence::fluence)
