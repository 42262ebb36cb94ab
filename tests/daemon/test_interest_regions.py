"""A subscriber that takes only a region of the world, and one that keeps up with large batches."""

import math

from harness import Client, write

# 32 by 64 stacks of 8 chunks.
WIDE = "[world]\nsize = 1024 128 1024\n[block.wall]\n"
STACKS = 32 * 64
MIST = "[world]\nsize = 256 64 128\n[block.water]\nphase = liquid\n[rule.flow]\n" + (
    "[shape.mist]\nblock = water\nbox = 0 0 0 255 31 127\ndensity = 0.2\n"
)


def gap(chunk, x, z):
    left, back = chunk % 32 * 32, chunk % STACKS // 32 * 16
    return math.hypot(max(left - x, 0, x - left - 31), max(back - z, 0, z - back - 15) * math.sqrt(3) / 2)


def within(x, z, distance):
    return {chunk for chunk in range(8 * STACKS) if gap(chunk, x, z) <= distance}


def catch_up(client, held):
    """Brings `held` up to date, and returns the chunks that came, a set for each batch. The last batch has no `ack`."""
    batches = []
    while client.call("backlog")["chunks"]:
        client.send("ack")
        chunks = client.batch()[1]
        batches.append({chunk for chunk, blocks in chunks.items() if blocks})
        held |= {chunk: chunks[chunk] for chunk in batches[-1]}
        for chunk in client.dropped:
            del held[chunk]
    return batches


def test_a_region_comes_nearest_first_follows_its_subscriber_and_is_all_that_it_hears_of(serve):
    daemon = serve(write("scene.ini", WIDE), "--paused")
    client = Client(daemon.path)
    client.call("subscribe", around=[300, 200], distance=170)
    held = client.batch()[1]
    batches = [set(held), *catch_up(client, held)]
    assert set(held) == within(300, 200, 170) and len(batches) == 2
    assert max(gap(chunk, 300, 200) for chunk in batches[0]) <= min(gap(chunk, 300, 200) for chunk in batches[1])

    # To and fro within the slack, nothing comes twice.
    client.call("region", around=[320, 200], distance=170)
    assert catch_up(client, held)
    for x in (300, 320):
        client.call("region", around=[x, 200], distance=170)
        assert catch_up(client, held) == []

    # A change that is waiting goes with its chunk, and those that follow are not told.
    home = 200 // 16 * 32 + 300 // 32
    daemon.call("paint", block="wall", sphere=[300, 5, 200, 0])
    assert client.call("backlog")["chunks"] == 1
    client.call("region", around=[1000, 1020], distance=40)
    catch_up(client, held)
    assert set(held) == within(1000, 1020, 40)
    daemon.call("paint", block="wall", sphere=[301, 5, 200, 0])
    assert catch_up(client, held) == []

    client.call("region", around=[-1_000_000, 0], distance=32768)
    assert client.call("backlog")["chunks"] == len(held)
    client.call("region", around=[300, 200], distance=0)
    catch_up(client, held)
    assert set(held) == within(300, 200, 0) and len(held[home].replace(b"\0", b"")) == 2


def test_a_bad_region_or_box_is_refused_and_a_box_narrows_the_activity(serve):
    daemon = serve(write("scene.ini", MIST), "--paused", "--set", "world.size=128 16 32")
    client = Client(daemon.path)
    for method, params, cause in [("region", {"distance": 5}, "has not subscribed"), ("region", {}, "a distance"),
                                  ("subscribe", {"around": [1, 2]}, "a distance"),
                                  ("subscribe", {"distance": -1}, "distance"),
                                  ("activity", {"box": [0, 0, 0, 128, 1, 1]}, "outside the world")]:
        client.send(method, 1, **params)
        assert cause in client.receive()["error"]["message"]
    client.call("step")
    activity = client.call("activity", box=[70, 3, 20, 40, 3, 20])
    assert (activity["awake"], activity["periods"]) == ([5, 6], [[3, 1]])


def test_batches_for_a_quick_subscriber_stay_whole_between_its_answers(serve):
    daemon = serve(write("scene.ini", MIST), "--paused")
    client = Client(daemon.path)
    client.call("subscribe")
    held = client.batch()[1]
    for tick in range(1, 4):
        daemon.call("step")
        client.send("ack")
        if tick % 2:
            client.stream.peek(1)  # the batch has begun, and is more than the socket holds
            client.send("cell", 1, at=[0, 0, 0])
        held |= {chunk: blocks for chunk, blocks in client.batch()[1].items() if blocks}
        assert tick % 2 == 0 or "result" in client.receive()
    assert client.call("backlog")["chunks"] == 0
    newcomer = Client(daemon.path)
    newcomer.call("subscribe")
    assert newcomer.batch() == (3, held)
