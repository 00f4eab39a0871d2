"""Presets, the one training loop, calibration, and keeping a run within a budget."""
