"""The churn scene: on one thread and two, with and without its kernel, and at ten times the cells."""

from rig import HERE, Case, Rig, Scene, has_avx512

CHURN = Scene(HERE / "churn.ini", 32)


def sized(x: int, y: int, z: int) -> Scene:
    return CHURN.changed(f"world.size={x} {y} {z}", f"shape.mist.box=0 0 0 {x - 1} {y - 1} {z - 1}")


SMALL = sized(64, 32, 48)


def cases(rig: Rig) -> list[Case]:
    scene, tenfold = (SMALL, sized(160, 32, 192)) if rig.small else (CHURN, sized(640, 128, 1024))
    sets = ["avx2", "avx512"] if has_avx512() else ["avx2"]
    return [*(rig.case(f"{threads} {simd}", scene.on(threads, simd), world="churn")
              for simd in sets for threads in (1, 2)),
            rig.case("no kernels", scene.on(1).changed("engine.row_kernels=false"), world="churn"),
            rig.case("scalar", scene.on(1, "scalar"), world="churn", most_rounds=2),
            *(rig.case(f"{threads} tenfold", tenfold.on(threads), world="tenfold") for threads in (1, 2))]
