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
Pma = Annotated[bool, Option("--pma", help="The company is foreign-owned.")]
Scale = Literal["micro", "small", "medium", "large"]
Words = Annotated[list[str] | None, Argument()]
Say = Literal["en", "id"]
Yes = Annotated[bool, Option("--yes", help="Do not ask.")]
Out = Annotated[Path, Option(file_okay=False, help="Where attachments are saved.")]


@cli.command()
def serve() -> None:
    """Run the Slack bot."""
    from bot.base.logs import configure_logs
    from bot.base.settings import load_settings
    from bot.serve import server

    configure_logs(logging.INFO)
    asyncio.run(server.serve(load_settings()))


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
    text: Words = None,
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
    codes: Words = None,
    files: FilesOption = None,
    edition: Literal["2017", "2020", "2025"] | None = None,
    pma: Pma = False,
    foreign_share: Annotated[float | None, Option(min=0, max=100, help="In percent.")] = None,
    locations: Annotated[list[str] | None, Option("--location", "--province")] = None,
    existing: Annotated[bool, Option("--existing", help="It is licensed already.")] = False,
    business: str | None = None,
    scale: Scale | None = None,
    language: Say = "en",
    as_json: Json = False,
) -> None:
    """Check or convert codes, or every company in a file. No model is used."""
    from bot.cli import audit as command
    from bot.cli.company import company

    profile = company(pma, locations or [], scale, business, foreign_share, existing)
    text, say = " ".join(codes or []), Language(language)
    asyncio.run(command.audit(text, files or [], edition, profile, say, as_json))


@cli.command()
def permits(
    code: str,
    pma: Pma = False,
    scale: Scale | None = None,
    language: Say = "en",
    as_json: Json = False,
) -> None:
    """Show a code's licence, requirements and obligations."""
    from bot.cli import permits as command
    from bot.cli.company import company

    asyncio.run(command.permits(code, company(pma, [], scale), Language(language), as_json))


@cli.command()
def codes(
    words: Words = None,
    pma: Pma = False,
    locations: Annotated[list[str] | None, Option("--province", "--location")] = None,
    only_open: Annotated[bool, Option("--open", help="Only what a PMA may hold.")] = False,
    risk: Annotated[str | None, Option(help="low, medium-low, medium-high or high.")] = None,
    scale: Scale | None = None,
    language: Say = "en",
    as_json: Json = False,
) -> None:
    """Filter the catalogue by a prefix or words, ownership and risk."""
    from bot.cli import codes as command
    from bot.cli.company import company

    text, profile = " ".join(words or []), company(pma, locations or [], scale)
    asyncio.run(command.codes(text, profile, only_open, risk, Language(language), as_json))


@cli.command()
def rules(text: Words = None, file: FileOption = None, as_json: Json = False) -> None:
    """Look up a question, or each line of a file, in the rulebook. No model is used."""
    from bot.cli import rules as command

    asyncio.run(command.rules(" ".join(text or []), file, as_json))


@clients.command("import")
def import_clients(
    file: InputFile,
    edition: Annotated[Year | None, Option(help="Where the file does not say.")] = None,
    yes: Yes = False,
    out: Out = Path(),
) -> None:
    """Save the clients in a sheet, an NIB or a deed, after a preview."""
    from bot.cli import terminal

    asyncio.run(terminal.write(f"import clients {edition or ''}", [file], out, yes))


@clients.command("migrate")
def migrate_clients(
    decisions: FileOption = None,
    out: Out = Path(),
    yes: Yes = False,
) -> None:
    """Move every client to KBLI 2025. A decisions file has client, KBLI 2020 and KBLI 2025."""
    from bot.cli import terminal

    asyncio.run(terminal.write("migrate all", [decisions] if decisions else [], out, yes))


@clients.command("export")
def export_clients(as_json: Json = False) -> None:
    """Print every client, archived ones too."""
    from bot.cli import operations

    asyncio.run(operations.export_clients(as_json))


@precedents.command("import")
def import_precedents(
    file: InputFile,
    edition: Annotated[Year, Option(help="The edition of the sheet's codes.")],
    yes: Yes = False,
    out: Out = Path(),
) -> None:
    """Load a sheet of description and code, after a preview."""
    from bot.cli import terminal

    asyncio.run(terminal.write(f"import precedents {edition}", [file], out, yes))


@facts.command("load")
def load_facts(
    kind: str,
    file: InputFile,
    as_of: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="Its date.")] = None,
    source: Annotated[str | None, Option(help="Where it comes from.")] = None,
    lift: Annotated[bool, Option("--lift", help="Allow codes to lose all restrictions.")] = False,
) -> None:
    """Replace one table of facts with a newer one."""
    from bot.cli import operations

    asyncio.run(operations.load_facts(kind, file, as_of.date() if as_of else None, source, lift))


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
    from bot.base.logs import configure_logs
    from bot.cli import doctor as command

    configure_logs(logging.WARNING)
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
    try:
        sys.exit(cli(standalone_mode=False))
    except UserError as error:
        sys.exit(" ".join(str(error).split()))
    except Problem as problem:
        from bot.views.wording import word

        sys.exit(" ".join(word(problem.remark, Language.EN).split()))
    except TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        sys.exit(f"{' '.join(message.split())} See kbli-bot --help.")
    except (Abort, KeyboardInterrupt):
        sys.exit(130)
    except OSError as error:
        sys.exit(str(error))
