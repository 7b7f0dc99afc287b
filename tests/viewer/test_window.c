/* The viewer as a user meets it: test_viewer_window [DEVICE]. */
#include "viewer/desktop.h"

#include <stdbool.h>

/* A picture of 96 x 64 lies in the middle of a room of 320 x 600. */
#define TO_MIDDLE "mousemove --window $W 160 300 "
#define DONE "4 / 4 samples"

static void open_ball(const char *flags, const char *camera_keys) {
    Line arguments;
    write_ball("ball.json", "ball", "96, 64", camera_keys);
    snprintf(arguments, sizeof arguments, "view ball.json %s", flags);
    window_open(arguments);
    window_await_title("ball - " DONE);
    window_await_size(660, 600);
}

static void read_numbers(const char *command, const char *flag, double *numbers, int count) {
    assert_contains(command, flag);
    char *text = strstr(command, flag) + strlen(flag);
    for (int i = 0; i < count; i++)
        numbers[i] = strtod(text + 1, &text);
}

static void copy_pose(double pose[12]) {
    Line command;
    copy_command(command);
    read_numbers(command, "--pose", pose, 12);
}

/* The first copy is answered only once the viewer has dealt with all the input before it. */
static void assert_all_three_agree(Line command) {
    Line path;
    copy_command(command);
    window_await_title(DONE);
    save(path);
    copy_command(command);
    assert_window_shows(path);
    assert_command_gives(command, path);
}

/* Only NVIDIA's own OpenGL can be on the card, and under Xvfb it has to be asked for. */
static void pictures_stay_on_a_card_that_opengl_shares(void **state) {
    (void)state;
    Line route;
    const char *vendor = getenv("__GLX_VENDOR_LIBRARY_NAME");
    bool is_shared = vendor && strcmp(vendor, "nvidia") == 0 && shell("test \"$DEVICE\" = cpu") != 0;
    open_ball("", "");
    log_await("note: pictures reach the window ", 0, route);
    print_message("pictures reach the window %s\n", route);
    assert_contains(route, is_shared ? "shared with OpenGL" : "host memory");
}

static void it_flies_orbits_and_returns(void **state) {
    (void)state;
    Line home, command;
    double pose[12];
    open_ball("--seed 7 --clamp=20", "");
    assert_all_three_agree(home);

    act(TO_MIDDLE "keydown alt mousedown 1 mousemove_relative 100 0 mouseup 1 keyup alt");
    copy_pose(pose);
    assert_near(pose[3], -6 * sin(0.25), 1e-5);
    assert_near(pose[11], 6 * cos(0.25), 1e-5);
    assert_all_three_agree(command);

    act("key f");
    assert_all_three_agree(command);
    assert_string_equal(command, home);

    act(TO_MIDDLE "mousedown 3 mousemove_relative 0 40 keydown w");
    int looks = 0;
    do
        copy_pose(pose);
    while (pose[11] > 5.9 && ++looks < 200);
    act("keyup w mouseup 3");
    copy_pose(pose);
    assert_true(pose[11] <= 5.9);
    assert_near(pose[7] / (pose[11] - 6), tan(0.1), 1e-3);
    assert_all_three_agree(command);
}

static void saving_during_a_drag_saves_that_view(void **state) {
    (void)state;
    Line before, command;
    open_ball("", "");
    act(TO_MIDDLE "mousedown 3 mousemove_relative 30 0");
    copy_command(before);
    assert_all_three_agree(command);
    act("mouseup 3");
    assert_string_equal(strstr(command, "--pose"), strstr(before, "--pose"));
}

static void an_orthographic_view_zooms(void **state) {
    (void)state;
    Line home, command;
    open_ball("--transparent --background 336699", "'ORTHO_HEIGHT': 5,");
    assert_all_three_agree(home);
    act(TO_MIDDLE "click 4 click 4");
    assert_all_three_agree(command);
    assert_contains(command, "--ortho-height 3.2 ");
    act("key f");
    copy_command(command);
    assert_all_three_agree(command);
    assert_string_equal(command, home);
}

static void open_path(const char *path) {
    setenv("TYPED", path, 1);
    act("key ctrl+o type \"$TYPED\"");
    act("key Return");
}

static void it_switches_scene_and_outlives_a_broken_one(void **state) {
    Line before, command, error;
    write_ball("it's %s ##2.json", "other", "400, 200", "");
    setenv("HOME", *state, 1);
    workspace_write("broken.json", "{\"Camera\": ");
    open_ball("--tonemap aces", "");
    act(TO_MIDDLE "click 4");
    assert_all_three_agree(before);
    assert_contains(before, "--pose");

    open_path("broken.json");
    log_await("error: ", 0, error);
    assert_contains(error, "broken.json");
    window_await_title("ball - " DONE);
    assert_all_three_agree(command);
    assert_string_equal(command, before);

    open_path(" \"~/it's %s ##2.json\" ");
    window_await_title("other - " DONE);
    window_await_size(740, 600);
    assert_all_three_agree(command);
    assert_contains(command, "--tonemap aces");
    assert_null(strstr(command, "--pose"));
    assert_int_equal(log_count("error: "), 1);
}

