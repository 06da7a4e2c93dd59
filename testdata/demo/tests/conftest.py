import os
from pathlib import Path

import pytest
from shop.cart import Cart
from shop.inventory import Inventory
from shop.payments import Gateway


@pytest.fixture
def cart():
    cart = Cart()
    cart.add("mug", price=1250, quantity=2)
    return cart


@pytest.fixture
def inventory():
    return Inventory(Path(__file__).parent / "data" / "stock.csv")


@pytest.fixture
def gateway():
    # The variable stands in for a network that is fast on some days only.
    return Gateway(latency_ms=int(os.environ.get("GATEWAY_LATENCY_MS", "800")))
