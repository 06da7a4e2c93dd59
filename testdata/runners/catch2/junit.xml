<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="cart_test" errors="1" failures="3" skipped="0" tests="6" hostname="tbd" time="0.000" timestamp="2027-01-02T13:10:34Z">
    <properties>
      <property name="random-seed" value="3698334111"/>
    </properties>
    <testcase classname="cart_test.global" name="adds totals" time="0.000" status="run">
      <failure message="total == 3" type="REQUIRE">
FAILED:
  REQUIRE( total == 3 )
with expansion:
  1000 (0x3e8) == 3
at /home/dev/src/catch2/test/cart_test.cpp:8
      </failure>
    </testcase>
    <testcase classname="cart_test.global" name="Scenario: paying/Given: no money" time="0.000" status="run">
      <failure type="FAIL">
FAILED:
declined
at /home/dev/src/catch2/test/cart_test.cpp:27
      </failure>
    </testcase>
    <testcase classname="cart_test.Db" name="throws" time="0.000" status="run">
      <error type="TEST_CASE">
FAILED:
no "db
at /home/dev/src/catch2/test/cart_test.cpp:21
      </error>
    </testcase>
    <testcase classname="cart_test.global" name="is ok" time="0.000" status="run"/>
    <testcase classname="cart_test.global" name="a cart" time="0.000" status="run"/>
    <testcase classname="cart_test.global" name="a cart/starts empty" time="0.000" status="run"/>
    <testcase classname="cart_test.global" name="a cart/takes an item" time="0.000" status="run">
      <failure message="1 == 2" type="CHECK">
FAILED:
  CHECK( 1 == 2 )
at /home/dev/src/catch2/test/cart_test.cpp:16
      </failure>
    </testcase>
    <system-out/>
    <system-err/>
  </testsuite>
</testsuites>
