<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="2" failures="1" errors="0" time="0.009284004">
    <testsuite name="src/index.test.ts" timestamp="2027-01-02T13:09:40.036Z" hostname="host" tests="2" failures="1" errors="0" skipped="0" time="0.009284004">
        <testcase classname="src/index.test.ts" name="index &gt; halves 2" time="0.001032661">
        </testcase>
        <testcase classname="src/index.test.ts" name="index &gt; halves 4" time="0.007322116">
            <failure message="expected 2 to be 1 // Object.is equality" type="AssertionError">
AssertionError: expected 2 to be 1 // Object.is equality

- Expected
+ Received

- 1
+ 2

 ❯ src/index.test.ts:7:21
            </failure>
        </testcase>
    </testsuite>
</testsuites>
