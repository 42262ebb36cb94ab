"""PPO learns to follow a scent."""

from train import draw, train


def test_ppo_beats_chance_on_seeds_that_it_never_trained_on(tmp_path):
    curve, chance = train(30_720, checks=1)
    untrained, trained = curve.values()
    assert max(chance.won, untrained.won) < 0.2 and trained.won > 0.7
    draw(curve, chance, str(tmp_path / "curve.png"))
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
