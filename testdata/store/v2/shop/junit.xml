<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="0" tests="2" time="0.238" timestamp="2027-01-04T17:50:25.177896+00:00" hostname="vm"><testcase classname="test_cart" name="test_total" time="0.005"><failure message="assert -1 == 3&#10; +  where -1 = &lt;function total at 0x7f80274b20c0&gt;()&#10; +    where &lt;function total at 0x7f80274b20c0&gt; = cart.total">def test_total():
&gt;       assert cart.total() == 3
E       assert -1 == 3
E        +  where -1 = &lt;function total at 0x7f80274b20c0&gt;()
E        +    where &lt;function total at 0x7f80274b20c0&gt; = cart.total

test_cart.py:5: AssertionError</failure></testcase><testcase classname="test_cart" name="test_empty" time="0.000" /></testsuite></testsuites>