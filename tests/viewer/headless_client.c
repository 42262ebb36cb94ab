/* The viewer's connection and mesher with no window, so that test_damaged_streams.py can try many streams quickly.
 * Standard input is the socket, and the argument a view mode. It prints how many meshes it made, and why it ended;
 * status 0 is a plain hang-up. */
#include "client/subscription.h"

static void wake(void) {}

int main(int count, char **arguments) {
    hex_update_queue mailbox;
    hex_view_settings lens = {.cut = {HEX_AXIS_X, 35, false}};
    hex_subscription session = {.queue = &mailbox, .observer = hex_observer_create()};
    if (count != 2 || !hex_parse_mode(arguments[1], &lens.mode, &session.error) ||
        !hex_update_queue_init(&mailbox, wake))
        abort();
    hex_update_queue_set_settings(&mailbox, &lens);
    size_t meshes = 0;
    for (bool going = hex_subscription_start(&session); going;) {
        hex_world_update news;
        going = hex_subscription_step(&session);
        hex_update_queue_take(&mailbox, &news);
        meshes += news.meshes.count;
        hex_world_update_finish(&news);
    }
    printf("%zu %s\n", meshes, session.error.text);
    const bool hung_up = session.client.hung_up;
    hex_observer_destroy(session.observer);
    hex_subscription_finish(&session);
    hex_update_queue_finish(&mailbox);
    return !hung_up;
}
