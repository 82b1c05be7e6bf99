"""A row for each call to the model, so that a killed turn's reservation can be settled."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "charges",
        sa.Column("id", sa.BigInteger(), sa.Identity(), primary_key=True),
        sa.Column("turn_id", sa.BigInteger(), nullable=False),
        sa.Column("attempt", sa.Integer(), nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("spender", sa.Text(), nullable=False),
        sa.Column("dollars", sa.Double(), nullable=False),
        sa.Column("if_abandoned", sa.Double(), nullable=False),
        sa.Column("open_until", sa.DateTime(timezone=True)),
        sa.ForeignKeyConstraint(["turn_id"], ["turns.id"], ondelete="CASCADE"),
    )
    op.create_index("charges_by_turn", "charges", ["turn_id"])
    op.create_index(
        "charges_open", "charges", ["id"], postgresql_where=sa.text("open_until IS NOT NULL")
    )
