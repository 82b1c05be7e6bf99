"""The commands that filter the catalogue."""

from bot.routes.commands.grammar import Command

COMMANDS: tuple[Command, ...] = ()
