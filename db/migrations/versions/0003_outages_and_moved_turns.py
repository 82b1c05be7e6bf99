"""Count a turn's outages apart from its attempts, and let it move to where it was answered."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("turns", sa.Column("outages", sa.Integer(), server_default="0", nullable=False))
    op.add_column("turns", sa.Column("moved_from", sa.Text()))
    op.drop_constraint("turns_once", "turns")
    op.drop_index("turns_once_by_client_id")
    asked_in = sa.text("COALESCE(moved_from, channel)")
    op.create_index("turns_once", "turns", [asked_in, "event_key"], unique=True)
    op.create_index("turns_once_by_client_id", "turns", [asked_in, "client_msg_id"], unique=True)
    op.create_index(
        "turns_unerased", "turns", ["created_at"], postgresql_where=sa.text("request IS NOT NULL")
    )
