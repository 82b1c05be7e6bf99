"""The `kbli-bot` command. Each subcommand imports its own code, so that small ones start fast."""

import asyncio
import atexit
import gc
import io
import json
import logging
import sys
from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal, cast

from typer import Abort, Argument, Option, Typer, TyperException

from bot.base.logs import configure_logs
from bot.views.wording import word
from tools.base.language import Language, UserError
from tools.base.remarks import Problem

cli = Typer(help="Find, compare, compose and audit KBLI codes.", add_completion=False)
clients = Typer(help="Saved clients.")
precedents = Typer(help="The team's past choices of code.")
facts = Typer(help="Risk levels and legal rules.")
cli.add_typer(clients, name="clients")
cli.add_typer(precedents, name="precedents")
cli.add_typer(facts, name="facts")

Json = Annotated[bool, Option("--json", help="Print JSON Lines.")]
Year = Literal["2020", "2025"]
InputFile = Annotated[Path, Argument(exists=True, dir_okay=False)]
FileOption = Annotated[Path | None, Option(exists=True, dir_okay=False)]
FilesOption = Annotated[list[Path] | None, Option("--file", exists=True, dir_okay=False)]
Out = Annotated[Path, Option(file_okay=False, help="Where attachments are saved.")]


@cli.command()
def serve() -> None:
    """Run the Slack bot."""
    from bot.cli import operations

    configure_logs(logging.INFO)
    asyncio.run(operations.serve())


@cli.command()
def ask(
    text: Annotated[str, Argument()] = "", files: FilesOption = None, out: Out = Path()
) -> None:
    """Take one turn, as in Slack."""
    from bot.cli import terminal

    asyncio.run(terminal.ask(text, files or [], out))


@cli.command()
def chat(out: Out = Path()) -> None:
    """Hold a conversation. It asks before any write."""
    from bot.cli import terminal

    asyncio.run(terminal.chat(out))


@cli.command()
def search(
    text: Annotated[list[str] | None, Argument()] = None,
    file: FileOption = None,
    limit: Annotated[int, Option(min=1)] = 10,
    edition: Year = "2025",
    as_json: Json = False,
) -> None:
    """Find codes for a description, or for each line of a file. No model is used."""
    from bot.cli import search as command

    asyncio.run(command.search(" ".join(text or []), file, limit, edition, as_json))


@cli.command()
def audit(
    codes: Annotated[list[str] | None, Argument()] = None,
    files: FilesOption = None,
    edition: Year | None = None,
    pma: Annotated[bool, Option("--pma", help="The company is foreign-owned.")] = False,
    business: str | None = None,
    scale: Literal["micro", "small", "medium", "large"] | None = None,
    province: str | None = None,
    language: Literal["en", "id"] = "en",
    as_json: Json = False,
) -> None:
    """Check or convert codes, or every company in a file. No model is used."""
    from bot.cli import audit as command
    from tools.kbli.company import Profile
    from tools.reading.places import places_in

    profile = Profile(pma or None, scale, places_in(province or ""), business)
    asyncio.run(
        command.audit(
            " ".join(codes or []), files or [], edition, profile, Language(language), as_json
        )
    )


@clients.command("export")
def export_clients(as_json: Json = False) -> None:
    """Print every client, archived ones too."""
    from bot.cli import operations

    asyncio.run(operations.export_clients(as_json))


@precedents.command("import")
def import_precedents(
    file: InputFile,
    edition: Annotated[Year, Option(help="The edition of the sheet's codes.")],
    yes: Annotated[bool, Option("--yes", help="Do not ask.")] = False,
) -> None:
    """Load a sheet of description and code, after a preview."""
    from bot.cli import terminal

    asyncio.run(terminal.import_precedents(file, edition, yes))


@facts.command("load")
def load_facts(
    kind: Literal["risk_levels", "restrictions", "rules"],
    file: InputFile,
    as_of: Annotated[datetime, Option(formats=["%Y-%m-%d"], help="The table's date.")],
    source: Annotated[str, Option(help="Where it comes from.")],
    lift: Annotated[bool, Option("--lift", help="Allow codes to lose all restrictions.")] = False,
) -> None:
    """Replace one table of facts with a newer one."""
    from bot.cli import operations

    asyncio.run(operations.load_facts(kind, file, as_of.date(), source, lift))


@cli.command()
def catalogue(reload: Annotated[bool, Option("--reload", help="Fetch it again.")] = False) -> None:
    """Load the official catalogue if it is missing, and show what data is in use."""
    from bot.cli import operations

    asyncio.run(operations.catalogue(reload))


@cli.command()
def manifest(
    url: Annotated[str | None, Option(help="The public address, for HTTP.")] = None,
) -> None:
    """Print the Slack app's manifest."""
    from bot.slack.manifest import manifest as build

    print(json.dumps(build(url), indent=2))


@cli.command()
def doctor() -> None:
    """Check the set-up, and say how to fix what is wrong."""
    from bot.cli import doctor as command

    asyncio.run(command.doctor())


@cli.command()
def stats(days: Annotated[int, Option(min=1, max=9_999)] = 7) -> None:
    """Show usage, cost and feedback."""
    from bot.cli import operations

    asyncio.run(operations.stats(days))


@cli.command()
def trace(turn: Annotated[int, Argument(min=1, max=2**62)]) -> None:
    """Print everything recorded about one turn."""
    from bot.cli import operations

    asyncio.run(operations.trace(turn))


@cli.command("eval")
def evaluate(
    file: InputFile,
    agent: Annotated[bool, Option("--agent", help="Run the whole loop on the model.")] = False,
    misses: Annotated[int, Option(min=0, help="How many of the worst to list.")] = 15,
) -> None:
    """Score search on a labelled file with the columns query and codes."""
    from bot.cli import evaluate as command

    asyncio.run(command.evaluate(file, agent, misses))


def main() -> None:
    # Start-up and bulk jobs make millions of objects and few cycles; the default sweeps too often.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdin, sys.stdout):  # Answers are not ASCII, whatever the locale.
        cast(io.TextIOWrapper, stream).reconfigure(encoding="utf-8", errors="replace")
    configure_logs(logging.WARNING)
    try:
        sys.exit(cli(standalone_mode=False))
    except UserError as error:
        sys.exit(" ".join(str(error).split()))
    except Problem as problem:
        sys.exit(" ".join(word(problem.remark, Language.EN).split()))
    except TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        sys.exit(f"{' '.join(message.split())} See kbli-bot --help.")
    except (Abort, KeyboardInterrupt):
        sys.exit(130)
    except OSError as error:
        sys.exit(str(error))
