"""The exceptions that nameclf raises on purpose. Each message is one line, written for the user."""


class NameclfError(ValueError):
    """Something that the user can put right."""


class DataError(NameclfError):
    """A file or its rows can't be used."""


class SettingError(NameclfError):
    """A model name or a setting is not allowed."""


class TrainingError(NameclfError):
    """Training ended without a usable model."""


class ModelFileError(NameclfError):
    """A saved model can't be opened."""


class StorageError(NameclfError):
    """Something could not be written to, or read back from, the disk."""
