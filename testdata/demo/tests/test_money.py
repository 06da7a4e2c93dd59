import pytest
from shop.money import format_price

EXPECTED = {"eur": "€12.50", "usd": "$12.50", "gbp": "£12.50", "jpy": "¥1,250"}


@pytest.mark.parametrize("currency", EXPECTED)
def test_format_price(currency):
    assert format_price(1250, currency) == EXPECTED[currency]


def test_thousands_are_grouped():
    assert format_price(123456, "usd") == "$1,234.56"
