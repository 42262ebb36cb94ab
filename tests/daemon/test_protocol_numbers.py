"""Numbers cross the socket unchanged: as ids, as parameters, and in what `ctl` prints."""

import json
import re

from harness import write

SCENE = "[world]\nsize = 8 8 8\n[rule.water]\n"
IDS = ["0", "-0", "-0.0", "1.0", "1e2", "1E+2", "0.1234567890123456789", "9223372036854775808", "-9223372036854775809",
       "18446744073709551616", "1e999", "-1.50e-999", "7" * 400, '"1e2"', '"\\"1.0\\\\"', "null"]


def ask(daemon, method, params="{}", id="1"):
    """The answer's line, to a request that is put together as text."""
    line = f'{{"x": [7, "2"], "method": {method}, "params": {params}, "id": {id}}}\n'
    daemon.client.socket.sendall(line.encode())
    return daemon.client.stream.readline().decode()


def outcome(daemon, method, params):
    answer = json.loads(ask(daemon, f'"{method}"', params))
    return answer["result"] if "result" in answer else "{code} {message}".format(**answer["error"])


def test_an_id_comes_back_as_it_was_sent(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused", "--world", "kept.world")
    calls = [('"pause"', "{}", "result"), ('"step"', "{}", "result"), ('"dance"', "{}", "error"),
             ('"step"', '{"ticks": -1}', "error"), ("5", "{}", "error")]
    for id in IDS:
        for method, params, member in calls:
            assert ask(daemon, method, params, id).startswith(f'{{"jsonrpc":"2.0","id":{id},"{member}":')
    for method in '"reload"', '"save"':
        assert ask(daemon, method, id="1.0e999").startswith('{"jsonrpc":"2.0","id":1.0e999,"result":')
    assert '"id":2.50,' in ask(daemon, '"pause"', id='1.0, "\\u0069d": 2.50, "y": {"id": 3}')


def test_a_misspelt_number_is_not_json_and_the_error_points_into_the_line_as_sent(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused")
    for id in "01", "1.", ".5", "+1", "-", "1e", "1e+", "1.2.3", "1-2", "0x10", "1 2", "true1", "NaN", "-Infinity":
        assert ask(daemon, '"pause"', id=id).startswith('{"jsonrpc":"2.0","id":null,"error":{"code":-32700,'), id
    line = b'{"id": 1e999, "x": [1, 2, 18446744073709551616] 3.50}'
    daemon.client.socket.sendall(line + b"\n")
    message = daemon.client.receive()["error"]["message"]
    assert message == f"not JSON, at byte {len(line) - 1}: '}}' expected near '3.50'"


def test_a_seed_of_any_size_gives_the_world_that_a_config_does(build, serve):
    config = write("scene.ini", SCENE + "[shape.rain]\nblock = water\nbox = 0 0 0 7 7 7\ndensity = 0.5\n")
    daemon = serve(config, "--paused")
    hashes = set()
    for number, seed in (2**64 - 1,) * 2, (2**63,) * 2, ("1.8446744073709551614e19", 2**64 - 2), ("-0", 0):
        assert outcome(daemon, "set", f'{{"world.seed": {number}}}')["tweaks"] == {"world.seed": str(seed)}
        daemon.call("reset")
        hashes.add(hash := daemon.status()["hash"])
        assert hash == build.run(config, 0, "--set", f"world.seed={seed}")["hash"]
    assert len(hashes) == 4
    assert daemon.ctl("set", f"world.seed={2**64 - 1}")["tweaks"] == {"world.seed": str(2**64 - 1)}


def test_a_number_out_of_range_gets_its_key_s_own_error(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused")
    for method, params, expected in [
        ("set", f'{{"world.seed": {2**64}}}', f'seed.*"{2**64}" is not a whole number from 0 to {2**64 - 1}'),
        ("set", '{"daemon.rate": 1e999}', "rate.*1e999 is out of range"),
        ("set", '{"rule.water.friction": 1e-10}', "friction.*1e-10 is too near 0"),
        ("step", f'{{"ticks": {2**63}}}', f"ticks.*{2**63} is out of range"),
        ("step", '{"ticks": 1e99999999999999999999}', "ticks.*use 0 to 2147483647"),
        ("step", '{"ticks": 1.0000000001}', 'ticks.*"1.0000000001" is not a whole number'),
        ("cell", '{"at": [1, -1e20, 1]}', f"at.*-{10**20} is out of range"),
    ]:
        assert re.match(f"-32602 .*{expected}", str(outcome(daemon, method, params))), params


def test_a_whole_number_is_whole_however_json_spells_it(serve):
    daemon = serve(write("scene.ini", SCENE), "--paused")
    tick = 0
    for number, value in ("1e2", 100), ("2.000", 2), ("0.03E+2", 3), ("400e-2", 4), ("-0.0", 0), ("0e999", 0):
        tick += value
        assert outcome(daemon, "step", f'{{"ticks": {number}}}') == {"tick": tick}


def test_a_decimal_is_rounded_as_in_a_config_and_ctl_prints_all_of_it(serve):
    def friction(state):
        return next(param["value"] for param in state["rules"]["water"]["parameters"] if param["name"] == "friction")

    number = "0.50000762941"  # just over half a step from 0.5, and under it when cut to nine places
    config = write("scene.ini", f"{SCENE}friction = {number}\n[daemon]\nrate = 123.45\n[block.fog]\nopacity = 0.3\n")
    daemon = serve(config, "--paused")
    assert friction(daemon.call("state")) == 0.50002
    assert outcome(daemon, "set", f'{{"rule.water.friction": {number}}}')["tweaks"] == {"rule.water.friction": number}
    assert friction(daemon.ctl("state")) == 0.50002
    assert daemon.ctl("status")["rate"] == 123.45
    assert [block["opacity"] for block in daemon.ctl("blocks") if block["name"] == "fog"] == [0.3]
