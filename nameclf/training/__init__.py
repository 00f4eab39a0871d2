"""Settings, presets, the one training loop and the history it writes."""
