/* Advances a session's world, and deals with a rule's fault. */
#include "session/session.h"

/* Returns whether to go on. */
static bool take_fault(hex_session *session, hex_fault *fault, hex_fault_policy policy, hex_error *error) {
    hex_scene_explain(session->scene, fault);
    *error = fault->error;
    if (policy == HEX_FAIL_ON_FAULT) return false;
    hex_scene_recover(session->scene, fault);
    session->changes++;
    if (session->journal) session->journal->record(session->journal, NULL, NULL);
    return policy == HEX_RECOVER_AND_RETRY;
}

hex_outcome hex_session_step(hex_session *session, uint64_t rest_until, hex_fault_policy policy, hex_error *error) {
    hex_scene *scene = session->scene;
    hex_fault fault;
    hex_outcome outcome = hex_sim_step(scene->sim, &fault);
    while (outcome == HEX_FAULTED && take_fault(session, &fault, policy, error))
        outcome = hex_sim_step(scene->sim, &fault);
    if (outcome == HEX_RESTED && scene->world->tick < rest_until)
        scene->world->tick = scene->settings.engine.sleep ? rest_until : scene->world->tick + 1;
    return outcome;
}

bool hex_session_advance(hex_session *session, uint64_t tick, hex_fault_policy policy, hex_error *error) {
    while (session->scene->world->tick < tick)
        if (hex_session_step(session, tick, policy, error) == HEX_FAULTED) return false;
    return true;
}

bool hex_session_at_rest(hex_session *session) {
    hex_fault fault;
    hex_error reported;
    while (!hex_sim_at_rest(session->scene->sim)) {
        if (!hex_sim_fault(session->scene->sim, &fault)) return false;
        take_fault(session, &fault, HEX_RECOVER_AND_RETRY, &reported);
    }
    return true;
}
