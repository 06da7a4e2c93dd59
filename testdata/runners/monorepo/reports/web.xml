<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="2" failures="2" errors="0" time="0.004963">
	<testsuite tests="2" failures="2" time="0.005000" name="example.com/web/store" timestamp="2027-01-02T13:09:40Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/web/store" name="TestOpen/read_only" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOpen/read_only&#xA;    store_test.go:8: locked&#xA;--- FAIL: TestOpen/read_only (0.00s)&#xA;</failure>
		</testcase>
		<testcase classname="example.com/web/store" name="TestOpen" time="0.000000">
			<failure message="Failed" type="">=== RUN   TestOpen&#xA;--- FAIL: TestOpen (0.00s)&#xA;</failure>
		</testcase>
	</testsuite>
</testsuites>