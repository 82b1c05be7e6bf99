"""The permits that OSS lists for each code."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "permits",
        sa.Column("code", sa.Text(), primary_key=True),
        sa.Column("details", sa.Text(), nullable=False),
    )
    op.create_table(
        "permit_file",
        sa.Column("as_of", sa.Date(), primary_key=True),
        sa.Column("source", sa.Text(), nullable=False),
        sa.Column("codes", sa.Integer(), nullable=False),
        sa.Column("issuing_days", JSONB(), nullable=False),
        sa.Column(
            "loaded_at", sa.DateTime(timezone=True), nullable=False, server_default=sa.func.now()
        ),
    )
