#include "pages.h"

void keys_page(Viewer *viewer) {
    static const char *const CAMERA[][2] = {{"Right drag", "Look round"},
                                            {"  + W A S D Q E", "Fly; the wheel sets the speed"},
                                            {"Left drag", "Turn and walk"},
                                            {"Middle drag", "Pan"},
                                            {"Alt + left", "Orbit"},
                                            {"Alt + right", "Dolly"},
                                            {"Wheel", "Step along the view, or zoom"},
                                            {"Click", "Focus a lens there"},
                                            {"F", "Return to the scene's camera"}};
    static const char *const OTHERS[][2] = {{"Ctrl + O", "Open; or drop a file here"},
                                            {"Ctrl + S", "Save"},
                                            {"Ctrl + C", "Copy the command"},
                                            {"H", "Hide this panel"},
                                            {"Esc", "Save and quit"}};
    (void)viewer;
    ui_heading("Camera");
    for (size_t i = 0; i < sizeof CAMERA / sizeof *CAMERA; i++)
        ui_value(CAMERA[i][0], CAMERA[i][1]);
    ui_heading("Window");
    for (size_t i = 0; i < sizeof OTHERS / sizeof *OTHERS; i++)
        ui_value(OTHERS[i][0], OTHERS[i][1]);
}
