"""The grammar of a random rule's expressions and simple statements, all of which are defined under -fwrapv.

A production is a weight, the features that a rule must have to use it (or -), and a template. In a template `$symbol`
is expanded anew each time, and `$symbol1` once for all its places. Symbols that are not here come from the scope.
"""

from typing import NamedTuple

# The chance that a rule has each feature. Leaving most out of each rule lets the rest meet more often (swarm testing).
FEATURES = {
    "draws": 0.55, "time": 0.15, "position": 0.3, "properties": 0.55, "stress": 0.2, "flow": 0.2, "long": 0.25,
    "bits": 0.25, "builtins": 0.35, "division": 0.5, "shifts": 0.6, "ways": 0.5, "tables": 0.45, "arrays": 0.4,
    "structs": 0.25, "helpers": 0.4, "loops": 0.55, "switch": 0.35, "goto": 0.2, "counters": 0.3, "several": 0.35,
    "invalid": 0.2,
    # What a kernel leaves to `execute`.
    "log": 0.02, "unsequenced": 0.03, "zero": 0.03, "overreach": 0.05, "misuse": 0.015,
}

PARAMETERS = {
    "ANY": ".type = HEX_INTEGER",
    "SMALL": ".max = 7",
    "STEPS": ".value = 1, .min = 1, .max = 4",
    "SIGNED": ".min = -100, .max = 100",
    "BYTE": ".max = 255",
    "LARGE": ".value = 200, .min = 200, .max = 70000",
    "TRUTH": ".type = HEX_BOOLEAN",
    "RATE": ".type = HEX_DECIMAL",
    "GAIN": ".type = HEX_DECIMAL, .min = -2, .max = 2",
    "BLOCK_A": '.type = HEX_BLOCK, .text = "air"',
    "BLOCK_B": ".type = HEX_BLOCK",
    "IMPURITY": ".type = HEX_IMPURITY",
    "TAG_A": '.type = HEX_TAG, .text = "a"',
    "TAG_B": '.type = HEX_TAG, .text = "b"',
    "COUNTER_A": '.type = HEX_COUNTER, .text = "a"',
    "COUNTER_B": '.type = HEX_COUNTER, .text = "b"',
}

# Symbols whose productions are equally likely.
WORDS = {
    "narrow_type": "uint8_t uint8_t int8_t uint16_t int16_t bool",
    "word_type": "int int int unsigned",
    "long_type": "int64_t uint64_t",
    "arithmetic": "+ + + - - * & | ^ ^",
    "relation": "< <= > >= == !=",
    "order": "< <= > >=",
    "member": "state state state heat heat stress direction impurity ratio block",
    "property": "phase phase density density color opacity glow holds_heat conductivity cooling fluidity hot_at "
                "hot_into cold_at cold_into",
    "phase": "HEX_SOLID HEX_LIQUID HEX_GAS",
    "axis": "x y z",
    "number": "ANY SMALL SMALL STEPS SIGNED BYTE LARGE TRUTH RATE GAIN IMPURITY",
    "tag": "TAG_A TAG_B",
    "counter": "COUNTER_A COUNTER_B",
    "edge": "127 128 129 255 256 257 (-1) (-128) (-129) 32767 32768 65535 65536 (-32768) INT32_MAX INT32_MIN "
            "UINT32_MAX 0x80000000u 0x9e3779b1u 255u 1u",
    "long_edge": "INT64_MAX INT64_MIN UINT64_MAX 0x100000000 (-0x100000001) 0x9e3779b97f4a7c15u",
    "modulus": "2 3 3 4 5 6 6 7 8 10 16 63 100 255 256 1000 65537 (-2) (-3) (-128) 3u 7u",
    "mask": "1 3 3 7 7 15 31 63 127 255 0x55 0xf0 0x1ff 0xffff",
}

# Symbols that are a number from a range.
RANGES = {"digit": range(10), "byte": range(256), "below_8": range(8), "below_32": range(32), "below_64": range(64)}

