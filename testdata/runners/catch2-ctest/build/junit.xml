<?xml version="1.0" encoding="UTF-8"?>
<testsuite name="(empty)"
	tests="5"
	failures="4"
	disabled="0"
	skipped="0"
	hostname=""
	time="0"
	timestamp="2027-01-02T13:10:36"
	>
	<testcase name="Scenario: paying" classname="Scenario: paying" time="0.00659047" status="fail">
		<failure message=""/>
		<system-out>Filters: "Scenario: paying"
Randomness seeded to: 2419556277

~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
cart_test is a Catch2 v3.16.0 host application.
Run with -? for options

-------------------------------------------------------------------------------
Scenario: paying
      Given: no money
-------------------------------------------------------------------------------
/home/dev/src/catch2-ctest/test/cart_test.cpp:26
...............................................................................

/home/dev/src/catch2-ctest/test/cart_test.cpp:27: FAILED:
explicitly with message:
  declined

===============================================================================
test cases: 1 | 1 failed
assertions: 1 | 1 failed

</system-out>
	</testcase>
	<testcase name="a cart" classname="a cart" time="0.00731303" status="fail">
		<failure message=""/>
		<system-out>Filters: "a cart"
Randomness seeded to: 4220128032

~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
cart_test is a Catch2 v3.16.0 host application.
Run with -? for options

-------------------------------------------------------------------------------
a cart
  takes an item
-------------------------------------------------------------------------------
/home/dev/src/catch2-ctest/test/cart_test.cpp:15
...............................................................................

/home/dev/src/catch2-ctest/test/cart_test.cpp:16: FAILED:
  CHECK( 1 == 2 )

===============================================================================
test cases: 1 | 1 failed
assertions: 2 | 1 passed | 1 failed

</system-out>
	</testcase>
	<testcase name="adds totals" classname="adds totals" time="0.0155586" status="fail">
		<failure message=""/>
		<system-out>Filters: "adds totals"
Randomness seeded to: 3097846450

~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
cart_test is a Catch2 v3.16.0 host application.
Run with -? for options

-------------------------------------------------------------------------------
adds totals
-------------------------------------------------------------------------------
/home/dev/src/catch2-ctest/test/cart_test.cpp:6
...............................................................................

/home/dev/src/catch2-ctest/test/cart_test.cpp:8: FAILED:
  REQUIRE( total == 3 )
with expansion:
  1000 (0x3e8) == 3

===============================================================================
test cases: 1 | 1 failed
assertions: 1 | 1 failed

</system-out>
	</testcase>
	<testcase name="is ok" classname="is ok" time="0.00527718" status="run">
		<system-out>Filters: "is ok"
Randomness seeded to: 1186322478
===============================================================================
All tests passed (1 assertion in 1 test case)

</system-out>
	</testcase>
	<testcase name="throws" classname="throws" time="0.0142119" status="fail">
		<failure message=""/>
		<system-out>Filters: "throws"
Randomness seeded to: 3429495936

~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~
cart_test is a Catch2 v3.16.0 host application.
Run with -? for options

-------------------------------------------------------------------------------
throws
-------------------------------------------------------------------------------
/home/dev/src/catch2-ctest/test/cart_test.cpp:21
...............................................................................

/home/dev/src/catch2-ctest/test/cart_test.cpp:21: FAILED:
due to unexpected exception with message:
  no "db

===============================================================================
test cases: 1 | 1 failed
assertions: 1 | 1 failed

</system-out>
	</testcase>
</testsuite>
