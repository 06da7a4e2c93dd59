from cart import label, total


def test_total():
    assert total(3, 2) == 5


def test_label():
    assert label("mug") == "Mug"
