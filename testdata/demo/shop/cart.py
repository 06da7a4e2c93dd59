"""A shopping cart. Amounts are in cents."""

from dataclasses import dataclass, field

DISCOUNT_PERCENT = {"WELCOME10": 10, "HALF": 50}
FREE_SHIPPING_FROM = 5000
SHIPPING = 490


@dataclass
class Line:
    price: int
    quantity: int


@dataclass
class Cart:
    lines: dict[str, Line] = field(default_factory=dict)
    discount: int = 0

    def add(self, sku: str, price: int, quantity: int = 1) -> None:
        if quantity < 1:
            raise ValueError("quantity must be at least 1")
        self.lines.setdefault(sku, Line(price, 0)).quantity += quantity

    def remove(self, sku: str) -> None:
        self.lines.pop(sku, None)

    def apply_coupon(self, code: str) -> None:
        self.discount = DISCOUNT_PERCENT[code.upper()]

    def subtotal(self) -> int:
        full = sum(line.price * line.quantity for line in self.lines.values())
        return full * (100 - self.discount) // 100

    def shipping(self) -> int:
        return 0 if self.subtotal() > FREE_SHIPPING_FROM else SHIPPING

    def total(self) -> int:
        return self.subtotal() + self.shipping()
