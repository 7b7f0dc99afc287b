fluence_device_test(answers BRUTE SOURCES test_answers.c)
fluence_device_test(renderer SOURCES test_renderer.c session.c)
fluence_device_test(gpu_memory GPU_ONLY SOURCES test_gpu_memory.c session.c)
fluence_device_test(progressive SOURCES test_progressive.c session.c)
