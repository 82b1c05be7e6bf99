"""The commands about the rulebook."""

from bot.routes.commands.grammar import Command

COMMANDS: tuple[Command, ...] = ()
WITH_FILES: tuple[Command, ...] = ()
