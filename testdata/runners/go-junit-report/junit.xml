<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="13" errors="2" failures="7" skipped="1">
	<testsuite name="example.com/shop/admin" tests="1" failures="0" errors="0" id="0" hostname="host" time="0.006" timestamp="2027-01-02T13:09:35Z">
		<testcase name="TestAdminOK" classname="example.com/shop/admin" time="0.000"></testcase>
	</testsuite>
	<testsuite name="example.com/shop/api" tests="1" failures="1" errors="0" id="1" hostname="host" time="0.005" timestamp="2027-01-02T13:09:35Z">
		<testcase name="TestHandler" classname="example.com/shop/api" time="0.000">
			<failure message="Failed"><![CDATA[    handler_test.go:6: status 500]]></failure>
		</testcase>
	</testsuite>
	<testsuite name="example.com/shop/broken" tests="1" failures="0" errors="1" id="2" hostname="host" time="0.000" timestamp="2027-01-02T13:09:35Z">
		<testcase name="[build failed]" classname="example.com/shop/broken" time="0.000">
			<error message="Build error"><![CDATA[broken/broken_test.go:6:2: undefined: missing]]></error>
		</testcase>
	</testsuite>
	<testsuite name="example.com/shop/cart" tests="9" failures="6" errors="0" id="3" hostname="host" skipped="1" time="0.007" timestamp="2027-01-02T13:09:35Z">
		<testcase name="TestOK" classname="example.com/shop/cart" time="0.000"></testcase>
		<testcase name="TestSkipped" classname="example.com/shop/cart" time="0.000">
			<skipped message="Skipped"><![CDATA[    cart_test.go:9: later]]></skipped>
		</testcase>
		<testcase name="TestPlain" classname="example.com/shop/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:14: Add = 2, want 3]]></failure>
		</testcase>
		<testcase name="TestLogsFirst" classname="example.com/shop/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:19: connecting to fake db
    cart_test.go:21: total = 4, want 5]]></failure>
		</testcase>
		<testcase name="TestTable" classname="example.com/shop/cart" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<testcase name="TestTable/good" classname="example.com/shop/cart" time="0.000"></testcase>
		<testcase name="TestTable/bad_case" classname="example.com/shop/cart" time="0.000">
			<failure message="Failed"><![CDATA[    cart_test.go:31: want 9]]></failure>
		</testcase>
		<testcase name="TestViaHelper" classname="example.com/shop/cart" time="0.000">
			<failure message="Failed"><![CDATA[    helpers_test.go:7: got 3, want 4]]></failure>
		</testcase>
		<testcase name="TestPanics" classname="example.com/shop/cart" time="0.000">
			<failure message="Failed"></failure>
		</testcase>
		<system-out><![CDATA[panic: runtime error: index out of range [0] with length 0 [recovered, repanicked]

goroutine 14 [running]:
testing.tRunner.func1.2({0x5755c0, 0x1d9dcabaa210})
	/usr/local/go/src/testing/testing.go:1974 +0x232
testing.tRunner.func1()
	/usr/local/go/src/testing/testing.go:1977 +0x349
panic({0x5755c0?, 0x1d9dcabaa210?})
	/usr/local/go/src/runtime/panic.go:860 +0x13a
example.com/shop/cart.First(...)
	/home/dev/src/go-junit-report/cart/cart.go:6
example.com/shop/cart.TestPanics(0x1d9dcac2b448?)
	/home/dev/src/go-junit-report/cart/cart_test.go:42 +0xa
testing.tRunner(0x1d9dcac2b448, 0x594078)
	/usr/local/go/src/testing/testing.go:2036 +0xea
created by testing.(*T).Run in goroutine 1
	/usr/local/go/src/testing/testing.go:2101 +0x4c5]]></system-out>
	</testsuite>
	<testsuite name="example.com/shop/slow" tests="1" failures="0" errors="1" id="4" hostname="host" time="2.006" timestamp="2027-01-02T13:09:37Z">
		<testcase name="TestHangs" classname="example.com/shop/slow" time="0.000">
			<error message="No test result found"><![CDATA[panic: test timed out after 2s
	running tests:
		TestHangs (2s)

goroutine 5 [running]:
testing.(*M).startAlarm.func1()
	/usr/local/go/src/testing/testing.go:2802 +0x354
created by time.goFunc
	/usr/local/go/src/time/sleep.go:215 +0x2d

goroutine 1 [chan receive]:
testing.(*T).Run(0x30e4eb452008, {0x585b18?, 0x0?}, 0x592e30)
	/usr/local/go/src/testing/testing.go:2109 +0x4e5
testing.runTests.func1(0x30e4eb452008)
	/usr/local/go/src/testing/testing.go:2585 +0x3e
testing.tRunner(0x30e4eb452008, 0x30e4eb40ac58)
	/usr/local/go/src/testing/testing.go:2036 +0xea
testing.runTests({0x587ba7, 0x10}, {0x589538, 0x15}, 0x30e4eb4102a0, {0x6cb490, 0x1, 0x1}, {0xc2c65ba46a6c43fa, 0x77377baf, ...})
	/usr/local/go/src/testing/testing.go:2583 +0x505
testing.(*M).Run(0x30e4eb40e780)
	/usr/local/go/src/testing/testing.go:2443 +0x6ac
main.main()
	_testmain.go:46 +0x9b

goroutine 18 [sleep]:
time.Sleep(0xdf8475800)
	/usr/local/go/src/runtime/time.go:363 +0x165
example.com/shop/slow.TestHangs(0x30e4eb452248?)
	/home/dev/src/go-junit-report/slow/slow_test.go:9 +0x1d
testing.tRunner(0x30e4eb452248, 0x592e30)
	/usr/local/go/src/testing/testing.go:2036 +0xea
created by testing.(*T).Run in goroutine 1
	/usr/local/go/src/testing/testing.go:2101 +0x4c5]]></error>
		</testcase>
	</testsuite>
</testsuites>
