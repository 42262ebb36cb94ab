/* The way from a scene's reports to the caller's function, which only the caller's thread may call. */
#ifndef HEX_EMBED_REPORTS_H
#define HEX_EMBED_REPORTS_H

#include "scene/scene.h"

typedef struct hex_held_report {
    int kind;
    char *text;
} hex_held_report;

typedef struct hex_reporter {
    void (*report)(void *context, int kind, const char *line); /* may be null */
    void *context;
    bool holds; /* the lines wait for hex_reporter_release */
    HEX_ARRAY(hex_held_report) held;
} hex_reporter;

/* A scene's `report`, whose context is a reporter. */
void hex_reporter_take(void *reporter, hex_severity severity, const char *text);
/* Stops holding lines. Those that it holds are told if they are `wanted`, and dropped otherwise. */
void hex_reporter_release(hex_reporter *reporter, bool wanted);

#endif
