/* Decides between the code that is on offer and the code that is running. */
#include "scene/plugin_versions.h"

#include "base/crash_record.h"

hex_slot *hex_slots_find(const hex_slots *slots, const char *name) {
    for (size_t i = 0; i < slots->count; i++)
        if (strcmp(slots->items[i].name.text, name) == 0) return &slots->items[i];
    return NULL;
}

static void finish_slot(hex_slot *slot) {
    hex_module_release(slot->module);
    hex_module_release(slot->previous);
    free(slot->fault);
    free(slot->refusal);
}

void hex_slots_finish(hex_slots *slots) {
    for (size_t i = 0; i < slots->count; i++) finish_slot(&slots->items[i]);
    free(slots->items);
    *slots = (hex_slots){0};
}

static hex_slot copy_of(const hex_slot *running, const char *refusal) {
    hex_slot slot = *running;
    hex_module_share(slot.module);
    hex_module_share(slot.previous);
    slot.fault = slot.fault ? hex_copy_text(slot.fault) : NULL;
    slot.refusal = refusal ? hex_copy_text(refusal) : NULL;
    return slot;
}

static void take(hex_slot *slot, hex_module *module) {
    if (!slot->module || slot->module->stamp != module->stamp) {
        hex_module_release(slot->stopped ? slot->module : slot->previous);
        if (!slot->stopped) slot->previous = slot->module;
        slot->module = hex_module_share(module);
        slot->generation += module->stamp != slot->newest;
    }
    slot->newest = module->stamp;
    const hex_ban *ban = hex_ban_on(module->stamp);
    slot->stopped = ban;
    free(slot->fault);
    slot->fault = ban ? hex_copy_text(ban->reason.text) : NULL;
}

bool hex_slots_fill(hex_slots *slots, const hex_offers *offers, const hex_slots *running, bool forgive,
                    hex_error *error) {
    for (size_t i = 0; i < offers->count; i++) {
        const hex_offer *offer = &offers->items[i];
        const hex_slot *old = hex_slots_find(running, offer->name.text);
        hex_slot *slot = HEX_PUSH(*slots);
        *slot = old ? copy_of(old, offer->error) : (hex_slot){.name = offer->name};
        if (!old && !offer->module) return hex_fail(error, "%s", offer->error);
        if (offer->module && (offer->module->stamp != slot->newest || forgive)) take(slot, offer->module);
        if (!old && offer->error) slot->refusal = hex_copy_text(offer->error);
        slot->has_later_kernels = hex_module_take_kernels(slot->module);
    }
    return true;
}

bool hex_slot_refuse(hex_slot *slot, const hex_slots *running, const hex_error *cause) {
    const hex_slot *old = hex_slots_find(running, slot->name.text);
    if (!old || old->module == slot->module) return false;
    finish_slot(slot);
    *slot = copy_of(old, cause->text);
    return true;
}
