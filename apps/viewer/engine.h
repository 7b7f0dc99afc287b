/* The render thread. It loads, traces and saves, so the window never waits. It needs no graphics library. */
#pragma once

#include "picture.h"
#include "stage.h"

typedef struct Engine Engine;

/* What has happened since the last look. Texts last as long as the program. */
typedef struct News {
    const Picture *picture; /* The newest, if there is one. It is the caller's until another comes. */
    bool has_facts;
    SceneFacts facts; /* Of a scene that has loaded. The caller clears them. */
    const char *error;
    uint64_t failed_scene; /* The scene revision of the settings that the error refused; 0 if it was a save's. */
    const char *saved_path;
    bool is_saving;
} News;

typedef struct EngineOptions {
    const Options *options;
    const GlBridge *gl;    /* Or NULL. */
    void (*on_news)(void); /* Called on the render thread. */
} EngineOptions;

/* Prints the error if it fails. */
Engine *engine_start(const EngineOptions *options, const Settings *settings);
/* Waits for a load or a save that is under way. */
void engine_stop(Engine *engine);

/* These return at once. */

/* Settings that have not been begun yet are skipped, and a slow sample of older ones is cancelled. */
void engine_submit(Engine *engine, const Settings *settings);
/* Saves the picture of these settings, once it has a sample, before any later ones are taken up. */
void engine_save(Engine *engine, const Settings *settings);
News engine_news(Engine *engine);