# What takes a symbol's place once an expression is deep enough.
LEAVES = {"int": "leaf", "test": "plain_test", "offset": "plain_offset", "cell": "plain_cell", "ways": "plain_ways",
          "block": "plain_block", "radius": "fixed_radius"}

# C orders the operands of these templates, so each may draw. In any other, only one does.
SEQUENCED = ("($test && ", "($test || ", "($test ? ")

RULES = {
    "type": """
        5 -           $narrow_type
        5 -           $word_type
        3 long        $long_type""",
    "constant": """
        8 -           $digit
        3 -           $byte
        1 -           (-$digit)
        2 -           $edge
        1 long        $long_edge""",
    "leaf": """
        14 -          $variable
        8 -           $plain_cell.$member
        4 -           $constant
        2 -           hex_param(site, $number)
        2 position    hex_position(site).$axis
        1 position    hex_world_size(site).$axis
        2 time        (int)hex_tick(site)
        2 time,long   hex_tick(site)
        1 draws       hex_draw(site)
        2 draws       hex_random(site, $digit)""",
    "int": """
        22 -          $leaf
        8 -           $cell.$member
        20 -          ($int $arithmetic $int)
        6 -           ($int $arithmetic $constant)
        4 -           ($int & $mask)
        6 -           (($type)$int)
        1 -           (-$int)
        1 -           (~$int)
        3 -           $test
        4 -           ($test ? $int : $int)
        2 -           ($leaf1 $order $leaf2 ? $leaf1 : $leaf2)
        1 -           hex_param(site, $int & 7)
        1 -           hex_distance($offset)
        1 -           hex_length_squared($offset)
        1 -           (hex_offset_q($offset) - hex_offset_r($offset) * 3 + hex_offset_up($offset))
        8 shifts      $shift
        8 division    $quotient
        7 builtins    $builtin
        5 properties  $properties->$property
        3 properties  hex_tag_of(site, $block, hex_param(site, $tag))
        1 properties,invalid hex_tag_of(site, $block, $int % 70)
        6 stress      hex_stress(site, $offset)
        3 flow        hex_flow(site, $offset, $int)
        2 flow        hex_flow_speed(site, $offset)
        3 light       hex_light(site, $offset)
        1 flow,draws  hex_downstream(site, $offset)
        2 position    hex_point_plus(hex_position(site), $offset).$axis
        3 bits        ((uint8_t)(hex_cell_bits($cell) >> $below_64))
        3 bits,long   hex_cell_bits($cell)
        2 ways        $ways
        3 ways        hex_how_many($ways)
        1 ways,loops  hex_blocks_within(site, $loop_radius, $block)
        8 tables      $lookup
        8 helpers     $call
        2 draws       hex_random(site, $int)
        2 draws       hex_random(site, $int & $mask)
        1 draws       hex_pick_weighted(site, (const int[]){$int & 7, $leaf % 5, $digit, $test}, 4)
        25 draws,unsequenced (hex_random(site, $byte) - 2 * hex_random(site, $digit))""",
    "shift": """
        3 -           ($int >> $below_8)
        3 -           ($int << $below_8)
        1 -           ($int >> $below_32)
        1 -           ($int << $below_32)
        2 -           (1 << ($int & 7))
        2 -           ($int >> ($int & 7))
        1 -           ($int >> ($int & 31))
        1 -           ($int << ($int & 31))
        1 -           ((unsigned)$leaf1 < 32 ? $int >> (unsigned)$leaf1 : $int)
        1 -           ((unsigned)$leaf1 << 5 | (unsigned)$leaf1 >> 27)
        2 long        (($long_type)$int << ($int & 63))
        2 long        (($long_type)$int >> $below_64)
        1 long        (($long_type)$int >> ($int & 63))""",
    "divisor": """
        6 -           $modulus
        2 -           (($int & $mask) + 1)
        1 -           (-2 - (int)($int & $mask))
        1 -           ((unsigned)$int | 1)
        1 -           hex_param(site, STEPS)
        1 -           hex_param(site, LARGE)
        1 long        ((uint64_t)$int | 2)""",
    "quotient": """
        4 -           ($int / $divisor)
        5 -           ($int % $divisor)
        1 -           ($leaf1 > 0 ? $int / $leaf1 : $int)
        1 -           ((uint8_t)$leaf1 ? $int % (uint8_t)$leaf1 : $digit)
        1 -           ((int)$leaf1 < -1 ? $int / (int)$leaf1 : $int)""",
    "builtin": """
        3 -           __builtin_popcount($int)
        1 -           __builtin_parity($int)
        2 -           __builtin_ctz($int | 1u << $below_32)
        2 -           __builtin_clz($int | 1)
        2 -           ((unsigned)$leaf1 ? __builtin_ctz($leaf1) : $digit)
        1 -           ((unsigned)$leaf1 ? __builtin_clz($leaf1) : 32)
        1 -           __builtin_ffs($int)
        2 -           __builtin_abs((int16_t)$int)
        2 -           __builtin_abs((int)$int | 1)
        1 -           __builtin_bswap16($int)
        1 -           __builtin_bswap32($int)
        2 long        __builtin_popcountll($int)
        1 long        __builtin_ctzll($int | 1ull << $below_64)
        1 long        __builtin_clzll($int | 1)
        1 long        __builtin_llabs((int64_t)$int | 1)""",
    "properties": """
        3 -           hex_properties_at(site, $offset)
        2 -           hex_properties_of(site, $block)""",
    "plain_test": """
        4 -           hex_is(site, $plain_offset, $plain_block)
        3 -           ($plain_cell.state $order $byte)
        2 -           ($plain_cell.heat $order $below_64)
        1 -           ($plain_cell.direction $relation $below_8)
        4 -           (($leaf & $mask) $relation $below_8)
        3 -           ($leaf & 1)
        1 -           hex_param(site, TRUTH)
        3 draws       hex_chance(site, $fraction)""",
    "test": """
        10 -          $plain_test
        6 -           ($int $relation $int)
        3 -           ($int $order $constant)
        4 -           (($int & 3) != 0)
        2 -           ($block == $block)
        1 -           hex_in_world(site, $offset)
        1 -           ($offset == $offset)
        2 -           (!$test)
        4 -           ($test && $test)
        4 -           ($test || $test)
        1 -           (!$test != !$test)
        3 properties  hex_gives_way(site, $offset)
        2 properties  ($properties->phase == $phase)
        1 properties  ($properties->density $relation $properties->density)
        1 properties  (hex_tag_of(site, $block, hex_param(site, $tag)) $relation $digit)
        1 bits        (hex_cell_bits($cell) == hex_cell_bits($cell))
        2 ways        ($ways != 0)""",
    "fraction": """
        4 -           0.$byte
        1 -           0.001
        3 -           hex_param(site, RATE)
        1 -           hex_param(site, GAIN)
        2 -           $plain_cell.state * 300 - 2000
        1 properties  hex_properties_at(site, $plain_offset)->fluidity""",
    "plain_block": """
        3 -           HEX_AIR
        4 -           hex_param(site, BLOCK_A)
        2 -           hex_param(site, BLOCK_B)
        3 -           $plain_cell.block""",
    "block": """
        12 -          $plain_block
        4 -           $cell.block
        2 -           ($test ? $block : $block)
        1 properties  $properties->hot_into
        1 invalid     HEX_OUTSIDE
        1 invalid     HEX_NO_BLOCK
        2 invalid     ($int & $mask)
        1 invalid     ((int)$int)""",
    "radius": """
        5 -           $fixed_radius
        1 -           (hex_param(site, STEPS) < $reach ? hex_param(site, STEPS) : $reach)
        2 -           ((int)((unsigned)$int % ($reach + 1)))
        3 overreach   hex_param(site, STEPS)
        3 overreach   ($reach + ($plain_cell.state == $byte && $test))""",
    "loop_radius": """
        5 -           1
        2 -           ($leaf & 1)
        1 -           hex_param(site, TRUTH)
        1 far         2""",
    "plain_offset": """
        5 -           HEX_HERE
        2 -           HEX_UP
        2 -           HEX_DOWN
        3 -           hex_side($digit)
        3 -           $fixed_offset
        12 -          $offset_variable""",
    "offset": """
        14 -          $plain_offset
        4 -           hex_side($int)
        2 -           hex_toward($cell.direction)
        2 -           hex_toward($int % 10)
        1 -           hex_side(hex_param(site, SMALL))
        2 -           (hex_side($int) + HEX_DOWN)
        1 -           HEX_OFFSET((int)$int % 2, 0, (int)$int % 2)
        1 -           (-$offset)
        2 -           ($test ? $offset : $offset)
        2 -           ($radius * hex_toward($int & 7))
        2 far         (hex_side($int) + hex_toward($int % 9))
        1 -           (hex_param(site, STEPS) <= $reach ? hex_param(site, STEPS) * hex_side($int) : HEX_UP)
        3 draws       hex_side(hex_random(site, HEX_SIDES))
        3 draws,ways  hex_pick_way(site, $ways)
        25 overreach  ($plain_cell.state == $byte && $test ? ($reach + 1) * hex_side($int) : $offset)""",
    "inner_offset": """
        4 -           HEX_HERE
        2 far         hex_toward($below_8)
        2 far         hex_side($leaf)
        1 overreach   ($plain_cell.state == $byte ? $reach * HEX_UP : HEX_HERE)""",
    "plain_ways": """
        2 -           HEX_ANY_SIDE
        2 -           HEX_ANY_WAY
        2 -           ((unsigned)$leaf & HEX_ANY_WAY)
        3 -           hex_ways_to_block(site, $inner_offset, $plain_block)""",
    "ways": """
        6 -           $plain_ways
        1 -           ((unsigned)$int & 0x7ff)
        1 -           ($ways & ~$ways)
        2 properties  hex_ways_to_tag(site, $inner_offset, hex_param(site, $tag))
        2 properties  hex_open_ways(site, $ways, $radius, HEX_HERE)
        1 properties  hex_open_ways(site, $ways & HEX_ANY_SIDE, 1, HEX_DOWN)
        1 properties  hex_ways_to_drop(site, $ways & HEX_ANY_SIDE, $radius)""",
    "plain_cell": """
        4 -           hex_get(site, $plain_offset)
        4 -           $cell_variable""",
    "cell": """
        8 -           $plain_cell
        8 -           hex_get(site, $offset)
        2 -           hex_fresh(site, $block)
        1 -           ($test ? $cell : $cell)
        2 bits        hex_cell_from_bits(hex_cell_bits($cell) ^ (uint64_t)(uint8_t)$int << 48)
        1 bits,invalid hex_cell_from_bits(hex_cell_bits($cell) + ((uint64_t)(uint8_t)$int << $below_64))
        3 helpers     $cell_call""",
    "assignment": """
        6 -           result += $int;
        3 -           result ^= $int;
        7 -           $place = $int;
        10 -          $place $arithmetic= $int;
        1 -           $place++;
        1 -           --$place;
        1 shifts      $place >>= $int & 7;
        1 division    $place %= $divisor;
        6 -           $cell_place.$field_assignment;
        1 -           $cell_place = $cell;
        1 -           $offset_place = $offset;
        4 helpers     $procedure_call
        3 counters    hex_count(site, hex_param(site, $counter), $int);
        1 counters    hex_count(site, $test ? hex_param(site, COUNTER_A) : hex_param(site, COUNTER_B), 1);
        1 counters,invalid hex_count(site, $int % 5, $int);
        1 draws       hex_draw(site);
        1 time        hex_tick(site);
        25 log        if ($test && $test) hex_log(site, "%d", (int)$int);
        25 zero       $division_by_zero
        20 misuse     if ($plain_cell.state == $byte) result ^= hex_param(site, 14 + ($int & 3));
        10 misuse     if ($plain_cell.state == $byte) for (int i = $below_64; i < 2080; i++) hex_count(site, 0, i);""",
    "field_assignment": """
        5 -           state = $int
        2 -           state $arithmetic= $int
        2 -           heat = $int
        2 -           heat += $int % 8
        2 -           stress = $int
        2 -           direction = $int % 10
        1 -           ratio = $int
        1 -           ratio--
        1 -           impurity = hex_param(site, IMPURITY)
        2 -           block = $block
        1 invalid     direction = $int
        1 invalid     impurity = $int
        1 -           spare = $int""",
    # A compiler may drop a division that it can see through, and the trap with it. This one's result is written.
    "division_by_zero": """
        1 -           { hex_cell c = hex_get(site, HEX_HERE); c.state = $hidden_quotient; hex_set(site, 0, c); }""",
    "hidden_quotient": """
        1 -           (hex_position(site).x + 999) / (c.state + c.heat * 3 - $byte)
        1 -           (hex_position(site).z + 999u) % (c.state + hex_position(site).y * 64u - $byte)
        1 -           (c.state + 999) / (hex_param(site, SMALL) - $below_8)""",
    "stored": """
        8 -           state = result
        1 -           state += result
        1 -           heat = result
        1 -           stress = result >> 2
        1 -           direction = result % 9""",
    "other_set": """
        1 -           hex_set(site, HEX_HERE, hex_get(site, to)); hex_set(site, to, c);
        1 -           hex_set(site, to, c); hex_set(site, HEX_HERE, hex_fresh(site, HEX_AIR));
        1 -           hex_set(site, to, c); hex_set(site, HEX_HERE, $cell);""",
    "write": """
        8 -           { hex_cell c = hex_get(site, HEX_HERE); c.$stored; hex_set(site, HEX_HERE, c); }
        2 -           { hex_cell c = $cell; c.$field_assignment; c.$stored; hex_set(site, HEX_HERE, c); }
        2 -           if (hex_get(site, 0).state != result) { hex_cell c = $cell; c.$stored; hex_set(site, 0, c); }
        3 -           { hex_cell c = hex_get(site, HEX_HERE); c.$stored; hex_move(site, $offset, c); }
        2 -           { hex_cell c = $cell; c.$stored; hex_set(site, $offset, c); }
        1 -           hex_set(site, $offset, $cell);
        1 -           hex_move(site, $offset, $cell);
        2 -           hex_swap(site, hex_toward(result % 9));
        2 -           hex_swap(site, $offset);
        1 -           hex_trade_places(site, hex_side(result));
        1 -           hex_trade_places(site, $offset);
        1 -           { hex_set(site, $offset1, hex_get(site, HEX_HERE)); hex_set(site, 0, hex_get(site, $offset1)); }
        2 -           { hex_cell c = hex_get(site, 0); c.$stored; hex_offset to = $offset; $other_set }
        1 -           { hex_cell c = hex_get(site, 0); c.$stored; hex_offset to = hex_toward(result % 9); $other_set }
        2 -           { hex_cell c = hex_get(site, 0); c.$stored; hex_move(site, hex_toward(1 + result % 8), c); }
        2 -           hex_become(site, HEX_HERE, result & 1 ? $block : $block);
        1 -           hex_become(site, $offset, $block);
        1 -           hex_halt(site);
        1 draws,properties hex_ooze(site, $radius);""",
}


class Production(NamedTuple):
    weight: int
    needs: frozenset[str]
    template: str


def parse(line):
    weight, needs, template = line.split(maxsplit=2)
    return Production(int(weight), frozenset(needs.split(",")) - {"-"}, template)


def equally_likely(templates):
    return [Production(1, frozenset(), str(template)) for template in templates]


GRAMMAR = {symbol: [parse(line) for line in text.strip().splitlines()] for symbol, text in RULES.items()}
GRAMMAR |= {symbol: equally_likely(text.split()) for symbol, text in WORDS.items()}
