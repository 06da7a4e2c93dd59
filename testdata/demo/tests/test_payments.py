import pytest


class TestGateway:
    def test_refund(self, gateway):
        gateway.refund(1250)
        assert gateway.balance == -1250

    def test_empty_charge_is_refused(self, gateway):
        with pytest.raises(ValueError, match="nothing to charge"):
            gateway.charge(0)

    @pytest.mark.skip(reason="needs a sandbox account")
    def test_live_charge(self, gateway):
        gateway.charge(100)
        assert gateway.balance == 100
