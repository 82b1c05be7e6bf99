"""The thread's state is stored, proposals can be erased, and the firm keeps notes."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0004"
down_revision = "0003"


def _verbatim(text: str) -> str:
    return f"""jsonb_build_object('kind', 'general.verbatim',
        'params', jsonb_build_array(jsonb_build_array('text', {text})))"""


def upgrade() -> None:
    _proposals()
    _turns()
    op.create_table(
        "notes",
        sa.Column("id", sa.BigInteger, sa.Identity(), primary_key=True),
        sa.Column("question", sa.Text, nullable=False),
        sa.Column("answer", sa.Text, nullable=False),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("written_on", sa.Date, nullable=False),
        sa.Column("added_by", sa.Text, sa.ForeignKey("proposals.id"), nullable=False),
        sa.Column("withdrawn_by", sa.Text, sa.ForeignKey("proposals.id")),
    )
    op.create_index(
        "notes_in_force",
        "notes",
        ["question"],
        unique=True,
        postgresql_where=sa.text("withdrawn_by IS NULL"),
    )


def _proposals() -> None:
    op.add_column("proposals", sa.Column("turn_id", sa.BigInteger))
    op.add_column(
        "proposals", sa.Column("erased", sa.Boolean, nullable=False, server_default="false")
    )
    op.create_index(
        "proposals_to_erase", "proposals", ["created_at"], postgresql_where=sa.text("NOT erased")
    )
    op.alter_column(
        "proposals", "subject", type_=JSONB, nullable=True, postgresql_using=_verbatim("subject")
    )
    op.execute(f"""
        UPDATE proposals SET plan = jsonb_set(plan, '{{remarks}}', (
            SELECT jsonb_agg({_verbatim("remark")} ORDER BY position)
            FROM jsonb_array_elements_text(plan->'remarks') WITH ORDINALITY AS r(remark, position)))
        WHERE jsonb_array_length(plan->'remarks') > 0
    """)


def _turns() -> None:
    op.execute("""
        UPDATE turns SET request = request - 'action'
            || jsonb_build_object('click', request->'action')
        WHERE request ? 'action'
    """)
    # The company is that of the thread's latest audited or composed list.
    op.execute("""
        UPDATE turns SET memory = memory - ARRAY['language', 'offered', 'asked_back', 'overheard']
            || jsonb_build_object('state', jsonb_strip_nulls(jsonb_build_object(
                'language', memory->'language',
                'on_screen', memory->'offered',
                'asked_back', memory->'asked_back'
            ) || coalesce((
                SELECT jsonb_build_object('list_turn', id, 'company', jsonb_build_object(
                    'foreign_owned', memory->'saveable'->'foreign_owned',
                    'scale', CASE WHEN memory->'saveable'->'foreign_owned' <> 'true'
                                  THEN memory->'saveable'->'scale' END,
                    'places', memory->'saveable'->'province'))
                FROM turns AS listed
                WHERE (listed.channel, listed.thread) = (turns.channel, turns.thread)
                  AND listed.id <= turns.id AND jsonb_typeof(memory->'saveable') = 'object'
                ORDER BY id DESC LIMIT 1), '{}')))
        WHERE memory IS NOT NULL
    """)
