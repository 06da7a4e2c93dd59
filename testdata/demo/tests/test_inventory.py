import pytest
from shop.inventory import OutOfStockError


def test_export_is_loaded(inventory):
    assert inventory.stock == {"mug": 12, "teapot": 3, "kettle": 0}


def test_restock(inventory):
    inventory.restock("kettle", 5)
    assert inventory.stock["kettle"] == 5


class TestReserve:
    def test_lowers_the_stock(self, inventory):
        inventory.reserve("mug", 2)
        assert inventory.stock["mug"] == 10

    def test_refuses_more_than_there_is(self, inventory):
        with pytest.raises(OutOfStockError):
            inventory.reserve("teapot", 4)
