<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="1" failures="0" errors="0" time="0.006445">
	<testsuite tests="1" failures="0" time="0.006000" name="example.com/api/store" timestamp="2027-01-02T13:09:40Z">
		<properties>
			<property name="go.version" value="go1.26.8 linux/amd64"></property>
		</properties>
		<testcase classname="example.com/api/store" name="TestOpen" time="0.000000"></testcase>
	</testsuite>
</testsuites>