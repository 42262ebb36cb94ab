"""How the cost of a tick grows with the world: in a lake at rest, in one with a drip, and in froth."""

from rig import HERE, Case, Failure, Figures, Rig, Scene


def time_rest(rig: Rig, scene: Scene) -> Figures:
    figures = rig.bench(scene.changed("rule.spring.enabled=false"))
    if not figures["at_rest"]:
        raise Failure("the lake did not come to rest")
    return figures | {"seconds": figures["resting_tick_seconds"]}


def rest(rig: Rig) -> list[Case]:
    drip, side = Scene(HERE / "drip.ini", 100 if rig.small else 10000).on(1), 128 if rig.small else 960
    large = drip.changed(f"world.size={side} 32 {side}")
    return [Case("small rest", lambda: time_rest(rig, drip)), Case("large rest", lambda: time_rest(rig, large)),
            rig.case("small drip", drip, "--warmup=10"), rig.case("large drip", large, "--warmup=10")]


def froth(rig: Rig) -> list[Case]:
    scene = Scene(HERE / "froth.ini", 20).on(1)
    sizes = ("32 16 16", "64 16 32") if rig.small else ("128 32 64", "320 32 256")
    return [rig.case(name, scene.changed(f"world.size={size}"), "--warmup=1", most_rounds=3)
            for name, size in zip(("small", "large"), sizes)]
