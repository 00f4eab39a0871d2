"""The ready-made sets, and the origins and places behind them."""
