/* Passes a scene's reports on, at once or later. */
#include "embed/reports.h"

#include <hexworld/embed.h>

void hex_reporter_take(void *reporter, hex_severity severity, const char *text) {
    static const int kinds[] = {[HEX_NEWS] = HEXWORLD_NEWS,
                                [HEX_WARNING] = HEXWORLD_WARNING,
                                [HEX_FAILURE] = HEXWORLD_FAILURE,
                                [HEX_LOG] = HEXWORLD_LOG};
    hex_reporter *self = reporter;
    if (!self->report) return;
    if (self->holds)
        *HEX_PUSH(self->held) = (hex_held_report){kinds[severity], hex_copy_text(text)};
    else
        self->report(self->context, kinds[severity], text);
}

void hex_reporter_release(hex_reporter *reporter, bool wanted) {
    reporter->holds = false;
    for (size_t i = 0; i < reporter->held.count; i++) {
        if (wanted) reporter->report(reporter->context, reporter->held.items[i].kind, reporter->held.items[i].text);
        free(reporter->held.items[i].text);
    }
    reporter->held.count = 0;
}
