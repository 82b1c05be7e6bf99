"""Heirs picked from menus are kept as drafts, and an NIB number belongs to one client."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import ARRAY

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_index("clients_one_per_nib", "clients", [sa.text("(record ->> 'nib')")], unique=True)
    op.create_table(
        "drafts",
        sa.Column("user_id", sa.Text, primary_key=True),
        sa.Column("client_id", sa.BigInteger, sa.ForeignKey("clients.id"), primary_key=True),
        sa.Column("old_code", sa.Text, primary_key=True),
        sa.Column("heirs", ARRAY(sa.Text), nullable=False),
        sa.Column(
            "chosen_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()
        ),
    )
