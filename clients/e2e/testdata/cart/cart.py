def total(price, tax):
    return price + tax


def label(name):
    return name.title()
