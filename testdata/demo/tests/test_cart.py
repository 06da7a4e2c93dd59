import pytest
from shop.cart import Cart


def test_new_cart_is_empty():
    assert Cart().subtotal() == 0


def test_total_includes_shipping(cart):
    assert cart.total() == 2990


def test_free_shipping_from_fifty(cart):
    cart.add("mug", price=1250, quantity=2)
    assert cart.shipping() == 0


def test_checkout_charges_the_total(cart, gateway):
    gateway.charge(cart.total())
    assert gateway.balance == 2990


@pytest.mark.parametrize("quantity", [0, -1])
def test_quantity_must_be_positive(cart, quantity):
    with pytest.raises(ValueError, match="at least 1"):
        cart.add("teapot", price=3400, quantity=quantity)


def test_remove(cart):
    cart.remove("mug")
    assert cart.lines == {}


class TestCoupons:
    def test_discount(self, cart):
        cart.apply_coupon("WELCOME10")
        assert cart.subtotal() == 2250

    def test_code_ignores_case(self, cart):
        cart.apply_coupon("half")
        assert cart.subtotal() == 1250

    def test_unknown_code_is_refused(self, cart):
        with pytest.raises(ValueError, match="unknown coupon"):
            cart.apply_coupon("EXPIRED")

    @pytest.mark.xfail(reason="a second coupon replaces the first")
    def test_coupons_stack(self, cart):
        cart.apply_coupon("HALF")
        cart.apply_coupon("WELCOME10")
        assert cart.subtotal() == 1125
