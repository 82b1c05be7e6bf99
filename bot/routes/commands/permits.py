"""The commands about a code's permits."""

from bot.routes.commands.grammar import Command

COMMANDS: tuple[Command, ...] = ()