static void a_dropped_file_is_a_sky_or_a_scene(void **state) {
    (void)state;
    Line command;
    write_slider("狐 ❤ é.gltf");
    open_ball("--res 96x64 --spp 4", "");
    assert_int_equal(shell("fluence render ball.json --device cpu --res 16x8 -o sky.hdr >/dev/null 2>&1"), 0);
    drop_file("sky.hdr");
    assert_all_three_agree(command);
    assert_contains(command, "sky.hdr");
    drop_file("狐 ❤ é.gltf");
    window_await_title("狐 ❤ é - " DONE);
    assert_all_three_agree(command);
    assert_contains(command, "sky.hdr");
}

static void a_click_focuses_and_the_picture_follows_the_window(void **state) {
    (void)state;
    Line command;
    double focus = 0;
    open_ball("", "'LENS': 'thin', 'APERTURE': 0.2,");
    act("mousemove --window $W 200 300 click 1");
    assert_all_three_agree(command);
    read_numbers(command, "--focus", &focus, 1);
    assert_near(focus, 10, 1e-4);

    act("windowsize $W 460 90");
    window_await_size(460, 90);
    copy_command(command);
    assert_contains(command, "--res 120x90");
    window_await_title(DONE);
    Line path;
    save(path);
    copy_command(command);
    assert_command_gives(command, path);
}

/* Rows are as high in any font, and these points lie within their tabs in Roboto and in DejaVu. */
static void the_panel_sets_the_exposure(void **state) {
    (void)state;
    enum {
        TABS = 150,
        EXPOSURE = 263
    };
    Line command;
    double exposure = 0;
    open_ball("--lens gauss.50mm --timing", "");
    const int camera_speed_keys_picture[] = {105, 235, 290, 172};
    for (int i = 0; i < 4; i++)
        click_panel(camera_speed_keys_picture[i], TABS);
    click_panel(240, EXPOSURE);
    assert_all_three_agree(command);
    read_numbers(command, "--exposure", &exposure, 1);
    assert_true(exposure > 2 && exposure < 8);
}

static void it_saves_at_the_last_sample_and_on_escape_and_never_overwrites(void **state) {
    (void)state;
    Line path;
    workspace_write("shot.png", "precious");
    assert_int_equal(symlink("absent", "shot-2.png"), 0);
    open_ball("-o shot.png", "");
    log_await("wrote ", 0, path);
    assert_string_equal(path, "shot-3.png");
    act("key Escape");
    assert_int_equal(window_await_exit(), 0);
    assert_file_holds("shot.png", "precious");
    assert_int_equal(shell("cmp shot-3.png shot-4.png && test ! -e absent && test -z \"$(ls -A | grep '^[.]')\""), 0);
}

static void escape_stays_while_the_picture_cannot_be_saved(void **state) {
    (void)state;
    Line rest;
    open_ball("-o shots/a.png", "");
    log_await("wrote ", 0, rest);
    assert_int_equal(shell("rm -r shots && touch shots"), 0);
    act("key Escape");
    log_await("error: shots/a.png cannot be saved", 0, rest);
    copy_command(rest);
    assert_int_equal(shell("rm shots"), 0);
    act("key Escape");
    assert_int_equal(window_await_exit(), 0);
    assert_command_gives(rest, "shots/a.png");
}

static void closing_writes_an_out_that_is_still_owed(void **state) {
    (void)state;
    write_ball("ball.json", "ball", "96, 64", "");
    window_open("view ball.json --spp 4000000 -o shot.png");
    window_await_title("ball - ");
    window_close();
    assert_int_equal(window_await_exit(), 0);
    assert_int_equal(shell("test -s shot.png"), 0);
}

static void what_cannot_start_says_why(void **state) {
    (void)state;
    Line error;
    write_ball("ball.json", "ball", "96, 64", "");
    assert_int_equal(shell("env -u DISPLAY fluence ball.json 2>log"), 1);
    log_await("error: ", 0, error);
    assert_contains(error, "`fluence render ball.json`");
    assert_int_equal(shell("timeout 30 fluence view absent.glb 2>log"), 1);
    log_await("error: ", 0, error);
    assert_contains(error, "absent.glb");
    assert_int_equal(shell("timeout 30 fluence view ball.json --time 2 2>log"), 1);
    log_await("error: ", 0, error);
    assert_contains(error, "--time");
    assert_int_equal(shell("timeout 30 fluence view ball.json -o ball.json/shot.png 2>log"), 1);
    log_await("error: ball.json/shot.png cannot be saved", 0, error);
}

int main(int argc, char **argv) {
    setenv("DEVICE", argc > 1 ? argv[1] : "cpu", 1);
    const struct CMUnitTest tests[] = {
        desktop_test(pictures_stay_on_a_card_that_opengl_shares),
        desktop_test(it_flies_orbits_and_returns),
        desktop_test(saving_during_a_drag_saves_that_view),
        desktop_test(an_orthographic_view_zooms),
        desktop_test(it_switches_scene_and_outlives_a_broken_one),
        desktop_test(a_dropped_file_is_a_sky_or_a_scene),
        desktop_test(a_click_focuses_and_the_picture_follows_the_window),
        desktop_test(the_panel_sets_the_exposure),
        desktop_test(it_saves_at_the_last_sample_and_on_escape_and_never_overwrites),
        desktop_test(escape_stays_while_the_picture_cannot_be_saved),
        desktop_test(closing_writes_an_out_that_is_still_owed),
        desktop_test(what_cannot_start_says_why),
    };
    return cmocka_run_group_tests(tests, desktop_open, desktop_close);
}
