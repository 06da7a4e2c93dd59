<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="3" failures="1" errors="0" time="0.267">
  <testsuite name="index" errors="0" failures="1" skipped="0" timestamp="2027-01-02T13:09:39" time="0.175" tests="3">
    <testcase classname="index starts" name="index starts" time="0.001">
    </testcase>
    <testcase classname="index in en greets" name="index in en greets" time="0">
    </testcase>
    <testcase classname="index in de greets" name="index in de greets" time="0.002">
      <failure>Error: expect(received).toBe(expected) // Object.is equality

Expected: &quot;en&quot;
Received: &quot;de&quot;
    at Object.toBe (/home/dev/src/monorepo/packages/web/src/index.test.js:8:22)
    at Promise.finally.completed (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1834:28)
    at new Promise (&lt;anonymous&gt;)
    at callAsyncCircusFn (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1774:10)
    at _callCircusTest (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1167:40)
    at _runTestInContext (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1103:3)
    at runTestWithContext (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:996:5)
    at _runTestsForDescribeBlockOnce (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1008:11)
    at _runTestsForDescribeBlock (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at _runTestsForDescribeBlockOnce (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:1003:11)
    at _runTestsForDescribeBlock (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:824:5)
    at run (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:789:3)
    at runAndTransformResultsToJestFormat (/home/dev/src/node_modules/jest-circus/build/jestAdapterInit.js:2300:21)
    at jestAdapter (/home/dev/src/node_modules/jest-circus/build/runner.js:111:19)
    at runTestInternal (/home/dev/src/node_modules/jest-runner/build/index.js:247:16)
    at runTest (/home/dev/src/node_modules/jest-runner/build/index.js:315:7)</failure>
    </testcase>
  </testsuite>
</testsuites>