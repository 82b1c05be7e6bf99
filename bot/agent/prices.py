"""Dollars per million tokens."""

from dataclasses import dataclass

from bot.agent.model import Usage


@dataclass(frozen=True)
class Price:
    input: float
    cached: float
    cache_write: float
    output: float

    def of(self, usage: Usage) -> float:
        fresh = max(usage.input - usage.cached - usage.cache_written, 0)
        return (
            fresh * self.input
            + usage.cached * self.cached
            + usage.cache_written * self.cache_write
            + usage.output * self.output
        ) / 1e6


# OpenAI's list prices as of January 2027. Where the cached price is not known, it is the full one.
PRICES = {
    "gpt-6.3-astra": Price(8, 0.40, 10, 40),
    "gpt-6.2-astra": Price(8, 8, 10, 40),
    "gpt-6.2-sol": Price(2, 0.10, 2.50, 10),
    "gpt-6.1-sol": Price(2, 0.10, 2.50, 10),
    "gpt-6.1-terra": Price(1, 0.05, 1.25, 5),
    "gpt-6-astra": Price(10, 1, 12.50, 50),
    "gpt-6-sol": Price(2, 2, 2.50, 10),
    "gpt-6-luna": Price(0.10, 0.01, 0.125, 0.50),
}


def price_of(model: str, input_price: float | None, output_price: float | None) -> Price:
    """An unknown model is priced as the dearest known one, so that spend caps still hold."""
    listed = PRICES.get(model) or max(PRICES.values(), key=lambda price: price.output)
    output = listed.output if output_price is None else output_price
    if input_price is None:
        return Price(listed.input, listed.cached, listed.cache_write, output)
    return Price(input_price, input_price, input_price, output)
