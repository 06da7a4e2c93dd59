import time
from pathlib import Path


def receipt():
    print("printer", "warmed", "up")
    return ["mug", "tea", "total " + str(3 * 4)]


def test_header():
    assert receipt()[0] == "mug"


def test_receipt():
    assert receipt() == ["mug", "tea", "total 15"]


def test_slow():
    with (Path.home() / "started").open("a") as starts:
        starts.write("x")
    # The editor's test lets this end, by writing a file or by removing the project.
    while not (Path.home() / "go-on").exists() and Path(__file__).exists():
        time.sleep(0.05)
