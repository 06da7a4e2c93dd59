"""Card payments through a simulated gateway."""

from dataclasses import dataclass

CHARGE_TIMEOUT_MS = 500
REFUND_TIMEOUT_MS = 2000


@dataclass
class Gateway:
    latency_ms: int
    balance: int = 0

    def charge(self, amount: int) -> None:
        if amount <= 0:
            raise ValueError("nothing to charge")
        self._send(amount, CHARGE_TIMEOUT_MS)

    def refund(self, amount: int) -> None:
        self._send(-amount, REFUND_TIMEOUT_MS)

    def _send(self, amount: int, timeout_ms: int) -> None:
        if self.latency_ms > timeout_ms:
            raise TimeoutError(f"the gateway did not answer within {timeout_ms} ms")
        self.balance += amount
