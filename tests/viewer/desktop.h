/* The real window on an X server of the test's own. Every wait is for a condition, and fails after half a minute. */
#pragma once

#include "viewer/scenes.h"

typedef char Line[4096];

/* For a group of tests, and for each test. */
int desktop_open(void **state);
int desktop_close(void **state);
int desktop_end_test(void **state);
#define desktop_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, desktop_end_test)

/* Runs `fluence` with these arguments on $DEVICE, and gives its window the keyboard. Standard error goes to the file
 * "log". */
void window_open(const char *arguments);
/* As a window manager would. */
void window_close(void);
/* The exit status. */
int window_await_exit(void);
void window_await_title(const char *part);
void window_await_size(int width, int height);

/* Commands of xdotool, in which $W is the window. */
void act(const char *commands);
/* Clicks at a point of the panel, from its tabs down, and waits for it to answer. */
void click_panel(int x, int y);
void drop_file(const char *name);

/* The rest of the newest line of the log that starts so, once there are more than `known`. */
void log_await(const char *start, int known, Line rest);
int log_count(const char *start);

/* Presses Ctrl+C, and reads the clipboard. */
void copy_command(Line command);
/* Presses Ctrl+S. */
void save(Line path);
/* In the middle of the room beside the panel. */
void assert_window_shows(const char *path);
