"""The fact tables that were last seen, and what each change did to the clients."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    moment, now = sa.DateTime(timezone=True), sa.func.now()
    op.create_table(
        "alerts",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("mark", sa.Text, nullable=False),
        sa.Column("seen_at", moment, nullable=False, server_default=now),
        sa.Column("tables", JSONB),
        sa.Column("summary", JSONB),
        sa.Column("digest", JSONB),
        sa.Column("clients_hit", sa.Integer, nullable=False, server_default="0"),
        sa.Column("due_at", moment, nullable=False, server_default=now),
        sa.Column("sent_at", moment),
        sa.UniqueConstraint("mark", name="alerts_one_per_mark"),
    )
    # Saved clients were judged by these three tables. Their rows were never recorded, but any
    # other table is new to them.
    op.execute("""
        INSERT INTO alerts (mark, tables)
        SELECT 'unrecorded', '{"risk_levels": null, "restrictions": null, "rules": null}'
        WHERE EXISTS (SELECT FROM clients)
    """)
