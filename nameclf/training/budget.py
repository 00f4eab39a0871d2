"""How large a run may be. It imports no torch, so that a server can hold one cheaply."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    weights: int  # of all the model's members together
    megabytes: int  # that training may add to a process that has loaded the libraries and the data
