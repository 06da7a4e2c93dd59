import base64
import os

from pytest_html_reporter import attach

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="


def test_price():
    attach(data=base64.b64decode(PIXEL))
    price = int(os.environ["PRICE"])
    assert price == 7


def test_steady():
    assert PIXEL
