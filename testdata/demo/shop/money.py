"""Prices as customers see them."""

SYMBOLS = {"eur": "€", "usd": "$", "gbp": "£", "jpy": "¥"}


def format_price(amount: int, currency: str) -> str:
    """Format an amount that is given in the currency's smallest unit."""
    return f"{SYMBOLS[currency]}{amount / 100:,.2f}"
