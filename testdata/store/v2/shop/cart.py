def total():
    return 1 - 2
