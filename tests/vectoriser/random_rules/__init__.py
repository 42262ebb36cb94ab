"""Writes random rules in C, each a function of its seed. tests/vectoriser/compare_rules.py runs them."""
