"""What the warehouse holds."""

import csv
from pathlib import Path


class OutOfStockError(Exception):
    pass


class Inventory:
    def __init__(self, export: Path) -> None:
        rows = csv.DictReader(export.read_text(encoding="utf-8").splitlines())
        self.stock: dict[str, int] = {}
        for row in rows:
            self.stock[row["sku"]] = int(row["quantity"])

    def reserve(self, sku: str, quantity: int) -> None:
        if self.stock.get(sku, 0) < quantity:
            raise OutOfStockError(sku)
        self.stock[sku] -= quantity

    def restock(self, sku: str, quantity: int) -> None:
        self.stock[sku] = self.stock.get(sku, 0) + quantity
