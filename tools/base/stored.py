"""The base of every value that is kept as JSON in Postgres."""

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """A new field needs a default. Renaming or removing one needs a migration."""

    model_config = ConfigDict(frozen=True)
