"""Opens what every command needs: the database, the reference data and the models."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from bot.agent.model import Model
from bot.base.process import Processes
from bot.base.settings import Settings
from db.embedded import embedded_postgres
from db.engine import Database, DatabaseSetupError
from db.postgres_binaries import EmbeddedPostgresError
from tools.base.language import UserError
from tools.reference.library import Library


@dataclass(frozen=True)
class App:
    settings: Settings
    db: Database
    library: Library
    processes: Processes
    model: Model | None = None
    lookup_model: Model | None = None


@asynccontextmanager
async def open_app(settings: Settings, *, with_model: bool = False) -> AsyncIterator[App]:
    async with AsyncExitStack() as stack:
        try:
            if settings.database_url:
                url = settings.database_url.get_secret_value()
            else:
                url = stack.enter_context(embedded_postgres(settings.kbli_data_dir))
            db = Database(url)
            stack.push_async_callback(db.close)
            await db.migrate()
        except (EmbeddedPostgresError, DatabaseSetupError) as error:
            raise UserError(str(error)) from error
        models = _models(settings, stack) if with_model else []
        yield App(settings, db, Library(db, settings.kbli_data_dir), Processes(), *models)


def _models(settings: Settings, stack: AsyncExitStack) -> list[Model]:
    if settings.openai_api_key is None:
        return []
    # The SDK takes most of a second to import, which commands with no model need not pay.
    from bot.agent.chat import ChatModel
    from bot.agent.openai_api import connect
    from bot.agent.responses import ResponsesModel

    client = connect(settings.openai_api_key.get_secret_value(), settings.openai_base_url)
    stack.push_async_callback(client.close)
    adapter = ChatModel if settings.kbli_model_api == "chat" else ResponsesModel
    return [
        adapter(client, name, settings.kbli_model_effort, settings.kbli_max_output_tokens)
        for name in (settings.kbli_model, settings.kbli_lookup_model)
        if name
    ]
