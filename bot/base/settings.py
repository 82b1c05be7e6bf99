"""Every setting, read from the environment or `.env`. `docs/settings.md` lists them."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from db.embedded import default_data_dir
from tools.base.language import Language, UserError

Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_file=".env", env_ignore_empty=True, extra="ignore", frozen=True
    )

    slack_bot_token: SecretStr | None = None
    slack_app_token: SecretStr | None = None
    slack_signing_secret: SecretStr | None = None
    slack_api_url: str = "https://slack.com/api/"
    port: int = Field(default=3000, ge=0, le=65_535)
    kbli_host: str = "0.0.0.0"
    kbli_allow_guests: bool = False
    kbli_allow_external: bool = False
    kbli_language: Language = Language.EN
    kbli_alert_channel: str | None = None

    openai_api_key: SecretStr | None = None
    openai_base_url: str | None = None
    kbli_model: str = "gpt-6.2-sol"
    kbli_lookup_model: str | None = None
    kbli_model_api: Literal["responses", "chat"] = "responses"
    kbli_model_effort: str | None = None
    kbli_input_price: Dollars | None = None
    kbli_output_price: Dollars | None = None

    kbli_turn_deadline: PositiveFloat = 60
    kbli_max_model_calls: PositiveInt = 5
    kbli_max_output_tokens: PositiveInt = 4_000
    kbli_lookup_tokens: PositiveInt = 20_000
    kbli_task_tokens: PositiveInt = 50_000
    kbli_user_daily_dollars: Dollars = 5
    kbli_workspace_daily_dollars: Dollars = 100

    kbli_approvers: Annotated[frozenset[str], NoDecode] = frozenset()
    kbli_require_second_person: bool = False
    kbli_proposal_hours: PositiveFloat = 24

    database_url: SecretStr | None = None
    kbli_data_dir: Path = Field(default_factory=default_data_dir)
    kbli_source: str | None = None
    kbli_retention_days: PositiveInt = 90
    kbli_concurrency: PositiveInt = 200

    @field_validator("kbli_approvers", mode="before")
    @classmethod
    def _split_ids(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("slack_bot_token", "slack_app_token", "openai_api_key")
    @classmethod
    def _fits_a_header(cls, secret: SecretStr | None) -> SecretStr | None:
        if secret and not re.fullmatch(r"[!-~]+", secret.get_secret_value()):
            raise ValueError("it has a space or an unusual character; copy it again")
        return secret

    @field_validator("kbli_data_dir")
    @classmethod
    def _absolute(cls, path: Path) -> Path:
        return path.expanduser().absolute()


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{str(first['loc'][0]).upper()}: {first['msg']}.") from None
