"""Presets, the one training loop, and calibration."""
