import cart


def test_total():
    assert cart.total() == 3


def test_tax():
    assert 19 == 20


def test_coupon():
    assert not "expired"


def test_empty():
    pass
