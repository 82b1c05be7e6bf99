"""Every table. A change here needs a migration in `migrations/versions`; a test compares them."""

from db.schema import alerts, clients, permits, reference, turns, usage
from db.schema.columns import metadata

__all__ = ["alerts", "clients", "metadata", "permits", "reference", "turns", "usage"]
