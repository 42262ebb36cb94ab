/* The viewer's link with no window, so that test_link.py can try many streams quickly. Standard input is the socket,
 * and the argument a view mode. It prints how many meshes it made, and why it ended; status 0 is a plain hang-up. */
#include "client/subscription.h"

static void wake(void) {}

int main(int count, char **arguments) {
    hex_mailbox mailbox;
    hex_lens lens = {.cut = {HEX_AXIS_X, 35, false}};
    hex_session session = {.mailbox = &mailbox, .observer = hex_observer_create()};
    if (count != 2 || !hex_parse_mode(arguments[1], &lens.mode, &session.error) || !hex_mailbox_init(&mailbox, wake))
        abort();
    hex_mailbox_set_lens(&mailbox, &lens);
    size_t meshes = 0;
    for (bool going = hex_session_subscribe(&session); going;) {
        hex_news news;
        going = hex_session_step(&session);
        hex_mailbox_take(&mailbox, &news);
        meshes += news.meshes.count;
        hex_news_finish(&news);
    }
    printf("%zu %s\n", meshes, session.error.text);
    const bool hung_up = session.client.hung_up;
    hex_observer_destroy(session.observer);
    hex_session_finish(&session);
    hex_mailbox_finish(&mailbox);
    return !hung_up;
}
